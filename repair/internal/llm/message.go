package llm

import (
	"encoding/json"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// The roles of a Message.
const (
	User      = openai.ChatMessageRoleUser
	Assistant = openai.ChatMessageRoleAssistant
	Tool      = openai.ChatMessageRoleTool
)

// Message is one of a conversation. Its text has to be free of secrets.
type Message struct {
	Role string
	Text string
	// Image is a PNG or a JPEG from the user, which is left out if the model takes none.
	Image []byte
	// Calls holds those of the assistant, and CallID names the one that a tool answers.
	Calls  []Call
	CallID string
}

// Call is the model's use of a function. Arguments should be a JSON object.
type Call struct{ ID, Name, Arguments string }

// Function is one that the model may call. Parameters is a JSON schema.
type Function struct {
	Name, Description string
	Parameters        json.RawMessage
}

// Request asks for the next message of a conversation.
type Request struct {
	// Test is the id of the one that the tokens are counted for, and Topic names the conversation in the transcript.
	Test, Topic string
	Rules       string
	Messages    []Message
	Functions   []Function
	// Schema, if set, is that of a reply in JSON.
	Schema json.RawMessage
}

// text returns all that the model reads.
func (r Request) text() string {
	var b strings.Builder
	b.WriteString(r.Rules + describe(r.Functions))
	for _, m := range r.Messages {
		b.WriteString("\n" + m.written())
	}
	return b.String()
}

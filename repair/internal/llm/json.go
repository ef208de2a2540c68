package llm

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Answers in JSON, and calls for a server that has none of its own.

// maxObjects bounds the search for the answer among the braces of a reply.
const maxObjects = 50

// Find returns the first JSON object in a reply that is complete, past any prose or code fence.
func Find[T any](reply string, complete func(T) bool) (answer T, found bool) {
	for range maxObjects {
		start := strings.Index(reply, "{")
		if start < 0 {
			break
		}
		var a T
		if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&a) == nil && complete(a) {
			return a, true
		}
		reply = reply[start+1:]
	}
	return answer, false
}

// withoutThinking drops a think block. Its start may have been in the template, and its end cut off.
func withoutThinking(reply string) string {
	if _, after, ok := strings.Cut(reply, "</think>"); ok {
		reply = after
	}
	reply, _, _ = strings.Cut(reply, "<think>")
	return strings.TrimSpace(reply)
}

const howToCall = `
To call tools, reply with JSON only: {"tool_calls": [{"name": "TOOL", "arguments": {}}]}
The tools:
`

// describe tells a model of functions in words.
func describe(functions []Function) (text string) {
	for _, f := range functions {
		text += fmt.Sprintf("%s: %s Arguments: %s\n", f.Name, f.Description, f.Parameters)
	}
	if text == "" {
		return ""
	}
	return howToCall + text
}

// written returns a message with its calls as a part of its text.
func (m Message) written() string {
	var calls []string
	for _, c := range m.Calls {
		calls = append(calls, fmt.Sprintf(`{"name": %q, "arguments": %s}`, c.Name, c.Arguments))
	}
	if len(calls) == 0 {
		return m.Text
	}
	return strings.TrimSpace(m.Text + "\n" + `{"tool_calls": [` + strings.Join(calls, ", ") + "]}")
}

// writtenCalls returns the calls in the text of a reply. id tells them from those of other replies.
func writtenCalls(reply string, id int) (calls []Call) {
	type call struct {
		Name      string
		Arguments json.RawMessage
	}
	type list struct {
		call
		Calls []call `json:"tool_calls"`
	}
	found, _ := Find(reply, func(l list) bool { return len(l.Calls) > 0 || l.Name != "" && l.Arguments != nil })
	for i, c := range append(found.Calls, found.call) {
		if c.Name != "" {
			calls = append(calls, Call{fmt.Sprintf("call_%d_%d", id, i), c.Name, string(c.Arguments)})
		}
	}
	return calls
}

package llm

import (
	"encoding/base64"
	"errors"
	"net/http"
	"slices"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// The caps on a reply: an answer takes about 60 tokens, and a call may hold a patch.
	answerTokens, callTokens = 256, 2048
	// A model that thinks counts that against the cap. It gets four times the room after each reply that is cut off.
	leastThinking, mostThinking = 4096, 65_536
	maxImage                    = 2 << 20
	// The library leaves out a temperature of zero.
	temperature = 0.01
)

// dialect is what a server has shown that it needs. No one form of request works everywhere, and
// neither a URL nor a model's name tells which does. So the client starts with the form that most
// servers take, and gives way where it is refused.
type dialect struct {
	newCapField bool // max_completion_tokens, which Ollama and some builds of llama.cpp ignore
	// thinking is the cap that the model has needed, and capped is set once the server has refused a greater one.
	thinking      int
	capped        bool
	noTemperature bool
	noSchema      bool
	noImages      bool
	// With noTools, functions are described and called in text. hasTools is set once the server has made a call.
	noTools, hasTools bool
}

func (d dialect) cap(r Request) int {
	if len(r.Functions) > 0 {
		return max(callTokens, d.thinking)
	}
	return max(answerTokens, d.thinking)
}

// thinkLonger raises the cap, if a context window has the room, and reports whether it did.
func (d *dialect) thinkLonger(window int) bool {
	next := max(4*d.thinking, leastThinking)
	if d.capped || next > mostThinking || d.thinking > 0 && next > window/2 {
		return false
	}
	d.thinking = next
	return true
}

func (d dialect) encode(model string, r Request) openai.ChatCompletionRequest {
	body := openai.ChatCompletionRequest{Model: model}
	if d.noTools {
		r.Rules += describe(r.Functions)
		r.Functions = nil
	}
	body.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: r.Rules}}
	for _, m := range d.arrange(r.Messages) {
		body.Messages = append(body.Messages, d.message(m))
	}
	for _, f := range r.Functions {
		body.Tools = append(body.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: f.Name, Description: f.Description, Parameters: f.Parameters},
		})
	}
	if d.newCapField {
		body.MaxCompletionTokens = d.cap(r)
	} else {
		body.MaxTokens = d.cap(r) //nolint:staticcheck // it is the only cap that some servers read
	}
	if !d.noTemperature {
		body.Temperature = temperature
	}
	if r.Schema != nil && !d.noSchema {
		body.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Strict: true, Schema: r.Schema},
		}
	}
	return body
}

// arrange has the user and the assistant take turns, for a server that knows no tools.
func (d dialect) arrange(messages []Message) (turns []Message) {
	if !d.noTools {
		return messages
	}
	for _, m := range messages {
		last := len(turns) - 1
		switch {
		case m.Role == Assistant:
			turns = append(turns, Message{Role: Assistant, Text: m.written()})
		case last >= 0 && turns[last].Role == User:
			if turns[last].Text += "\n" + m.Text; m.Image != nil {
				turns[last].Image = m.Image
			}
		default:
			turns = append(turns, Message{Role: User, Text: m.Text, Image: m.Image})
		}
	}
	return turns
}

func (d dialect) message(m Message) openai.ChatCompletionMessage {
	out := openai.ChatCompletionMessage{Role: m.Role, Content: m.Text, ToolCallID: m.CallID}
	for _, c := range m.Calls {
		out.ToolCalls = append(out.ToolCalls, openai.ToolCall{
			ID: c.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: c.Name, Arguments: c.Arguments},
		})
	}
	if d.sendsImage(m) {
		address := "data:" + http.DetectContentType(m.Image) + ";base64," + base64.StdEncoding.EncodeToString(m.Image)
		out.Content, out.MultiContent = "", []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: m.Text},
			{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: address}},
		}
	}
	return out
}

func (d dialect) sendsImage(m Message) bool {
	return !d.noImages && m.Image != nil && len(m.Image) <= maxImage
}

// obey drops the part of a request that the library refuses to send to a model of that name, and reports whether
// there was one.
func (d *dialect) obey(err error) bool {
	switch {
	case errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated):
		d.newCapField, d.thinking = true, max(d.thinking, leastThinking)
	case errors.Is(err, openai.ErrReasoningModelLimitationsOther), errors.Is(err, openai.ErrReasoningSamplingUnsupported):
		d.noTemperature = true
	case errors.Is(err, openai.ErrReasoningToolsRequireResponses):
		d.noTools = true
	default:
		return false
	}
	return true
}

// giveWay drops the part of a request that a failure blames, and reports whether there was one.
// A bad request that blames nothing loses its optional parts one by one.
func (d *dialect) giveWay(f *failure, r Request) bool {
	image := slices.ContainsFunc(r.Messages, d.sendsImage)
	schema, tools := r.Schema != nil && !d.noSchema, len(r.Functions) > 0 && !d.noTools
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	switch {
	case f.status == http.StatusTooManyRequests || f.status == http.StatusUnauthorized ||
		f.status == http.StatusPaymentRequired:
		return false
	case image && f.says("image", "vision", "multimodal"):
		d.noImages = true
	case !d.newCapField && invalid && f.says("max_completion_tokens"):
		d.newCapField, d.thinking = true, max(d.thinking, leastThinking)
	case d.thinking > leastThinking && invalid && f.says("max_tokens", "max_completion_tokens", "maxoutputtokens"):
		d.thinking, d.capped = d.thinking/4, true
	case !d.noTemperature && f.says("temperature"):
		d.noTemperature = true
	case schema && f.says("response_format", "schema", "grammar", "structured output"):
		d.noSchema = true
	case tools && f.says("tool", "function"):
		d.noTools = true
	case image && (invalid || f.status == http.StatusRequestEntityTooLarge):
		d.noImages = true
	case schema && invalid:
		d.noSchema = true
	case tools && invalid:
		d.noTools = true
	default:
		return false
	}
	return true
}

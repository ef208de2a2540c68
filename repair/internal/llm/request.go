package llm

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// A reply takes about 60 tokens. A model that thinks first counts its thinking against the cap.
	replyTokens, thinkingTokens = 256, 4096
	maxImage                    = 2 << 20
)

// request is one call, before it is put into a server's dialect.
type request struct {
	system, user string
	kinds        []Kind
	schema       json.RawMessage // of a reply that is no move
	image        string          // a data URL, or empty
	step         string          // names the conversation in the transcript
}

// dialect is what a server has shown that it needs. No one form of request works everywhere, and
// neither a URL nor a model's name tells which does. So the client starts with the form that most
// servers take, and gives way where it is refused.
type dialect struct {
	newCapField   bool // max_completion_tokens, which Ollama and some builds of llama.cpp ignore
	thinks        bool
	noTemperature bool
	noSchema      bool
	noImages      bool
	cramped       bool // a prompt has overflowed its context
}

func (d dialect) encode(model string, r request) ([]byte, error) {
	user := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: r.user}
	if r.image != "" && !d.noImages {
		user.Content = ""
		user.MultiContent = []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: r.user},
			{Type: openai.ChatMessagePartTypeImageURL,
				ImageURL: &openai.ChatMessageImageURL{URL: r.image, Detail: openai.ImageURLDetailLow}},
		}
	}
	var body struct {
		openai.ChatCompletionRequest
		// The library's own field cannot say zero.
		Temperature *float64 `json:"temperature,omitempty"`
		// The library deprecates this one, which is the only cap that some servers read.
		Cap int `json:"max_tokens,omitempty"`
	}
	body.Model = model
	body.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: r.system}, user}
	switch {
	case d.newCapField:
		body.MaxCompletionTokens = thinkingTokens
	case d.thinks:
		body.Cap = thinkingTokens
	default:
		body.Cap = replyTokens
	}
	if !d.noTemperature {
		body.Temperature = new(float64)
	}
	if r.schema == nil {
		r.schema = schema(r.kinds)
	}
	if !d.noSchema {
		body.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "move", Strict: true, Schema: r.schema},
		}
	}
	return json.Marshal(body)
}

// giveWay drops the part of a request that a failure blames, and reports whether there was one.
// A bad request that blames nothing loses its optional parts one by one.
func (d *dialect) giveWay(f *failure, r request) bool {
	image := r.image != "" && !d.noImages
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	switch {
	case f.status == http.StatusTooManyRequests || f.status == http.StatusUnauthorized ||
		f.status == http.StatusPaymentRequired:
		return false
	case image && f.says("image", "vision", "multimodal"):
		d.noImages = true
	case !d.newCapField && invalid && f.says("max_completion_tokens"):
		d.newCapField = true
	case !d.noTemperature && f.says("temperature"):
		d.noTemperature = true
	case !d.noSchema && f.says("response_format", "schema", "grammar", "structured output"):
		d.noSchema = true
	case image && (invalid || f.status == http.StatusRequestEntityTooLarge):
		d.noImages = true
	case !d.noSchema && invalid:
		d.noSchema = true
	default:
		return false
	}
	return true
}

// picture returns a screenshot as a data URL, or "" if there is none that can be sent.
func picture(ctx context.Context, take func(context.Context) ([]byte, error)) string {
	data, err := take(ctx)
	kind := http.DetectContentType(data)
	if err != nil || len(data) > maxImage || !strings.HasPrefix(kind, "image/") {
		return ""
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}

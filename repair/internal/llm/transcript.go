package llm

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

const (
	// transcriptSchema is the version of entry. Fields may be added without changing it.
	transcriptSchema = 1
	// maxRecorded is the room, in tokens, for a reply or an error.
	maxRecorded = 4000
)

// entry is one line of a transcript: a request, and its reply or error.
type entry struct {
	Schema           int       `json:"schema"`
	Time             time.Time `json:"time"`
	Seconds          float64   `json:"seconds"`
	Model            string    `json:"model"`
	Step             string    `json:"step"`
	Turn             int       `json:"turn"`
	System           string    `json:"system"`
	Prompt           string    `json:"prompt"`
	Screenshot       bool      `json:"screenshot,omitempty"`
	Reply            string    `json:"reply,omitempty"`
	Error            string    `json:"error,omitempty"`
	PromptTokens     int       `json:"prompt_tokens,omitempty"`
	CompletionTokens int       `json:"completion_tokens,omitempty"`
	Cost             float64   `json:"cost,omitempty"`
}

func (c *call) record(start time.Time, reply Message, used chat.Usage, err error) {
	if c.transcript == nil {
		return
	}
	e := entry{
		Schema: transcriptSchema, Time: start.UTC().Truncate(time.Second),
		Seconds: float64(time.Since(start).Milliseconds()) / 1000,
		Model:   c.model.Name, Step: prompt.Cut(prompt.Flat(c.Scrub(c.request.Topic)), 60), Turn: 1, System: c.request.Rules,
		Reply:        prompt.Cut(c.redact(reply.written()), maxRecorded),
		PromptTokens: used.PromptTokens, CompletionTokens: used.CompletionTokens, Cost: used.Cost,
	}
	// Earlier lines have what came before the model's last reply.
	var news []string
	for _, m := range c.request.Messages {
		news, e.Screenshot = append(news, m.Text), e.Screenshot || c.form.sendsImage(m)
		if m.Role == Assistant {
			news, e.Screenshot, e.Turn = nil, false, e.Turn+1
		}
	}
	if e.Prompt = strings.Join(news, "\n"); err != nil {
		e.Error = prompt.Cut(c.redact(err.Error()), maxRecorded)
	}
	encoder := json.NewEncoder(c.transcript)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // a transcript that cannot be written must not stop a repair
}

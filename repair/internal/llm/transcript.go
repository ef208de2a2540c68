package llm

import (
	"encoding/json"
	"time"

	"github.com/darn-ci/darn/internal/chat"
)

const (
	// transcriptSchema is the version of entry. Fields may be added without changing it.
	transcriptSchema = 1
	// maxRecorded is the room, in tokens, for a reply or an error.
	maxRecorded = 2000
)

// entry is one line of a transcript: a request, and its reply or error.
type entry struct {
	Schema           int       `json:"schema"`
	Time             time.Time `json:"time"`
	Seconds          float64   `json:"seconds"`
	Model            string    `json:"model"`
	Step             string    `json:"step"`
	System           string    `json:"system"`
	Prompt           string    `json:"prompt"`
	Screenshot       bool      `json:"screenshot,omitempty"`
	Reply            string    `json:"reply,omitempty"`
	Error            string    `json:"error,omitempty"`
	PromptTokens     int       `json:"prompt_tokens,omitempty"`
	CompletionTokens int       `json:"completion_tokens,omitempty"`
	Cost             float64   `json:"cost,omitempty"`
}

func (c *call) record(start time.Time, reply string, used chat.Usage, err error) {
	if c.transcript == nil {
		return
	}
	e := entry{
		Schema: transcriptSchema, Time: start.UTC().Truncate(time.Second),
		Seconds: float64(time.Since(start).Milliseconds()) / 1000,
		Model:   c.model.Name, Step: c.request.step, System: c.request.system, Prompt: c.request.user,
		Screenshot: c.request.image != "" && !c.form.noImages, Reply: cut(c.redact(reply), maxRecorded),
		PromptTokens: used.PromptTokens, CompletionTokens: used.CompletionTokens, Cost: used.Cost,
	}
	if err != nil {
		e.Error = cut(c.redact(err.Error()), maxRecorded)
	}
	encoder := json.NewEncoder(c.transcript)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // a transcript that cannot be written must not stop a repair
}

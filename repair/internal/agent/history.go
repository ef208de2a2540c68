package agent

import (
	"encoding/json"
	"slices"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/llm"
)

// history holds the messages of a conversation. Each turn sends all of them again, so it drops what it can.
type history []entry

// entry is a reply of the model's, or a message that has an answer for its content.
type entry struct {
	llm.Message
	answer *Answer
}

func (h *history) addReply(reply llm.Message) {
	reply.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		if !json.Valid([]byte(call.Arguments)) {
			reply.Calls[i].Arguments = "{}" // some servers refuse to be sent what their own model wrote
		}
	}
	if reply.Text == "" && len(reply.Calls) == 0 {
		reply.Text = "(nothing)"
	}
	*h = append(*h, entry{Message: reply})
}

func (h *history) add(m llm.Message, a Answer) {
	for _, e := range *h {
		if a.Outdates {
			e.outdate()
		}
	}
	*h = append(*h, entry{m, &a})
}

func (e entry) outdate() {
	if e.answer != nil {
		e.answer.Image = nil
		e.answer.Sections = slices.DeleteFunc(slices.Clone(e.answer.Sections), func(s Section) bool { return s.Passing })
	}
}

// fit returns the messages, after dropping passing sections from the oldest on until they fit some tokens. Those of the
// last message stay.
func (h history) fit(room int, scrub func(string) string) (messages []llm.Message) {
	for _, oldest := range h {
		messages = nil
		tokens := 0
		for _, e := range h {
			m := e.Message
			if e.answer != nil {
				m.Text, m.Image = e.answer.Render(scrub), e.answer.Image
			}
			messages, tokens = append(messages, m), tokens+chat.Tokens(m.Text)
			for _, call := range m.Calls {
				tokens += chat.Tokens(call.Arguments)
			}
		}
		if tokens <= room || oldest.answer == h[len(h)-1].answer {
			break
		}
		oldest.outdate()
	}
	return messages
}

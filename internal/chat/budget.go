package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"unicode"
)

// Budget caps the use of a model. The call that overdraws it is the last.
type Budget struct {
	Calls, Tokens int
	Cost          float64
}

func (b Budget) or(other Budget) Budget {
	return Budget{cmp.Or(b.Calls, other.Calls), cmp.Or(b.Tokens, other.Tokens), cmp.Or(b.Cost, other.Cost)}
}

// Check returns an error once a cap is reached. It names the cap's setting, which starts with prefix.
func (b Budget) Check(used Usage, prefix string) error {
	switch {
	case used.Calls >= b.Calls:
		return fmt.Errorf("%s_CALLS (%d) is reached", prefix, b.Calls)
	case used.PromptTokens+used.CompletionTokens >= b.Tokens:
		return fmt.Errorf("%s_TOKENS (%d) is reached", prefix, b.Tokens)
	case used.Cost >= b.Cost:
		return fmt.Errorf("%s_COST (%g) is reached", prefix, b.Cost)
	}
	return nil
}

// Usage is what some calls took. Cost is zero where neither a price nor the provider tells it.
type Usage struct {
	Calls                          int
	PromptTokens, CompletionTokens int
	Cost                           float64
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.PromptTokens += other.PromptTokens
	u.CompletionTokens += other.CompletionTokens
	u.Cost += other.Cost
}

// Usage reads what one call took from the body of its response. Tokens that the server does not
// count are estimated from the texts, and a cost that it does not report follows from the prices.
func (m Model) Usage(body []byte, prompt, reply string) Usage {
	var response struct {
		Usage struct {
			Prompt     int     `json:"prompt_tokens"`
			Completion int     `json:"completion_tokens"`
			Total      int     `json:"total_tokens"`
			Cost       float64 `json:"cost"`
		} `json:"usage"`
	}
	_ = json.Unmarshal(body, &response) // what cannot be read is estimated
	told := response.Usage
	u := Usage{Calls: 1, PromptTokens: told.Prompt, Cost: told.Cost}
	if u.PromptTokens <= 0 {
		u.PromptTokens = Tokens(prompt)
	}
	// Some providers count hidden reasoning only in the total.
	u.CompletionTokens = max(told.Completion, told.Total-u.PromptTokens)
	if u.CompletionTokens <= 0 {
		u.CompletionTokens = Tokens(reply)
	}
	if u.Cost <= 0 {
		u.Cost = (float64(u.PromptTokens)*m.PriceIn + float64(u.CompletionTokens)*m.PriceOut) / 1e6
	}
	return u
}

// Tokens estimates the length of a text in tokens. For code and prose it errs on the high side.
func Tokens(text string) int {
	quarters := 0
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1:
			quarters += 8
		case r > unicode.MaxASCII, r == '\n', unicode.IsDigit(r):
			quarters += 4
		case unicode.IsLower(r):
			quarters++
		case r != ' ':
			quarters += 3
		}
	}
	return max((quarters+3)/4, len(text)/6)
}

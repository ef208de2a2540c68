// Package chat holds what `darn heal` and the service's relay both know of a model: where it is,
// what a call to it cost, and how much may be spent.
package chat

import (
	"cmp"
	"time"
)

// Model names an OpenAI-compatible chat model. An empty Name means that no model is used.
type Model struct {
	// URL is the API root, to which "/chat/completions" is added. It has no trailing slash.
	URL  string
	Name string
	// Key is sent as a bearer token. Local servers need none.
	Key string
	// APIVersion is set for Azure's dated endpoints, which take the key in a header of their own.
	APIVersion string
	// Images allows screenshots to be sent.
	Images bool
	// Timeout bounds one request.
	Timeout time.Duration
	// Context is the size of its context window in tokens, or 0 if the server has to be asked: see Window.
	Context int
	// PriceIn and PriceOut are for a million tokens of prompt and of reply.
	PriceIn, PriceOut float64
	// Repair and RepairTime cap the conversation about one test, and Job all those of one heal.
	Repair, Job Budget
	RepairTime  time.Duration
}

// WithDefaults returns the model with a default in place of a timeout or cap that is zero. Those of a repair follow
// its Context.
func (m Model) WithDefaults() Model {
	m.Timeout = cmp.Or(m.Timeout, 2*time.Minute)
	m.RepairTime = cmp.Or(m.RepairTime, max(10*time.Minute, 5*m.Timeout))
	usual := Budget{Calls: 8, Tokens: 30_000, Cost: 0.25}
	if window := cmp.Or(m.Context, usualWindow); window >= SmallWindow {
		usual.Calls, usual.Tokens = 20, min(4*window, 150_000)
	}
	m.Repair = m.Repair.or(usual)
	m.Job = m.Job.or(Budget{Calls: 100, Tokens: 500_000, Cost: 2})
	return m
}

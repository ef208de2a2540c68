package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// Observer follows the tests of a run. Its methods are called concurrently.
type Observer interface {
	// Step is called in place of each use of a locator, and the test waits until it returns.
	// The test then gets the result of the last live.Perform; without one, the step runs as written.
	Step(ctx context.Context, step *Step, live Live)
	// Event is called in order with the starts of the test's steps, and must not block.
	Event(test string, event page.Event)
}

// Kind is what a step does with its element.
type Kind string

// The kinds of Step.
const (
	Act     Kind = "act"     // clicks, types and the like
	Assert  Kind = "assert"  // waits for the element, and checks or reads it
	Glance  Kind = "glance"  // reads whatever is there now, even nothing
	Absence Kind = "absence" // succeeds when nothing is there
)

// Step is one use of a locator.
type Step struct {
	Test   string         `json:"test"`
	Kind   Kind           `json:"kind"`
	Action string         `json:"action"` // click, fill, to.have.text
	Chain  locator.Chain  `json:"chain"`
	Stack  []locator.Site `json:"stack"`

	Strict  bool `json:"strict"`  // several matches are an error
	List    bool `json:"list"`    // it takes all matches
	Visible bool `json:"visible"` // a hidden element will not do
	Negated bool `json:"negated"`
	// Together is set if it takes whatever number of matches as one, and any of them may be the visible one.
	Together bool `json:"together,omitempty"`
	// Leads is set if it only waits for an element to hand on, as to a block of steps that look inside it.
	Leads bool `json:"leads,omitempty"`

	Expected []string `json:"expected"` // for a person to read
	// Wording is the expected value, if that is one plain text that the element should show, or the text or pattern
	// of a class that it should have.
	Wording string `json:"wording"`
	Typed   string `json:"typed"`
	// Chosen is the value or the label of the one option that the step selects.
	Chosen string `json:"chosen"`
	// Scope is set for a step of a setup that several tests share: those in this file or folder.
	Scope string `json:"-"`
	// TimeoutMS is how long the test would wait for the element.
	TimeoutMS int `json:"timeout"`
}

// Timeout is how long the test would wait for the element.
func (s *Step) Timeout() time.Duration { return time.Duration(s.TimeoutMS) * time.Millisecond }

// OnlyPresence reports whether the step checks nothing but that its locator matches.
func (s *Step) OnlyPresence() bool {
	return strings.HasPrefix(s.Action, "waitFor") || slices.Contains([]string{
		"to.be.visible", "to.be.hidden", "to.be.attached", "to.be.detached", "to.be.in.viewport", "to.have.count",
		"count", "isVisible",
	}, s.Action)
}

// ReadsClass reports whether the step checks the classes of its element.
func (s *Step) ReadsClass() bool { return strings.HasSuffix(s.Action, ".class") }

// Denied returns the texts or the classes that the step expects its element not to have.
func (s *Step) Denied() (all []string) {
	for _, text := range s.Expected {
		if end := strings.LastIndex(text, "/"); strings.HasPrefix(text, "/") && end > 0 {
			text = locator.Value{Kind: locator.Regexp, Text: text[1:end]}.Plain()
		}
		if s.Negated && !s.List && text != "" {
			all = append(all, text)
		}
	}
	return all
}

// Usable reports whether the step can go ahead with these hits.
func (s *Step) Usable(hits []Hit) bool {
	shown := slices.IndexFunc(hits, func(h Hit) bool { return h.Visible })
	return len(hits) > 0 && (!s.Strict || len(hits) == 1) && (!s.Visible || shown == 0 || shown > 0 && s.Together)
}

// Live is the page of a test that is paused at a step.
type Live interface {
	looker
	// Perform carries out the step. It may be called again after an assertion.
	Perform(ctx context.Context, plan Plan) (Effect, error)
}

// looker is all of Live that does not depend on the step.
type looker interface {
	// Snapshot reads the screen; see page.Tab.Snapshot.
	Snapshot(ctx context.Context, sealed bool) (*page.Screen, error)
	// Resolve returns what each chain hits now, as the framework itself resolves it.
	Resolve(ctx context.Context, chains ...locator.Chain) ([][]Hit, error)
	// Activity says whether the page is still at work.
	Activity(ctx context.Context) (page.Activity, error)
	// Fetched returns the bodies of the data that the page has fetched.
	Fetched(ctx context.Context) ([]string, error)
	// Sources returns the markup, scripts and styles that the page was served. A phone's screen has none.
	Sources(ctx context.Context) (page.Sources, error)
	// Act carries out a step that is not in the test.
	Act(ctx context.Context, action locator.Action, limit time.Duration) (Effect, error)
	// Fence puts one around the page, or takes it away.
	// It returns the requests that were stopped since the last call.
	Fence(ctx context.Context, fence page.Fence) (stopped []string, err error)
	// Picture takes a screenshot, and places on it elements of screen, which is the latest snapshot. outlined may be -1.
	Picture(ctx context.Context, screen *page.Screen, masked []int, outlined int) (page.Picture, error)
}

// Hit is an element that a locator resolves to.
type Hit struct {
	Index   int  `json:"index"` // in the latest snapshot, or -1 if the element is newer than that
	Visible bool `json:"visible"`
	// Clear is set if the element is the only hit, enabled, in view and not covered.
	Clear bool `json:"clear"`
}

// Plan is how to carry out a step. The zero Plan does it as written.
type Plan struct {
	Chain     locator.Chain `json:"chain,omitempty"`
	Wording   string        `json:"wording,omitempty"`
	TimeoutMS int           `json:"timeout,omitempty"`
	Skip      bool          `json:"skip,omitempty"` // do nothing, and report success
	// Trial only checks that a pointer could act on the element. The test never gets its result.
	Trial bool `json:"trial,omitempty"`
	// AsText looks for the expected value of a field in the element's text.
	AsText bool `json:"asText,omitempty"`
}

// Effect is the result of a step.
type Effect struct {
	OK       bool     `json:"ok"`
	Error    string   `json:"error"`
	Received []string `json:"received"` // what a failed assertion saw
	// Obstacle is why the step fails, if that is known, and Detail may name what covers the element.
	Obstacle page.Obstacle `json:"obstacle"`
	Detail   string        `json:"detail"`
	// Typed is set if what the step types is known only once it is done.
	Typed string `json:"-"`
}

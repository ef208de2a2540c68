package script

import (
	"iter"
	"maps"
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Trace is all that a suite does with locators and texts, as far as its source shows.
type Trace struct {
	Tests []*Test
	// Events are in the order of the tests. Code that no test is seen to reach comes last.
	Events []*Event
	// Data holds the texts that have a name.
	Data []Datum
	// Flaw is the first reason why a file of the tests could not be read as its framework reads it, or nil.
	Flaw error

	files map[string]*File
}

// File returns a file that the tests use, or nil.
func (t *Trace) File(name string) *File { return t.files[name] }

// Files returns all that the tests use.
func (t *Trace) Files() iter.Seq[*File] { return maps.Values(t.files) }

// Test is a test as it is written.
type Test struct {
	Title   string
	Groups  []string
	Tags    []string
	Skipped bool
	// Shares is set if the test goes on with the page that the one before it has left.
	Shares bool
	Span
}

// Datum is a text with a name.
type Datum struct {
	Name  string
	Piece Piece
}

// Kind is the sort of an Event.
type Kind int

// The kinds of Event.
const (
	Other   Kind = iota // a text goes where darn cannot follow it
	Finds               // an element is looked for
	Types               // a text is typed or selected
	Expects             // a text is what an element, or the page, should show
	Handles             // a chain is used
	Awaits              // a text is the address of a request that is watched
)

// Event is one thing that a test does.
type Event struct {
	Kind Kind
	// Test is nil in a hook, and in code that no test is seen to reach.
	Test *Test
	// Stack holds the call and then its callers.
	Stack []Frame
	// Text is the locator's value, or what is typed or expected. By is the locator's strategy.
	Text, By Text
	// Call is set for a link of a chain, and Text then holds the texts of all its slots.
	Call *Call
	// Handled holds the events in which such a locator is used.
	Handled []*Event
	// Optional is set if the test goes on when it fails.
	Optional bool

	// List is set if a find takes all matches, and Waits if it, or the check of a text, is repeated until it holds.
	List, Waits bool
	// Index is set if a find of Appium's takes all matches, and the test then one of them; see Picks.
	Index *Index
	// Gesture is set for a step that needs no element.
	Gesture *locator.Action
	// Uses says what becomes of what is found.
	Uses []Use
	// Parent is the find that this one looks inside. Of is the find whose element is typed into, or should show the text.
	Parent, Of *Event

	// Negated and Partial are set for a text that should not be there, and one that may be a part of what is.
	Negated, Partial bool
	// Class is set if what is expected is a class, and no text.
	Class bool

	children []*Event // the links that are built on this one
	late     bool     // other actions come between the find and its first use
	several  bool     // more than one of its matches is used
	acts     int      // before the find
}

// Frame is a call.
type Frame struct {
	Span
	statement *node // that makes it
	block     *node // that holds the statement
	function  *node
}

// Site returns where the call starts.
func (f Frame) Site() locator.Site {
	first, _ := f.Lines()
	return locator.Site{File: f.File.Path, Line: first}
}

// Purpose says what a test wants of an element.
type Purpose int

// The purposes.
const (
	Act     Purpose = iota // click, type and the like
	Assert                 // wait for it, check it or read it
	Glance                 // see whether it is there
	Absence                // check that it is not
)

// Use is one thing that is done with a found element.
type Use struct {
	Purpose Purpose
	// Action is named as Playwright would: click, fill, to.have.text.
	Action string
	// Visible is set if a hidden element will not do.
	Visible bool
	// Text is the Types or Expects event that goes with it, if any.
	Text *Event
	// Key is the one that is pressed, if that is all that Text types.
	Key string
	// Compared holds the values that what is read is compared with.
	Compared []string
}

// Use returns the use that says most about a find. A wait that leads up to an action is a part of that.
func (e *Event) Use() Use {
	uses := e.Counted()
	switch {
	case e.late, len(uses) == 0 && e.List && !e.Picks():
		return Use{Purpose: Glance, Action: "count"}
	case len(uses) == 0:
		return Use{Purpose: Assert, Action: "waitFor"}
	}
	use := uses[0]
	typing := slices.IndexFunc(uses, func(u Use) bool { return u.Action == "fill" })
	if use.Action == "clear" && typing >= 0 {
		use = uses[typing]
	}
	checked := slices.IndexFunc(uses, func(u Use) bool { return u.Text != nil })
	if use.Action == "waitFor" && checked >= 0 {
		use = uses[checked]
	}
	if e.List && !e.Picks() && use.Purpose != Absence && use.Action != "to.have.count" && use.Action != "waitFor" {
		return Use{Purpose: Glance, Action: "all"}
	}
	return use
}

// Counted returns the uses, without the waits that lead up to an action.
func (e *Event) Counted() []Use {
	first := slices.IndexFunc(e.Uses, func(u Use) bool { return u.Action != "waitFor" || u.Purpose == Absence })
	if first > 0 && e.Uses[first].Purpose == Act {
		return e.Uses[first:]
	}
	return e.Uses
}

// Written returns a find's locator, given its texts.
func Written(by, value string) locator.Written { return locator.Written{By: by, Value: value} }

// Touches reports whether one of the literals is a part of the event's texts.
func (e *Event) Touches(literals map[*Literal]bool) bool {
	among := func(p Piece) bool { return literals[p.Literal] }
	return slices.ContainsFunc(e.Text, among) || slices.ContainsFunc(e.By, among)
}

// fit says how much of a run-time stack the event's explains. Runs have more frames and fewer than the source shows.
func (e *Event) fit(stack []locator.Site) (score int) {
	for _, site := range stack {
		if slices.ContainsFunc(e.Stack, func(f Frame) bool { return f.Covers(site.File, site.Line) }) {
			score += 100
		}
	}
	return score - min(len(e.Stack), 99)
}

// best returns the index of the accepted event that fits a stack best, or -1.
func (t *Trace) best(stack []locator.Site, accept func(*Event) bool) int {
	at, score := -1, 0
	for i, e := range t.Events {
		if fit := e.fit(stack); fit > score && accept(e) {
			at, score = i, fit
		}
	}
	return at
}

// Find returns the index of the find that ran at a stack with a locator, or -1.
func (t *Trace) Find(stack []locator.Site, w locator.Written) int {
	spelled := func(e *Event) bool { return e.Text.Spelled() }
	for _, also := range []func(*Event) bool{spelled, func(*Event) bool { return true }} {
		if at := t.best(stack, func(e *Event) bool {
			if e.Kind != Finds || !also(e) {
				return false
			}
			_, by := e.By.Bind(w.By)
			_, value := e.Text.Bind(w.Value)
			return by && value
		}); at >= 0 {
			return at
		}
	}
	return -1
}

// Locates reports whether an element is looked for on the page in the event.
func (e *Event) Locates() bool { return e.Kind == Finds && e.Call == nil || e.Kind == Handles }

// FindAt returns an event that locates an element at a stack, or nil.
func (t *Trace) FindAt(stack []locator.Site) *Event {
	if at := t.best(stack, (*Event).Locates); at >= 0 {
		return t.Events[at]
	}
	return nil
}

// Expectation returns the index of the event that expects a text of what is found at a stack, or -1.
func (t *Trace) Expectation(stack []locator.Site, value string) int {
	if at := t.best(stack,
		func(e *Event) bool { return e.Of != nil && e.Of.Call != nil && expects(Use{Text: e}, value) }); at >= 0 {
		return at
	}
	at := t.best(stack, func(e *Event) bool {
		return e.Kind == Finds && e.Call == nil && slices.ContainsFunc(e.Uses, func(u Use) bool { return expects(u, value) })
	})
	if at < 0 {
		return -1
	}
	uses := t.Events[at].Uses
	return slices.Index(t.Events, uses[slices.IndexFunc(uses, func(u Use) bool { return expects(u, value) })].Text)
}

func expects(u Use, value string) bool {
	if u.Text == nil || u.Text.Kind != Expects {
		return false
	}
	_, fits := u.Text.Text.Bind(value)
	return fits
}

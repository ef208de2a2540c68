package llm

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Kind is what a move does, by the word that the model uses for it.
type Kind string

// The kinds of move. Those from Click to Back are steps for darn to perform.
const (
	Pick        Kind = "pick" // Element is the target
	Click       Kind = "click"
	DoubleClick Kind = "double_click"
	Fill        Kind = "fill"   // type Value into Element
	Select      Kind = "select" // choose the option Value in Element
	Key         Kind = "key"    // press Value, by Playwright's name for it, on Element or else on the page
	Hover       Kind = "hover"
	Scroll      Kind = "scroll" // Value is "down" or "up"; Element, or else the page
	Back        Kind = "back"
	Drop        Kind = "drop" // the failing step is no longer needed
	Bug         Kind = "bug"  // the app looks broken
	Gone        Kind = "gone" // the feature was removed
)

var (
	allKinds  = []Kind{Pick, Click, DoubleClick, Fill, Select, Key, Hover, Scroll, Back, Drop, Bug, Gone}
	pickKinds = []Kind{Pick, Bug, Gone}
	// keys leaves out Delete, Backspace and shortcuts, which may destroy something.
	keys = []string{
		"Enter", "Escape", "Tab", "Space", "ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "Home", "End",
		"PageDown", "PageUp",
	}
)

// maxValue is the length, in characters, of the longest text that a move may type or select.
const maxValue = 100

// Move is the model's validated answer.
type Move struct {
	Kind Kind
	// Element is an index into Question.Screen, or -1. It is -1 for Back, Drop, Bug and Gone, and may
	// be for Key and Scroll.
	Element int
	// Value is one line of printable text, and empty for the kinds that take none.
	Value string
	// Reason is the model's own, on one line. It is untrusted.
	Reason string
}

var methods = map[Kind]locator.Method{
	Click: locator.Click, DoubleClick: locator.DoubleClick, Fill: locator.Fill, Select: locator.Select,
	Key: locator.Press, Hover: locator.Hover, Scroll: locator.Wheel, Back: locator.Back,
	Tick: locator.Check, Untick: locator.Uncheck, ScrollTo: locator.ScrollTo, Open: locator.Goto,
	Accept: locator.AcceptDialog, Remember: locator.Remember,
}

// Method returns the action that the model has asked for, or "" if the move is a check or a conclusion.
func (m Move) Method() locator.Method { return methods[m.Kind] }

// isStep reports whether darn is to perform the move, report its effect and ask again.
func (k Kind) isStep() bool { return k != Pick && k != Drop && k != Bug && k != Gone }

func (k Kind) needsElement() bool {
	return k == Pick || k.isStep() &&
		!k.mayLackElement() && !slices.Contains([]Kind{Back, Open, Accept, ExpectHidden, ExpectURL, Done, Cannot}, k)
}

func (k Kind) mayLackElement() bool { return k == Key || k == Scroll || k == ScrollTo }

func (q Question) kinds() []Kind {
	switch {
	case q.Writing != nil:
		return q.Writing.kinds()
	case q.PickOnly:
		return pickKinds
	}
	return allKinds
}

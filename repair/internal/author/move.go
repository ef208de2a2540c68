package author

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// move is an action or a check that the model asks for. Its value may be a variable, as $name.
type move struct{ Kind, Value string }

// The kinds of check, by the model's words for them.
const (
	expectVisible = "visible"
	expectHidden  = "hidden" // the text Value is not shown
	expectText    = "text"
	expectNumber  = "number" // Value is a comparison in words: over 13
	expectCount   = "count"  // there are Value rows like the element's
	expectState   = "state"
	expectURL     = "url"
)

// needs says what a kind of move has to come with.
type needs struct{ element, value bool }

var (
	actions = map[string]struct {
		method locator.Method
		needs
	}{
		"click": {locator.Click, needs{element: true}}, "dblclick": {locator.DoubleClick, needs{element: true}},
		"hover": {locator.Hover, needs{element: true}}, "tick": {locator.Check, needs{element: true}},
		"untick": {locator.Uncheck, needs{element: true}}, "fill": {locator.Fill, needs{true, true}},
		"select": {locator.Select, needs{true, true}}, "remember": {locator.Remember, needs{true, true}},
		"press": {locator.Press, needs{value: true}}, "open": {locator.Goto, needs{value: true}},
		"scroll_to": {locator.ScrollTo, needs{value: true}}, "back": {method: locator.Back},
		"accept": {method: locator.AcceptDialog},
	}
	checks = map[string]needs{
		expectVisible: {element: true}, expectHidden: {value: true}, expectURL: {value: true}, expectText: {true, true},
		expectNumber: {true, true}, expectCount: {true, true}, expectState: {true, true},
	}
	// keys leaves out Delete, Backspace and shortcuts, which may destroy something.
	keys = []string{
		"Enter", "Escape", "Tab", "Space", "ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "Home", "End",
		"PageDown", "PageUp",
	}
)

// maxValue is the length, in characters, of the longest text that a move may type or select.
const maxValue = 100

func (m move) method() locator.Method { return actions[m.Kind].method }

// vetted returns a move without what its kind does not take, or why it is malformed.
func (m move) vetted(element int) (move, error) {
	n, isCheck := checks[m.Kind]
	if !isCheck {
		n = actions[m.Kind].needs
	}
	if m.Value = strings.TrimSpace(m.Value); !n.value {
		m.Value = ""
	}
	switch {
	case !isCheck && m.method() == "":
		return m, agent.Refuse("there is no %q", m.Kind)
	case n.element && element == 0:
		return m, agent.Refuse("give an element")
	case m.method() == locator.Press && !slices.Contains(keys, m.Value):
		return m, agent.Refuse("the value must be one of %v", keys)
	case n.value && !plain(m.Value):
		return m, agent.Refuse("the value must be one line of plain text, of 1 to %d characters", maxValue)
	}
	return m, nil
}

// plain reports whether a value is short, printable, and neither markup, a template nor redacted.
func plain(value string) bool {
	return value != "" && utf8.RuneCountInString(value) <= maxValue && !strings.Contains(value, secret.Mask) &&
		!strings.Contains(value, "${") &&
		!strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("<>`\\", r) })
}

func (m move) takesElement() bool {
	return checks[m.Kind].element || actions[m.Kind].element || m.method() == locator.Press || m.method() == locator.ScrollTo
}

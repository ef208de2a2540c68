package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
)

const errNotAsked = agent.Refusal("the expected value must come from the request")

// check vets a check of element at, which may be -1, tries it on the page, and keeps it. One that is well put and does
// not hold ends the part: with another try, the model could look for an element of which it does.
func (s *session) check(ctx context.Context, move move, at int) (err error) {
	words := s.part.bare()
	compared := comparisonsIn(words)
	if move.Kind == expectText || move.Kind == expectVisible {
		words = strings.Replace(strings.ToLower(words), strings.ToLower(move.Value), "", 1)
	}
	alone := wordsIn(words, "and") == ""
	clicked := slices.ContainsFunc(s.taken, func(t step) bool { return t.Kind == locator.Click })
	switch {
	case s.part.Checks && move.Kind != expectNumber && move.Kind != expectCount && clicked:
		return errors.New("it would hold only after a click that the request does not ask for; " +
			"add that as an action if it is meant")
	case alone && len(comparisonsIn(words)) > 0 && move.Kind != expectNumber:
		return agent.Refusal("the part compares a number, which takes a check of a number")
	case alone && len(compared) == 0 && lexicon.Negated.MatchString(words) && move.Kind != expectHidden &&
		move.Kind != expectState:
		return agent.Refusal("the part says that something is not so, which only hidden and state can check")
	}
	var t compose.Step
	screen := s.Screen
	switch move.Kind {
	case expectVisible:
		t, err = s.visible(ctx, at)
	case expectHidden:
		t, err = s.hidden(ctx, move.Value)
	case expectText:
		t, err = s.text(ctx, move.Value, at)
	case expectNumber:
		t, err = s.number(ctx, move.Value, at)
	case expectCount:
		t, err = s.count(ctx, move.Value, at)
	case expectState:
		t, err = s.state(ctx, strings.ToLower(move.Value), at)
	default:
		t, err = s.address(move.Value)
	}
	if err == nil && s.repeats(t) {
		err = errRepeated
	}
	if err == nil {
		s.keep(t, screen, at)
	}
	return err
}

func untrue(format string, args ...any) error {
	return fmt.Errorf("it does not hold, since "+format, args...)
}

// visible checks a text by its words, since another in its place would be visible too.
func (s *session) visible(ctx context.Context, at int) (compose.Step, error) {
	e := s.Screen.Elements[at]
	for _, words := range s.params() {
		if wordsIn(e.Text, words) != "" {
			return s.text(ctx, words, at)
		}
	}
	if e.Text != "" && wordsIn(s.part.Text, e.Text) != "" && s.Screen.Control(at) != at {
		return s.text(ctx, e.Text, at)
	}
	return s.target(ctx, compose.Visible, at, false)
}

func (s *session) hidden(ctx context.Context, value string) (t compose.Step, err error) {
	t.Kind = compose.Hidden
	words, err := s.bind(&t, value)
	if err != nil {
		return t, err
	}
	if t.Variable == "" && wordsIn(s.request.String(), words) == "" {
		return t, errNotAsked
	}
	// A text that was never there is always gone, unless a person vouches for its spelling.
	var shown string
	if t.Variable != "" || slices.Contains(s.part.quoted(), words) {
		shown = words
	}
	for _, text := range slices.Sorted(maps.Keys(s.seen)) {
		shown = cmp.Or(shown, wordsIn(text, words))
	}
	if shown == "" {
		return t,
			agent.Refuse("%q has not been shown at any time; put the exact words in quotes in the request", words)
	}
	// A notice may well tell of what has just been removed.
	t.Value, t.Variable, t.Target = "", "", s.byText(shown, s.seen[shown])
	return t, s.eventually(ctx, t, func(hits []runner.Hit) error {
		if slices.ContainsFunc(hits, func(hit runner.Hit) bool { return hit.Visible }) {
			return untrue("%q is shown", shown)
		}
		return nil
	})
}

func (s *session) text(ctx context.Context, value string, at int) (t compose.Step, err error) {
	words, err := s.bind(&t, value)
	if err != nil {
		return t, err
	}
	figures := numbersIn(words)
	numeric := t.Variable == "" && len(figures) == 1 && figure(figures[0]) == words
	if numeric && !isField(s.Screen, at) && len(numbersIn(s.Screen.Elements[at].Text)) == 1 {
		return s.number(ctx, words, at)
	}
	if t.Variable == "" && wordsIn(s.request.String(), words) == "" && !slices.Contains(s.typed, words) {
		return t, errNotAsked
	}
	t.Target, err = s.locate(ctx, at, true)
	if errors.Is(err, errNoLocator) && wordsIn(s.Screen.Elements[at].Text, words) != "" {
		t.Target, err = s.locate(ctx, at, false)
	} else if errors.Is(err, errNoLocator) {
		return t, untrue("the page shows %q there", s.Screen.Elements[at].Text)
	}
	// A snapshot holds no field's value, so only the proof tries that.
	t.Kind = compose.FieldValue
	if err != nil || isField(s.Screen, at) {
		return t, err
	}
	err = s.read(ctx, t, func(i int) error {
		text := s.Screen.Elements[i].Text
		shown := wordsIn(text, words)
		if shown == "" || t.Variable != "" && shown != words {
			return untrue("the page shows %q there", text)
		}
		t.Kind = compose.Contains
		if shown == text {
			t.Kind = compose.Text
		}
		if t.Variable == "" {
			t.Value = shown
		}
		return nil
	})
	return t, err
}

// amount sets the number that a step expects, and returns it.
func (s *session) amount(t *compose.Step, value string) (float64, error) {
	if name := reference.FindString(value); name != "" {
		held, err := s.bind(t, name)
		n, _, ok := compose.NumberIn(held)
		if err == nil && !ok {
			err = agent.Refusal(name + " does not hold just one number")
		}
		return n, err
	}
	numbers := numbersIn(value)
	if len(numbers) != 1 {
		return 0, agent.Refusal("the value must hold one number")
	}
	if held, err := s.bind(t, figure(numbers[0])); err != nil ||
		t.Variable == "" && !slices.Contains(numbersIn(s.part.Text), numbers[0]) {
		return 0, agent.Refusal("the part does not have the number " + held)
	}
	return numbers[0], nil
}

func (s *session) number(ctx context.Context, value string, at int) (t compose.Step, err error) {
	t.Kind = compose.Number
	expected, err := s.amount(&t, value)
	if err != nil {
		return t, err
	}
	// The request's own words decide, where darn can read them.
	asked := comparisonsIn(s.part.bare())
	chosen := cmp.Or(cmp.Or(comparisonsIn(value)...), compose.Equal)
	t.Compare = chosen
	if len(asked) == 1 && s.part.single() {
		t.Compare = asked[0]
	} else if chosen != compose.Equal && !slices.Contains(asked, chosen) {
		return t, agent.Refusal("the part does not compare in that way")
	}
	if _, _, ok := compose.NumberIn(s.Screen.Elements[at].Text); !ok {
		return t, agent.Refusal(s.Screen.Describe(at) + " does not show just one number")
	}
	if t.Target, err = s.locate(ctx, at, true); err != nil {
		return t, err
	}
	err = s.read(ctx, t, func(i int) error {
		n, comma, ok := compose.NumberIn(s.Screen.Elements[i].Text)
		t.DecimalComma = comma
		if !ok || !t.Compare.Holds(n, expected) {
			return untrue("the page shows %q there", s.Screen.Elements[i].Text)
		}
		return nil
	})
	return t, err
}

func (s *session) count(ctx context.Context, value string, at int) (t compose.Step, err error) {
	t.Kind = compose.Count
	expected, err := s.amount(&t, value)
	if err != nil {
		return t, err
	}
	if t.Target, err = s.locateRows(ctx, at); err != nil {
		return t, err
	}
	return t, s.eventually(ctx, t, func(hits []runner.Hit) error {
		if float64(len(hits)) != expected {
			return untrue("there are %d", len(hits))
		}
		return nil
	})
}

func (s *session) state(ctx context.Context, value string, at int) (compose.Step, error) {
	kind := locator.Method(value)
	ticks := kind == compose.Checked || kind == compose.Unchecked
	wantsOff := kind == compose.Unchecked || kind == compose.Disabled
	saysOff := lexicon.OffState.MatchString(s.part.bare()) != lexicon.Negated.MatchString(s.part.bare())
	switch e := s.Screen.Elements[at]; {
	case !ticks && kind != compose.Enabled && kind != compose.Disabled:
		return compose.Step{}, agent.Refusal("the value must be checked, unchecked, enabled or disabled")
	case ticks && (e.Tag != "input" || e.Type != "checkbox"):
		return compose.Step{}, agent.Refusal("that element is no plain checkbox")
	case saysOff != wantsOff && s.part.single():
		return compose.Step{}, agent.Refusal("the part asks for the other state")
	}
	t, err := s.target(ctx, kind, at, false)
	if err != nil {
		return t, err
	}
	return t, s.read(ctx, t, func(i int) error {
		e := s.Screen.Elements[i]
		_, off := e.Attrs["disabled"]
		off = off || e.Attrs["aria-disabled"] == "true"
		if ticks {
			off = s.Screen.Nodes[i].Empty
		}
		if off != wantsOff {
			return untrue("%q is not %s", explore.Name(e), kind)
		}
		return nil
	})
}

func (s *session) address(value string) (t compose.Step, err error) {
	t.Kind = compose.URLContains
	words, err := s.bind(&t, value)
	switch {
	case err != nil:
		return t, err
	case t.Variable == "" && wordsIn(s.part.Text, strings.Trim(words, "/#")) == "":
		return t, errNotAsked
	case !strings.Contains(strings.TrimPrefix(s.Screen.URL, s.URL.Scheme+"://"+s.URL.Host), words):
		return t, untrue("the page is %s", path(s.Screen))
	}
	return t, nil
}

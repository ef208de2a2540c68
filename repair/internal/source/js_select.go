package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// selected returns the expression of the one option that a statement selects.
func (g *graph) selected(statement *node) (*node, error) {
	call := awaitedCall(statement)
	if method(call) != "selectOption" || g.resolved[call] {
		return nil, errors.New("it is not one awaited call of selectOption")
	}
	args := arguments(call)
	if g.takesSelector(call) {
		args = args[1:]
	}
	if len(args) != 1 {
		return nil, errors.New("selectOption is given options")
	}
	value := args[0]
	if item := value.Item(0); value.Is("object") && len(value.Items()) == 1 && (keyOf(item) == "label" || keyOf(item) == "value") {
		value = valueOf(item)
	}
	switch c := g.cells[value]; {
	case value == nil, value.Is("spread_element", "null"), c != nil && len(c.objects) > 0:
		return nil, errors.New("it does not select one option by its label or value")
	case !g.isPure(value):
		return nil, fmt.Errorf("%s is computed on the spot", excerpt(value))
	}
	return value, nil
}

// spelled returns the text of a plain string.
func spelled(n *node) (string, bool) {
	f := shape(n)
	if f == nil || f.Kind != locator.String || len(f.Holes()) > 0 {
		return "", false
	}
	return literalOf(f.Parts), true
}

// SelectByClicks returns the edits that turn a call of selectOption, which ran with a value, into a
// click, and a click on option. If the source gives the value by an expression, option holds that.
func (s *Statement) SelectByClicks(value string, option locator.Chain) ([]Edit, error) {
	expr, err := s.graph.selected(s.node)
	if err != nil {
		return nil, fmt.Errorf("the step at %s cannot become two clicks: %w", siteOf(s.node), err)
	}
	var kept *Text
	if text, ok := spelled(expr); !ok {
		kept = &Text{expr: expr, Value: value, Kind: locator.String}
	} else if text != value {
		return nil, fmt.Errorf("the step at %s selects %q, not %q", siteOf(s.node), text, value)
	}
	w, call := s.writer(), awaitedCall(s.node)
	between, end := w.semicolon+w.lineEnd+w.indent, call.End
	if !startsLine(s.node) {
		between = "; "
	}
	second := between + w.steps([]locator.Action{{Chain: option, Method: locator.Click}}, kept)[0]
	if name := methodName(call); s.graph.takesSelector(call) {
		w.replace(name.Start, name.End, "click")
		closing := w.between(argument(call, 1).End, end)
		if !strings.Contains(closing, "\n") {
			closing = ")"
		}
		w.replace(argument(call, 0).End, end, closing+second)
	} else {
		w.replace(name.Start, end, "click()"+second)
	}
	return w.edits, w.err
}

func becomesClick(p pair) bool {
	return method(stepCall(p.before)) == "selectOption" && method(awaitedCall(p.after)) == "click"
}

// compareSelect accepts a selectOption that has become a click, followed by a click on an option.
func (r *Revision) compareSelect(p pair, option *node) error {
	refuse := func(err error) error {
		return fmt.Errorf("%s: the step may not become two clicks: %w", siteOf(p.before), err)
	}
	expr, err := r.graph.selected(p.before)
	if err != nil {
		return refuse(err)
	}
	value, literal := spelled(expr)
	kept := ""
	if !literal {
		value, kept = string(rune(firstUnknown)), expr.Text()
	}
	action, err := readStep(option, r.graph.pagesAt(p.before), kept)
	if err != nil {
		return refuse(err)
	}
	a, b := awaitedCall(p.before), awaitedCall(p.after)
	if action.Method != locator.Click || len(arguments(b)) != len(arguments(a))-1 {
		return refuse(errors.New("they are not two plain clicks"))
	}
	r.record(StepChange{Kind: ByClicks, Action: action, Selected: value}, p.before)
	if len(arguments(b)) == 1 {
		if err := r.compare(argument(a, 0), argument(b, 0)); err != nil {
			return err
		}
	}
	return r.compare(receiver(a), receiver(b))
}

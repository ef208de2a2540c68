package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/source"
)

// scriptRevision is a suite's trace before and after some edits. Each edit lies within a literal, replaces
// the call of a link, adds whole steps or drops a whole statement, and apart from those steps the suite does the same
// things in the same order.
type scriptRevision struct {
	scriptCode
	before  *script.Trace
	changed map[*script.Literal]bool
	// after holds what becomes of each event, or nil if it is dropped.
	after map[*script.Event]*script.Event
	// rewritten maps the spans of the calls that are replaced to those of what replaces them.
	rewritten map[script.Span]script.Span
	// indexed holds the parts of indexes that change or go.
	indexed map[script.Span]bool
	added   []addedSteps
	dropped []script.Statement
	reach   func() reach
}

type addedSteps struct {
	beside  script.Statement
	actions []locator.Action
}

var errOtherCode = errors.New("only a locator, wording or a step may change")

func (c scriptCode) revise(edits []Edit) (*scriptRevision, error) {
	before, err := c.project.Trace()
	if err != nil {
		return nil, err
	}
	files, err := Apply(c.FS(), edits)
	if err != nil {
		return nil, err
	}
	after, err := c.project.TraceWith(files)
	if err != nil {
		return nil, err
	}
	r := &scriptRevision{
		scriptCode: c, before: before, changed: map[*script.Literal]bool{}, after: map[*script.Event]*script.Event{},
		rewritten: map[script.Span]script.Span{}, indexed: map[script.Span]bool{},
	}
	r.reach = sync.OnceValue(r.findReach)
	var inserted []script.Span
	byFile := source.ByFile(edits)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !c.project.IsTestCode(name) {
			return nil, notTestCode(name)
		}
		spans, err := r.readEdits(before.File(name), after, byFile[name])
		if err != nil {
			return nil, err
		}
		inserted = append(inserted, spans...)
	}
	old := slices.DeleteFunc(slices.Clone(before.Events), func(e *script.Event) bool {
		return slices.ContainsFunc(r.dropped, func(s script.Statement) bool { return s.Holds(e) })
	})
	now := slices.DeleteFunc(slices.Clone(after.Events), func(e *script.Event) bool {
		for span := range maps.Values(r.rewritten) {
			if e.Call != nil && span.Contains(e.Call.Span) && e.Call.End != span.End {
				return true // the last of the new links stands for the old one
			}
		}
		return slices.ContainsFunc(inserted, e.Within)
	})
	if !slices.EqualFunc(old, now, func(a, b *script.Event) bool {
		r.after[a] = b
		// The uses of a call's locator are events of their own.
		return a.Kind == b.Kind && a.Optional == b.Optional && (len(a.Uses) == len(b.Uses) || a.Call != nil) &&
			(r.rewrites(a) && b.Call != nil ||
				len(a.Text) == len(b.Text) && (a.Touches(r.changed) || a.Text.Static() == b.Text.Static()))
	}) {
		return nil, fmt.Errorf("the edits change what the tests do: %w", errOtherCode)
	}
	return r, nil
}

// readEdits works out what each edit of a file is, and returns the spans of the added steps in the new file.
func (r *scriptRevision) readEdits(
	old *script.File, after *script.Trace, edits []Edit,
) (inserted []script.Span, err error) {
	now, statements := after.File(old.Path), r.project.Statements(old.Path)
	if now.Broken && !old.Broken {
		return nil, fmt.Errorf("%s would have a syntax error", old.Path)
	}
	growths := map[*script.Literal]int{}
	growth := 0
	var moved [][2]int // an offset, and how much all from there on has moved
	for _, e := range edits {
		site := locator.Site{File: old.Path, Line: old.Line(e.Offset)}
		within := slices.IndexFunc(old.Literals, func(l *script.Literal) bool {
			return l.Start <= e.Offset && e.Offset+len(e.Old) <= l.End
		})
		drops := slices.IndexFunc(statements, func(s script.Statement) bool {
			return s.Whole().Start == e.Offset && s.Whole().Code() == e.Old && e.New == ""
		})
		calls := slices.IndexFunc(r.before.Events, func(event *script.Event) bool {
			return event.Call != nil && event.Call.Span == script.Span{File: old, Start: e.Offset, End: e.Offset + len(e.Old)}
		})
		span := script.Span{File: now, Start: e.Offset + growth, End: e.Offset + growth + len(e.New)}
		switch {
		case calls >= 0 && readCall(r.before.Events[calls].Call, span, after):
			r.rewritten[r.before.Events[calls].Call.Span] = span
		case r.readIndex(old, e):
		case drops >= 0:
			r.dropped = append(r.dropped, statements[drops])
		case e.Old == "" && strings.Contains(e.New, "\n"):
			inserted = append(inserted, span)
			if !r.readSteps(e, span, after, statements) {
				return nil, fmt.Errorf("%s: what is added is not a plain step: %w", site, errOtherCode)
			}
		case within >= 0:
			r.changed[old.Literals[within]] = true
			growths[old.Literals[within]] += len(e.New) - len(e.Old)
		default:
			return nil, fmt.Errorf("%s: %w", site, errOtherCode)
		}
		growth += len(e.New) - len(e.Old)
		moved = append(moved, [2]int{e.Offset, growth})
	}
	// The new text of a literal must be all of one literal again, and not end it and go on as code.
	for l, grown := range growths {
		start := l.Start
		for _, m := range moved {
			if m[0] < l.Start {
				start = l.Start + m[1]
			}
		}
		if !slices.ContainsFunc(now.Literals,
			func(n *script.Literal) bool { return n.Start == start && n.End == start+l.End-l.Start+grown }) {
			return nil, fmt.Errorf("%s: the new text does not stay a text: %w", siteOf(l), errOtherCode)
		}
	}
	return inserted, nil
}

// readSteps reports whether an insertion is just what darn would write for the steps that it makes.
func (r *scriptRevision) readSteps(e Edit, span script.Span, after *script.Trace, statements []script.Statement) bool {
	var actions []locator.Action
	seen := map[int]bool{}
	for _, event := range after.Events {
		if a, ok := event.Action(r.dialect); ok && event.Within(span) && !seen[event.Stack[0].Start] {
			actions = append(actions, a)
			seen[event.Stack[0].Start] = true
		}
	}
	for _, s := range statements {
		for _, follows := range []bool{false, true} {
			if written, err := s.Insert(actions, follows); err == nil && len(actions) > 0 && written == e {
				r.added = append(r.added, addedSteps{s, actions})
				return true
			}
		}
	}
	return false
}

// written returns the locator that the edited source has for a find, with the values that the run had.
func (r *scriptRevision) written(b bound) (locator.Written, bool) {
	after := r.after[b.event]
	if after == nil || !b.event.Touches(r.changed) && !r.reindexes(b.event) {
		return locator.Written{}, false
	}
	return script.Written(after.By.Like(b.by).String(), after.Text.Like(b.text).String()), true
}

func (r *scriptRevision) Link(link locator.Link) (locator.Chain, bool) {
	if len(r.changed)+len(r.rewritten)+len(r.indexed) == 0 {
		return nil, false
	}
	b, err := r.bind(link)
	if err != nil {
		return nil, false
	}
	if b.event.Call != nil {
		return r.called(b)
	}
	w, changed := r.written(b)
	if !changed {
		return nil, false
	}
	built := r.linkOf(r.after[b.event], w)
	built.Stack = link.Stack
	return locator.Chain{built}, true
}

func (r *scriptRevision) Expected(stack []locator.Site, old string) (string, bool) {
	at := r.before.Expectation(stack, old)
	if at < 0 || !r.before.Events[at].Touches(r.changed) || r.after[r.before.Events[at]] == nil {
		return "", false
	}
	text, _ := r.before.Events[at].Text.Bind(old)
	return r.after[r.before.Events[at]].Text.Like(text).String(), true
}

func (r *scriptRevision) Reaches(file string, line int) bool {
	reach, known := r.reach(), false
	for _, t := range reach.byFile[file] {
		if t.Covers(file, line) {
			if reach.tests[t] {
				return true
			}
			known = true
		}
	}
	return !known || reach.tests[nil]
}

// reach says which tests the edits have an effect in. The nil test stands for code that any of them may run.
type reach struct {
	tests  map[*script.Test]bool
	byFile map[string][]*script.Test
}

func (r *scriptRevision) findReach() reach {
	found := reach{map[*script.Test]bool{}, map[string][]*script.Test{}}
	for _, t := range r.before.Tests {
		found.byFile[t.File.Path] = append(found.byFile[t.File.Path], t)
	}
	for _, e := range r.before.Events {
		besideNewStep := slices.ContainsFunc(r.added, func(a addedSteps) bool { return a.beside.Holds(e) })
		if r.alters(e) || r.reindexes(e) || r.after[e] == nil || besideNewStep {
			found.tests[e.Test] = true
		}
	}
	return found
}

// valuesIn returns the texts of some kinds of event in a test.
func (r *scriptRevision) valuesIn(test *script.Test, kinds ...script.Kind) (values []string) {
	for _, e := range r.before.Events {
		if e.Test == test && slices.Contains(kinds, e.Kind) && e.Text.Known() {
			values = append(values, e.Text.String())
		}
	}
	return values
}

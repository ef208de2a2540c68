package source

import (
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// stepWriter writes steps in the manner of a statement.
type stepWriter struct {
	*callWriter
	indent, lineEnd, semicolon string
}

func (s *Statement) writer() *stepWriter {
	w := &stepWriter{callWriter: &callWriter{writer: newWriter(s.node)}, lineEnd: "\n"}
	lineBreak := w.lineBreak(s.node)
	w.indent = strings.TrimLeft(lineBreak, "\r\n")
	if lineBreak[0] == '\r' {
		w.lineEnd = "\r\n"
	}
	semicolons := 0
	s.node.File.Root.Walk(func(n *node) bool {
		if n.Is("expression_statement", "return_statement", "lexical_declaration", "import_statement") {
			semicolons += vote(strings.HasSuffix(n.Text(), ";"))
		}
		return true
	})
	if end := s.node.Child(";"); end != nil && !startsLine(end) || semicolons > 0 {
		w.semicolon = ";"
	}
	if pages := s.graph.pagesAt(s.node); len(pages) > 0 {
		w.root = pages[0]
	} else {
		w.err = fmt.Errorf("no page is in scope at %s", siteOf(s.node))
	}
	return w
}

// steps returns a statement for each step, without its end. Kept, which may be nil, is an expression
// to write wherever its value stands.
func (w *stepWriter) steps(steps []locator.Action, kept *Text) []string {
	var lines []string
	for _, a := range steps {
		if a.Method != locator.AcceptDialog && !inAsync(w.at) {
			w.err = fmt.Errorf("no step can be awaited at %s: %w", siteOf(w.at), errNotAsync)
		}
		lines = append(lines, w.step(a, kept))
	}
	return lines
}

func (w *stepWriter) step(a locator.Action, kept *Text) string {
	target, arg := w.root, ""
	if stepArguments[a.Method] == 1 {
		arg = w.string(a.Value)
	}
	switch {
	case len(a.Chain) > 0:
		target = w.value(DraftSlot{Chain: draftsOf(a.Chain, kept)})
	case a.Method == locator.Press:
		target += ".keyboard"
	case a.Method == locator.Wheel:
		target, arg = target+".mouse", "0, "+a.Value
	case a.Method == locator.AcceptDialog:
		return target + ".once(" + w.string("dialog") + ", (dialog) => dialog.accept())"
	}
	return fmt.Sprintf("await %s.%s(%s)", target, a.Method, arg)
}

func draftsOf(chain locator.Chain, kept *Text) []Draft {
	drafts := []Draft{}
	for _, link := range chain {
		d := Draft{Method: link.Method}
		switch {
		case link.Method == "getByRole":
			d.Slots = append(d.Slots, draftSlot("", link.Arg, nil))
		case link.Arg.Kind != "":
			d.Slots = append(d.Slots, draftSlot("", link.Arg, kept))
		}
		for _, o := range link.Options {
			d.Slots = append(d.Slots, draftSlot(o.Name, o.Value, kept))
		}
		drafts = append(drafts, d)
	}
	return drafts
}

func draftSlot(name string, v locator.Value, kept *Text) DraftSlot {
	if v.Kind == locator.Nested {
		return DraftSlot{Name: name, Chain: draftsOf(v.Chain, kept)}
	}
	f := &Form{Kind: v.Kind, Flags: v.Flags, Parts: []Part{{Literal: Plain(v)}}}
	if kept != nil && v.Kind == locator.String {
		if before, after, ok := CutValue(v.Text, kept.Value); ok {
			f.Parts = []Part{{Literal: before}, {Hole: kept}, {Literal: after}}
		}
	}
	return DraftSlot{Name: name, Form: f}
}

// CutValue cuts a selector, an id or a text around a value that is all of it, is quoted in it, or is
// its last part, as in option-de.
func CutValue(text, value string) (before, after string, found bool) {
	for _, quote := range []string{`"`, `'`} {
		if before, after, found = strings.Cut(text, quote+value+quote); found {
			return before + quote, quote + after, true
		}
	}
	before, found = strings.CutSuffix(text, value)
	return before, "", found && (before == "" || strings.ContainsAny(before[len(before)-1:], "-_="))
}

package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Statement is the statement of a block in which a call is written.
type Statement struct {
	node, call *node
	graph      *graph
}

// Statement finds the statement that makes the call of a stack frame. It fails if that is not one of
// a list, so that no other could stand beside it. The error is a reason for a person.
func (p *Project) Statement(site locator.Site) (*Statement, error) {
	calls, err := p.callsNear(site, func(n *node) bool {
		return calleeName(n).Line() == site.Line || covers(n, site.Line) && n.Get("arguments").Child(functionKinds...) == nil
	})
	if err != nil {
		return nil, err
	}
	if len(calls) == 0 {
		return nil, fmt.Errorf("no call is written at %s", site)
	}
	n := calls[0]
	for ; !isBlock(n.Parent) || n.Field == "value"; n = n.Parent {
		switch {
		case n.Parent == nil, n.Parent.Is("class_body"):
			return nil, fmt.Errorf("the call at %s is not inside a function", site)
		case n.Is(functionKinds...):
			return nil, fmt.Errorf("the call at %s is in a function without braces, which has no room for another step", site)
		case strings.HasSuffix(n.Kind, "_statement") && !n.Parent.Is("program"):
			return nil, fmt.Errorf("the call at %s is in a branch or loop without braces, which has no room for another step", site)
		}
	}
	return &Statement{node: n, call: calls[0], graph: p.graph()}, nil
}

// Ignored reports whether a darn:ignore comment covers the statement.
func (s *Statement) Ignored() bool { return ignored(s.node.File, s.node.Line()) }

// InsertBefore returns the edit that writes steps above the statement and its comments.
func (s *Statement) InsertBefore(steps []locator.Action) ([]Edit, error) {
	if s.node.Is("while_statement", "do_statement", "for_statement") {
		return nil, fmt.Errorf("the call at %s is in the head of a loop", siteOf(s.call))
	}
	w := s.writer()
	lines, f := w.steps(steps, nil), s.node.File
	if !startsLine(s.node) {
		w.replace(s.node.Start, s.node.Start, strings.Join(lines, "; ")+"; ")
		return w.edits, w.err
	}
	top := s.node
	for i := commentsBefore(top, top.Start) - 1; i >= 0 && startsLine(f.Comments[i]) && f.Comments[i].LastLine() == top.Line()-1 &&
		strings.TrimSpace(f.Source[f.Comments[i].End:top.Start]) == ""; i-- {
		top = f.Comments[i]
	}
	var text string
	for _, line := range lines {
		text += w.indent + line + w.semicolon + w.lineEnd
	}
	start := top.Start - len(f.Before(top.Start))
	w.replace(start, start, text)
	return w.edits, w.err
}

// InsertAfter returns the edit that writes steps below the statement.
func (s *Statement) InsertAfter(steps []locator.Action) ([]Edit, error) {
	switch {
	case s.node.Is("return_statement"):
		return nil, fmt.Errorf("the call at %s is returned, so no step can follow it there", siteOf(s.call))
	case !s.node.Is("expression_statement", "lexical_declaration", "variable_declaration"):
		return nil, fmt.Errorf("the call at %s is in the head of a branch or loop, so no step can follow it there", siteOf(s.call))
	case !s.node.Holds(s.call.Within("await_expression")):
		return nil, fmt.Errorf("the call at %s is not awaited there, so no step can follow it", siteOf(s.call))
	}
	w := s.writer()
	lines := w.steps(steps, nil)
	switch end, ok := endOfLine(s.node); {
	case ok && startsLine(s.node):
		lineBreak := w.lineEnd + w.indent
		w.replace(end, end, lineBreak+strings.Join(lines, w.semicolon+lineBreak)+w.semicolon)
	case strings.HasSuffix(s.node.Text(), ";"):
		w.replace(s.node.End, s.node.End, " "+strings.Join(lines, "; ")+";")
	default:
		return nil, fmt.Errorf("the statement at %s shares its line with other code; give it a line of its own", siteOf(s.node))
	}
	return w.edits, w.err
}

// Remove returns the edit that takes out a statement that asserts nothing and types nothing. Its
// line goes too, unless a comment or other code is on it.
func (s *Statement) Remove() ([]Edit, error) {
	n := s.node
	err := s.graph.droppable(n)
	if err == nil && commentsBefore(n, n.Start) != commentsBefore(n, n.End) {
		err = errors.New("it has a comment inside")
	}
	if err != nil {
		return nil, fmt.Errorf("the step at %s cannot be dropped: %w", siteOf(n), err)
	}
	rest := strings.TrimLeft(n.File.Source[n.End:], " \t")
	start, end := n.Start, len(n.File.Source)-len(rest)
	switch breaks := strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n"); {
	case breaks && startsLine(n):
		start, end = start-len(n.File.Before(start)), end+strings.Index(rest, "\n")+1
	case breaks:
		start = len(strings.TrimRight(n.File.Source[:start], " \t"))
	}
	return []Edit{{Path: n.File.Path, Offset: start, Old: n.File.Source[start:end]}}, nil
}

func startsLine(n *node) bool { return strings.TrimSpace(n.File.Before(n.Start)) == "" }

// endOfLine returns the end of a node's last line, if only comments follow the node there.
func endOfLine(n *node) (int, bool) {
	f, end := n.File, n.End
	for _, c := range f.Comments[commentsBefore(n, end):] {
		if strings.Trim(f.Source[end:c.Start], " \t") != "" {
			break
		}
		end = c.Start + len(strings.TrimSuffix(c.Text(), "\r"))
	}
	rest := strings.TrimLeft(f.Source[end:], " \t")
	return len(f.Source) - len(rest), strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n")
}

package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Statement is one that stands on lines of its own, so that others can be written beside it.
type Statement struct {
	Frame
	framework framework.Framework
}

var lineRest = regexp.MustCompile(`^[\s|]*((#|//).*)?\s*$`)

func (p *Project) statementOf(f Frame) (Statement, bool) {
	s := f.statement
	if s == nil || s.File == nil {
		return Statement{}, false
	}
	alone := strings.Trim(s.File.before(s.Start), " \t|") == "" && lineRest.MatchString(s.File.Source[s.End:s.File.lineEnd(s.End-1)])
	return Statement{f, p.Framework}, alone
}

// Statements returns those in a file that lead to a locator's use.
func (p *Project) Statements(file string) (statements []Statement) {
	trace, _ := p.Trace() // a suite that cannot be followed has no statements
	if trace == nil {
		return nil
	}
	seen := map[*node]bool{}
	for _, e := range trace.Events {
		for _, f := range e.Stack {
			if s, ok := p.statementOf(f); ok && (e.Kind == Finds || e.Kind == Handles) && s.statement.File.Path == file && !seen[s.statement] {
				statements = append(statements, s)
				seen[s.statement] = true
			}
		}
	}
	return statements
}

// Statement returns the innermost one that makes a call at a site.
func (p *Project) Statement(site locator.Site) (Statement, error) {
	around := slices.DeleteFunc(p.Statements(site.File), func(s Statement) bool { return !s.statement.Covers(site.File, site.Line) })
	if len(around) == 0 {
		return Statement{}, fmt.Errorf("the call at %s is not a statement on lines of its own", site)
	}
	return slices.MinFunc(around, func(a, b Statement) int { return len(a.statement.Code()) - len(b.statement.Code()) }), nil
}

// Whole returns the statement's lines.
func (s Statement) Whole() Span {
	f := s.statement.File
	return Span{f, f.lineStart(s.statement.Start), f.lineEnd(s.statement.End - 1)}
}

// Plain reports whether the statement only makes a call: it stores nothing, returns nothing and holds no others.
func (s Statement) Plain() bool {
	n := s.statement
	if n.op == opEither && len(n.kids) == 1 {
		n = n.kids[0]
	}
	return n != nil && n.op == opCall
}

// Sole reports whether its block would be empty without it.
func (s Statement) Sole() bool { return len(s.block.kids) == 1 }

// Holds reports whether an event comes of the statement.
func (s Statement) Holds(e *Event) bool { return e.Within(s.Whole()) }

// Within reports whether one of the calls that lead to the event starts in a span.
func (e *Event) Within(span Span) bool {
	return slices.ContainsFunc(e.Stack, func(f Frame) bool {
		return f.File != nil && f.File.Path == span.File.Path && span.Start <= f.Start && f.Start < span.End
	})
}

// Insert returns the edit that writes actions before or after the statement, in the style of its file.
func (s Statement) Insert(actions []locator.Action, after bool) (source.Edit, error) {
	whole := s.Whole()
	if after && !s.Plain() {
		return source.Edit{}, fmt.Errorf("no step can follow the statement at %s", s.Site())
	}
	indent, newline := whole.File.Source[whole.Start:s.statement.Start], "\n"
	if strings.Contains(whole.File.Source, "\r\n") {
		newline = "\r\n"
	}
	edit := source.Edit{Path: whole.File.Path, Offset: whole.Start}
	for _, a := range actions {
		line, err := s.write(a)
		if err != nil {
			return source.Edit{}, err
		}
		edit.New += indent + line + newline
	}
	if after {
		edit.Offset = whole.End
		if !strings.HasSuffix(whole.Code(), "\n") {
			edit.New = newline + strings.TrimSuffix(edit.New, newline)
		}
	}
	return edit, nil
}

// Action returns the step that a find and its one use amount to, if its texts are all spelled out.
func (e *Event) Action(dialect locator.Dialect) (locator.Action, bool) {
	if e.Gesture != nil {
		return *e.Gesture, true
	}
	if !e.Locates() || !e.Text.Known() || !e.By.Known() {
		return locator.Action{}, false
	}
	acts := len(e.Uses) == 1 && e.Uses[0].Purpose == Act
	if link := dialect.Link(Written(e.By.String(), e.Text.String())); !acts {
		return locator.Action{Chain: locator.Chain{link}, Method: locator.Reveal}, link.Scrolls()
	}
	a := locator.Action{Chain: e.Of.Chain(), Method: locator.Method(e.Uses[0].Action)}
	if e.Kind == Finds {
		a.Chain = locator.Chain{dialect.Link(Written(e.By.String(), e.Text.String()))}
	}
	if typed := e.Uses[0].Text; typed != nil {
		a.Value = cmp.Or(e.Uses[0].Key, typed.Text.String())
	}
	return a, true
}

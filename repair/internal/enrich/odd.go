package enrich

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
	"github.com/darn-ci/darn/repair/internal/values"
)

var (
	// refusal finds the ways in which tests expect an error.
	refusal = regexp.MustCompile(
		`\b([rR]aises|assertRaises\w*|assertThrows\w*|assertThatThrownBy|throws?\(|rejects|toThrow\w*|catch\s*\(|except\b)`)
	failing = regexp.MustCompile(
		`xfail|expectedFailure|\bexpected\s*=|expectedExceptions|\btest\.fail\(|ExpectedException|\.expect\(\w+\.class`)
	hostile   = regexp.MustCompile(`(?i)<script|<img|' ?or ?'|drop table|\.\./|\$\{\w+\}|\{\{.+\}\}`)
	snapshots = regexp.MustCompile(`(?i)snapshot|screenshot|approvals?\.`)
)

func saysOdd(text string) bool {
	return lexicon.Oddness.MatchString(strings.Join(values.Words(text), " "))
}

// odd reports whether a test means the value that it hands over at some places to be unusual.
func (t *Test) odd(text string, at []input) bool {
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > 100 || hostile.MatchString(text) ||
		saysOdd(t.Name) || failing.MatchString(t.node.Text()) {
		return true
	}
	refused := t.refused()
	return slices.ContainsFunc(at, func(in input) bool {
		return in.node.Is("identifier") && saysOdd(in.node.Text()) ||
			slices.ContainsFunc(refused, func(s *syntax.Node) bool { return s.Holds(in.node) })
	})
}

// refused returns the statements that expect an error, and those that share a variable with them, directly or not.
// If an error is expected of the page or a fixture, that is all statements.
func (t *Test) refused() (found []*syntax.Node) {
	locals, shared := t.locals(), map[string]bool{}
	for more := true; more; {
		more = false
		for _, s := range t.statements() {
			if slices.Contains(found, s) {
				continue
			}
			variables := slices.DeleteFunc(variablesIn(s), func(v *syntax.Node) bool {
				return !slices.Contains(locals, v.Text())
			})
			asserts := s.Is("assert_statement") || asserting.MatchString(s.Text())
			if asserts && saysOdd(s.Text()) || refusal.MatchString(s.Text()) && len(variables) == 0 && len(literalsIn(s)) == 0 {
				return t.statements()
			}
			if refusal.MatchString(s.Text()) ||
				!asserts && slices.ContainsFunc(variables, func(v *syntax.Node) bool { return shared[v.Text()] }) {
				for _, v := range variables {
					shared[v.Text()] = true
				}
				found, more = append(found, s), true
			}
		}
	}
	return found
}

var asserting = regexp.MustCompile(`^(await )?([\w.]+\.)?(assert|expect)`)

// entangled reports whether something that darn cannot change with a value may depend on it: a pattern, a template, a
// part of it, or a text outside the test.
func (f *File) entangled(t *Test, l literal) bool {
	lower := strings.ToLower(strings.TrimSpace(l.text))
	holds := func(text string) bool {
		return text == lower || len(lower) >= shortestPart && strings.Contains(text, lower)
	}
	return slices.ContainsFunc(f.shared, holds) || slices.ContainsFunc(t.literals, func(other literal) bool {
		own := strings.ToLower(strings.TrimSpace(other.text))
		if !other.plain {
			return holds(own)
		}
		follows := other.swapped([]swap{{l.text, "\x00", l.number}}) != other.text
		return !follows && !other.number &&
			(holds(own) || len(own) >= shortestPart && strings.Contains(lower, own) && (expected(other.node) || len(own) > 3))
	})
}

var skipped = regexp.MustCompile(`@[\w.]*(skip|Ignore|Disabled)|\b(skip|skipTest|fixme|assume[A-Z]\w*)\(|\b(skip|` +
	`todo)\s*:|^x?describe\.skip|^xdescribe`)

// skipsGroup reports whether the source says that the class or group around a test does not run.
func (f *File) skipsGroup(t *Test) bool {
	for n := t.node.Up(); n != nil && n != f.Root; n = n.Up() {
		if skipped.MatchString(n.Child("modifiers", "decorator").Text()) || skipped.MatchString(n.Get("function").Text()) {
			return true
		}
	}
	return false
}

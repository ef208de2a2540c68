package enrich

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/values"
)

// Describer words a test, given as its statements.
type Describer func(ctx context.Context, name string, statements []string) (Description, error)

var (
	plainTitle = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 ,'_-]{2,100}$`)
	remarked   = regexp.MustCompile(`(?im)(#|//)\s*(given|when|then|arrange|act)\b`)
)

// needsWords reports whether a model could improve the test.
func (t *Test) needsWords() bool {
	return t.nameless() || !remarked.MatchString(t.node.Text())
}

// worded returns the change with those parts of a description that fit the test.
func (t *Test) worded(c Change, d Description, taken map[string]bool) Change {
	name := t.spell(d.Name)
	if t.nameless() && plainTitle.MatchString(d.Name) && !taken[name] && !snapshots.MatchString(t.body.Text()) {
		c.Name, taken[name] = name, true
	}
	c.Variables, c.Comments = map[string]string{}, map[int][]string{}
	for _, v := range d.Variables {
		tried := c
		tried.Variables = maps.Clone(c.Variables)
		tried.Variables[v.From] = v.To
		if v.To != "" && t.checkChange(tried) == nil {
			c = tried
		}
	}
	if remarked.MatchString(t.node.Text()) {
		return c
	}
	statements, last := t.statements(), 0
	for i, part := range []Part{d.Given, d.When, d.Then} {
		word, at := []string{"Given", "When", "Then"}[i], part.Statement-1
		text := strings.TrimSpace(part.Text)
		if first, rest, _ := strings.Cut(text, " "); strings.EqualFold(first, word) {
			text = rest
		}
		text = word + " " + text
		if at >= last && at < len(statements) && remark.MatchString(text) &&
			strings.TrimSpace(t.node.File.Before(statements[at].Start)) == "" {
			c.Comments[at], last = append(c.Comments[at], text), at
		}
	}
	return c
}

// spell returns a title as the test's language names a test.
func (t *Test) spell(title string) string {
	if isString(t.name) {
		return title
	}
	words := slices.DeleteFunc(values.Words(strings.ReplaceAll(title, "'", "")), func(w string) bool {
		return w == "test"
	})
	if !isJava(t.node.File) {
		return "test_" + strings.Join(words, "_")
	}
	name := "test"
	for _, w := range words {
		name += strings.ToUpper(w[:1]) + w[1:]
	}
	return name
}

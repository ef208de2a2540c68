// Package author turns a request in plain English into the typed steps of a test. A model chooses each step on the live
// page; darn holds it to the request, and finds and checks its locator.
package author

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// Limits past which a request is refused.
const (
	maxRequest = 2000 // characters
	maxParts   = 30
)

// Request is what a person has asked for.
type Request struct {
	Parts     []Part
	variables []variable
}

// Part is one action or check of a request.
type Part struct {
	Text string
	// Checks is set if it plainly asks for a check.
	Checks bool
}

type variable struct {
	compose.Variable
	// held is the value, also of a secret.
	held string
}

const (
	quotation = `"[^"]*"|“[^”]*”|\B'[^']*'\B`
	name      = `[A-Za-z_]\w*`
)

var (
	quotations = regexp.MustCompile(quotation)
	// joints matches quotations too, so that nothing is cut inside one.
	joints = regexp.MustCompile(`(?i)` + quotation + `|[,;.]\s+|\s*\n\s*|\s(?:and )?then\s|\sand (` +
		lexicon.CheckVerb + `)`)
	checkStart = regexp.MustCompile(`(?i)^` + lexicon.CheckVerb + `\s*`)

	braced     = regexp.MustCompile(`\$\{(` + name + `)\}`)
	definition = regexp.MustCompile(`\$(` + name + `) ?= ?(` + quotation + `|[^\s,;]*[^\s,;.])`)
	reference  = regexp.MustCompile(`\B\$(` + name + `)`)
	keeping    = regexp.MustCompile(`(?i)^(?:remember|note|store|keep|read)\b.* (?:as|in) \$?(` + name + `)$`)
)

// ParseRequest cuts a request into its parts, and gives its variables their values from env. suite names the
// environment variables that the tests already read; those of them that sign in are offered too. Secrets are added to
// the set.
func ParseRequest(text string, env, suite []string, secrets *secret.Set) (*Request, error) {
	if n := utf8.RuneCountInString(text); n > maxRequest {
		return nil, fmt.Errorf("the request has %d characters, and may have %d; make several tests of it", n, maxRequest)
	}
	r := new(Request)
	text = braced.ReplaceAllString(strings.ToValidUTF8(text, ""), "$$$1")
	for _, m := range definition.FindAllStringSubmatch(text, -1) {
		if secret.Sensitive(m[1]) {
			return nil, errSpelledOut
		}
		if v := r.variable(m[1]); v != nil && v.held != unquoted(m[2]) {
			return nil, fmt.Errorf("the request gives $%s two values; use two names", m[1])
		} else if v == nil {
			r.variables = append(r.variables, variable{compose.Variable{Name: m[1], Value: unquoted(m[2])}, unquoted(m[2])})
		}
	}
	text = definition.ReplaceAllString(text, "$$$1")
	if lexicon.SpelledOutSecret.MatchString(text) ||
		slices.ContainsFunc(r.variables, func(v variable) bool { return secrets.Redact(v.held) != v.held }) {
		return nil, errSpelledOut
	}
	r.Parts = split(secrets.Redact(text))
	if len(r.Parts) == 0 {
		return nil,
			errors.New(`the request is empty; say what the test should do, as in: darn write "add a mug, ` +
				`check that the cart shows 1"`)
	}
	if len(r.Parts) > maxParts {
		return nil, fmt.Errorf("the request has %d parts, and may have %d; make several tests of it", len(r.Parts), maxParts)
	}
	for _, p := range r.Parts {
		if m := keeping.FindStringSubmatch(p.Text); m != nil && r.variable(m[1]) == nil {
			r.variables = append(r.variables, variable{Variable: compose.Variable{Name: m[1], Source: compose.Page}})
		}
		for _, m := range reference.FindAllStringSubmatch(p.Text, -1) {
			if !r.takeFrom(env, m[1], secrets) {
				return nil,
					fmt.Errorf(`$%[1]s has no value; set %[1]s in the environment, or write $%[1]s="a value" where it is first used`,
						m[1])
			}
		}
	}
	for _, name := range suite {
		if lexicon.AccountVariable.MatchString(name) {
			r.takeFrom(env, name, secrets)
		}
	}
	return r, nil
}

var errSpelledOut = errors.New(
	"the request spells out a secret, which would reach the model and the test; put it in an environment variable, " +
		"and name that in single quotes, as in: darn write 'sign in with the password $PASSWORD'")

// takeFrom adds an environment variable, unless one of that name is known. It reports whether there is one now.
func (r *Request) takeFrom(env []string, name string, secrets *secret.Set) bool {
	if r.variable(name) != nil {
		return true
	}
	var value string
	for _, entry := range env {
		if v, found := strings.CutPrefix(entry, name+"="); found && !strings.HasPrefix(name, "DARN_") {
			value = v
		}
	}
	if value == "" {
		return false
	}
	v := variable{compose.Variable{Name: name, Source: compose.Environment, Value: value}, value}
	if secret.Sensitive(name) || secrets.Redact(value) != value {
		secrets.Add(value)
		v.Value, v.Secret = "", true
	}
	r.variables = append(r.variables, v)
	return true
}

func (r *Request) variable(name string) *variable {
	if i := slices.IndexFunc(r.variables, func(v variable) bool { return v.Name == name }); i >= 0 {
		return &r.variables[i]
	}
	return nil
}

func unquoted(text string) string {
	if runes := []rune(text); quotations.FindString(text) == text && len(runes) > 1 {
		return string(runes[1 : len(runes)-1])
	}
	return text
}

func split(text string) (parts []Part) {
	add := func(piece string) {
		piece = strings.Join(strings.FieldsFunc(piece, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
		piece = lexicon.RequestFiller.ReplaceAllString(strings.Trim(piece, " ,;."), "")
		if piece != "" {
			parts = append(parts, Part{piece, lexicon.Checking.MatchString(quotations.ReplaceAllString(piece, ""))})
		}
	}
	start := 0
	for _, m := range joints.FindAllStringSubmatchIndex(text, -1) {
		if quotations.MatchString(text[m[0]:m[1]]) {
			continue
		}
		add(text[start:m[0]])
		start = m[1]
		if m[2] >= 0 {
			start = m[2]
		}
	}
	add(text[start:])
	return parts
}

func (r *Request) String() string {
	var texts []string
	for _, p := range r.Parts {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, ", ")
}

// claim is a part without the words that ask for a check.
func (p Part) claim() string { return checkStart.ReplaceAllString(p.Text, "") }

// Title names a test after its last actions and the checks behind them: "add two mugs: the total is over 13".
func Title(parts []Part) string {
	const most = 3
	var actions, checks []string
	for _, p := range parts {
		if p.Checks {
			checks = append(checks, p.claim())
		} else {
			actions = append(actions, p.Text)
		}
	}
	halves := []string{
		strings.Join(actions[max(0, len(actions)-most):], ", "), strings.Join(checks[max(0, len(checks)-most+1):], ", and "),
	}
	title := []rune(strings.Trim(reference.ReplaceAllString(strings.Join(halves, ": "), "$1"), ": "))
	return string(title[:min(len(title), 150)])
}

// resolved puts the values that are no secret in place of the variables of a text.
func (r *Request) resolved(text string) string {
	return reference.ReplaceAllStringFunc(text, func(name string) string {
		if v := r.variable(name[1:]); v != nil && v.Value != "" {
			return v.Value
		}
		return name
	})
}

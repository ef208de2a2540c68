// Package secret keeps passwords and tokens out of prompts, results and patches.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Shorter values are too likely to be ordinary words or numbers.
const (
	shortestTyped    = 4
	shortestVariable = 8
)

var sensitive = regexp.MustCompile(`(?i)passw|passphrase|passcode|secret|token|credential|(^|[^a-z])(pass|pwd|pin|otp|cvv|cvc|key|apikey)($|[^a-z])`)

// Set holds the values that must not be shown. It is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	values []string
}

// FromEnv returns a set of the values of variables whose names suggest a secret, or are listed in DARN_SECRET_NAMES.
func FromEnv(env []string) *Set {
	const list = "DARN_SECRET_NAMES"
	s := new(Set)
	var listed []string
	for _, variable := range env {
		if names, found := strings.CutPrefix(variable, list+"="); found {
			listed = strings.Fields(strings.ReplaceAll(names, ",", " "))
		}
	}
	for _, variable := range env {
		switch name, value, _ := strings.Cut(variable, "="); {
		case slices.Contains(listed, name):
			s.Add(value)
		case name != "PWD" && name != list && Sensitive(name):
			s.AddUnlessPlain(value)
		}
	}
	return s
}

// AddUnlessPlain notes a value that may be a secret, unless it is as short as a setting like "true".
func (s *Set) AddUnlessPlain(value string) {
	if len(value) >= shortestVariable {
		s.Add(value)
	}
}

// Sensitive reports whether a name or label suggests that its value is a secret.
func Sensitive(name string) bool { return sensitive.MatchString(name) }

// Add notes a secret.
func (s *Set) Add(value string) {
	if len(value) < shortestTyped {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, form := range forms(value) {
		if !slices.Contains(s.values, form) {
			s.values = append(s.values, form)
		}
	}
	slices.SortStableFunc(s.values, func(a, b string) int { return len(b) - len(a) })
}

// forms returns a value as it is, as an address holds it, and as source or JSON does between either kind of quote.
func forms(value string) []string {
	query := url.QueryEscape(value)
	escaped := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(value)
	return []string{
		value, query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(value),
		strings.ReplaceAll(escaped, `"`, `\"`), strings.ReplaceAll(escaped, `'`, `\'`),
	}
}

// In reports whether text holds a known secret.
func (s *Set) In(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.values, func(v string) bool { return strings.Contains(text, v) })
}

// Redact replaces the secrets in text, known or evident.
func (s *Set) Redact(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.values {
		text = strings.ReplaceAll(text, v, "***")
	}
	return redactShapes(text)
}

// Package secret keeps passwords and tokens out of prompts, results and patches.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// Mask is shown in place of a secret.
const Mask = "***"

const (
	// A shorter value of a variable is too likely to be a setting like "true".
	shortestVariable = 8
	// maxSecrets bounds what a page can have darn remember.
	maxSecrets = 10_000
)

// Sensitive reports whether a name or label suggests that its value is a secret.
func Sensitive(name string) bool { return lexicon.SecretVariable.MatchString(name) }

// StandsFor reports whether masked is text, or could be what Redact has made of it.
func StandsFor(masked, text string) bool {
	if !strings.Contains(masked, Mask) {
		return masked == text
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(masked), regexp.QuoteMeta(Mask), ".+")
	fits, _ := regexp.MatchString("^(?s:"+pattern+")$", text) // what is not UTF-8 stands for nothing
	return fits
}

// Set holds the values that must not be shown. It is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	values []*value // the longest first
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
func (s *Set) AddUnlessPlain(text string) {
	if len(text) >= shortestVariable {
		s.Add(text)
	}
}

// Add notes a secret, unless it has under four characters.
func (s *Set) Add(text string) {
	if len(text) >= shortest {
		s.AddPassword("", text)
	}
}

// AddPassword notes one of any length. It takes the place of earlier, which its field held a keystroke before.
func (s *Set) AddPassword(earlier, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := s.index(earlier); at >= 0 && strings.HasPrefix(text, earlier) {
		if s.values[at].added--; s.values[at].added == 0 {
			s.values = slices.Delete(s.values, at, at+1)
		}
	}
	if at := s.index(text); at >= 0 {
		s.values[at].added++
	} else if strings.TrimSpace(text) != "" && len(s.values) < maxSecrets {
		at, _ := slices.BinarySearchFunc(s.values, len(text), func(v *value, n int) int { return n - len(v.text) })
		s.values = slices.Insert(s.values, at, newValue(text))
	}
}

// All returns the secrets.
func (s *Set) All() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.values {
		texts = append(texts, v.text)
	}
	return texts
}

func (s *Set) index(text string) int {
	return slices.IndexFunc(s.values, func(v *value) bool { return v.text == text })
}

// In reports whether text holds a known secret.
func (s *Set) In(text string) bool { return s.Added("", text) }

// Added reports whether after holds a known secret that before does not.
func (s *Set) Added(before, after string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.values, func(v *value) bool { return v.in(after) && !v.in(before) })
}

// Redact replaces the secrets in text, known or evident.
func (s *Set) Redact(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.values {
		text = v.mask(text)
	}
	for _, v := range s.values {
		text = v.maskCut(text)
	}
	return redactShapes(text)
}

package project

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

// Log tells of a command's progress, without its secrets.
type Log struct {
	Secrets  *secret.Set
	progress func(line string)
}

// NewLog returns one that knows the secrets in an environment, and a model's key. progress may be nil.
func NewLog(env []string, modelKey string, progress func(line string)) Log {
	secrets := secret.FromEnv(env)
	secrets.Add(modelKey)
	return Log{secrets, progress}
}

// Say tells a line. It may be called concurrently.
func (l Log) Say(format string, args ...any) {
	if l.progress != nil {
		l.progress(l.Secrets.Redact(fmt.Sprintf(format, args...)))
	}
}

// SayError tells an error after some words, and then the log that it may hold.
func (l Log) SayError(lead string, err error) {
	lines := strings.Split(l.Secrets.Redact(err.Error()), "\n")
	l.Say("%s %s", lead, lines[0])
	for _, line := range lines[1:] {
		l.Say("  %s", line)
	}
}

// Failure returns the error that a command ends with: that it was interrupted, or else err without its secrets.
func (l Log) Failure(ctx context.Context, err error) error {
	if ctx.Err() != nil || err == nil {
		return ctx.Err()
	}
	return errors.New(l.Secrets.Redact(err.Error()))
}

// Count returns a number with its noun, as in "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

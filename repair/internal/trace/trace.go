package trace

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// Trace is one run of one test.
type Trace struct {
	// File is relative to the suite's test folder. Titles holds the test's groups and then its own.
	File   string
	Titles []string
	// Error is empty if the test passed.
	Error string
	// TestID is the attribute that the suite reads test ids from, if the trace tells.
	TestID string
	Steps  []*Step
	Events []Event
	Bodies []Body
	// Credentials holds the values of its cookies, and of its headers that carry a key.
	Credentials map[string]bool
	// Stripped is set for one that Strip has written. What its steps type only stands for the real texts.
	Stripped bool

	keyed  []Step // what was typed with no locator
	size   uint64 // of its logs
	frames map[string][]*snapshot
	sheets map[string]*zip.File // by address
}

// IsOf reports whether the trace is of the test in a file that has these groups and then this title.
func (t *Trace) IsOf(file string, titles []string) bool {
	if t.Stripped {
		titles = []string{titleDigest(titles)}
	}
	return strings.HasSuffix("/"+file, "/"+t.File) && slices.Equal(titles, t.Titles)
}

// titleDigest is what a stripped trace has in place of its titles, which a test may build from a secret.
func titleDigest(titles []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(titles, " › "))))
}

// Deployment returns the first address that the test opened, or "".
func (t *Trace) Deployment() string {
	if at := slices.IndexFunc(t.Events, func(e Event) bool { return e.Kind == page.Navigation }); at >= 0 {
		return t.Events[at].URL
	}
	return ""
}

// Step is one use of a locator.
type Step struct {
	Time   float64
	Action string // named as in runner.Step
	Chain  locator.Chain
	// Site is where the test makes it. Its file has the path that it had in that run.
	Site                  locator.Site
	Strict, Negated, Acts bool
	Typed, Chosen         string
	Expected              []string
	Failed                bool

	call, selector string
	// snapshots holds those of each phase, by frame.
	snapshots map[string]map[string]*snapshot
}

// Event is something that the page did.
type Event struct {
	page.Event
	Time float64
}

package runner

import (
	"sync"

	"github.com/darn-ci/darn/repair/internal/deploy"
)

// logEntry is what a framework's reporter sends over the bridge. One kind of field is set.
type logEntry struct {
	Tests  []Test  `json:"tests"`
	ID     string  `json:"id"`
	Result *Result `json:"result"`
	Error  string  `json:"error"`
	// Opened is an address that a test asks for, where no proxy sees that.
	Opened string `json:"opened"`
	End    bool   `json:"end"`
	// App is how the suite's config starts it.
	App *deploy.App `json:"app"`
	// Password is what a page has told of a password field.
	Password string `json:"password"`
	// Begin names the test that runs from now on, and Scope the tests that share what runs; see Step.Scope.
	Begin string `json:"begin"`
	Scope string `json:"scope"`
}

// runLog collects the entries of one run.
type runLog struct {
	finished func(id string, result Result)
	tidy     func(string) string

	mu      sync.Mutex
	tests   []Test
	results map[string]Result
	errors  []string
	ended   bool
	app     deploy.App
}

func (l *runLog) add(e logEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tests = append(l.tests, e.Tests...)
	l.ended = l.ended || e.End
	if e.App != nil {
		l.app = *e.App
	}
	if e.Error != "" {
		l.errors = append(l.errors, l.tidy(e.Error))
	}
	if e.Result == nil {
		return
	}
	// A file can ask for retries of its own. A pass after a failure is no pass.
	if earlier, ok := l.results[e.ID]; ok && (!earlier.Passed || e.Result.Passed) {
		return
	}
	e.Result.Error = l.tidy(e.Result.Error)
	*e.Result = e.Result.classified()
	l.results[e.ID] = *e.Result
	if l.finished != nil {
		l.finished(e.ID, *e.Result)
	}
}

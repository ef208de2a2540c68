package observe

import (
	"context"
	"slices"
	"sync"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Mentions finds the names in a check's locator in the sources of its page.
type Mentions struct {
	// Former holds, by test, further names to find: those that its checks had before a patch.
	Former map[string][]string

	mu sync.Mutex
	// The sources are those that a test last had on a page. They are large, and seldom change while it stays there.
	test, url string
	sources   page.Sources
}

// find returns nil if the sources cannot be read.
func (m *Mentions) find(ctx context.Context, step *runner.Step, p *live.Page) map[string][]mention.Mention {
	m.mu.Lock()
	sources, known := m.sources, m.test == step.Test && m.url == p.Screen.URL
	m.mu.Unlock()
	if !known || step.Kind == runner.Absence {
		var err error
		if sources, err = p.Sources(ctx); err != nil {
			return nil
		}
		m.mu.Lock()
		m.test, m.url, m.sources = step.Test, p.Screen.URL, sources
		m.mu.Unlock()
	}
	all := map[string][]mention.Mention{}
	for _, token := range slices.Concat(step.Chain.Tokens(), step.Denied(), m.Former[step.Test]) {
		all[token] = mention.Of(sources, token)
	}
	return all
}

// CheckedNames returns the classes, ids and the like by which the checks of a trace find their elements.
func (t Trace) CheckedNames() (names []string) {
	for _, u := range t.Uses {
		if u.Kind != runner.Act {
			names = append(names, u.Chain.AllNames()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

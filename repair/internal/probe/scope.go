package probe

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// A setup that several tests share runs once, as a part of the first of them. What it needs, and what stops it, holds for all.

// noteShared keeps what a test's trail holds after a step of a shared setup.
func (p *Probe) noteShared(step *runner.Step, t *trail) {
	if step.Scope == "" {
		return
	}
	t.with(func() {
		p.setups.Store(step.Scope, &trail{needs: slices.Clone(t.needs), findings: slices.Clone(t.findings), asked: t.asked, again: t.again})
	})
}

// inherit adds to a test's trail what the setups that it shares have met.
func (p *Probe) inherit(test runner.Test, t *trail) {
	p.setups.Range(func(scope, kept any) bool {
		if setup := kept.(*trail); scope == "." || strings.HasPrefix(test.File+"/", scope.(string)+"/") {
			for _, fix := range setup.needs {
				t.need(fix)
			}
			for _, f := range setup.findings {
				if !slices.Contains(t.findings, f) {
					t.findings = append(t.findings, new(*f))
				}
			}
			t.asked, t.again = max(t.asked, setup.asked), t.again || setup.again
		}
		return true
	})
}

package repair

import (
	"context"
	"sync"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// stepsPerLine is how many steps of one test pass between two lines of progress.
const stepsPerLine = 50

// progress is an observer that tells how far a long test has come.
type progress struct {
	runner.Observer
	job *job

	mu    sync.Mutex
	steps map[string]int // by test
}

func (p *progress) Step(ctx context.Context, step *runner.Step, live runner.Live) {
	p.mu.Lock()
	p.steps[step.Test]++
	n := p.steps[step.Test]
	p.mu.Unlock()
	if n%stepsPerLine == 0 {
		p.job.Say("  at step %d of %s", n, p.job.session.Tests[step.Test].Title)
	}
	p.Observer.Step(ctx, step, live)
}

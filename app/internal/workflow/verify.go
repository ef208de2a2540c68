package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/repair"
)

// Verify judges the branch's changes to the suite in o.Dir, and writes the job summary. It writes nothing to the
// repository.
func (s *Step) Verify(ctx context.Context, o repair.Options) (*repair.Result, error) {
	folder, err := s.folder(o.Dir)
	if err != nil {
		return nil, err
	}
	if s.base == "" {
		return nil, Skipped("the commit has no base to be compared with")
	}
	files, err := s.target.TestChanges(ctx, s.base, folder)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, Skipped("the branch changes no test in this suite")
	}
	suite := s.target.Settings.Suite(folder)
	var notices []string
	if !repair.IsMobile(os.DirFS(o.Dir)) {
		notices, err = s.avoidProduction(ctx, &o, suite.Preview)
	}
	if problems := message.ProblemsIn(err); problems != nil {
		return nil, errors.Join(errors.New(problems[0].Plain()),
			s.write("GITHUB_STEP_SUMMARY", problems.NotVerified(s.target.Subject)))
	} else if err != nil {
		return nil, err
	}
	o.Command, o.Origins = cmp.Or(o.Command, suite.Command), slices.Concat(o.Origins, suite.Origins)
	deliver.Launch(&o, suite)
	o.Env = s.testEnv(o.Env)

	allowed := s.target.Settings.Budget.HealTime()
	result, err := s.withBase(ctx, o, folder, func(ctx context.Context, o repair.Options) (*repair.Result, error) {
		return repair.Verify(ctx, o, files)
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fmt.Errorf("darn was stopped after %.0f minutes; raise the budget in its settings", allowed.Minutes())
	} else if err != nil {
		return nil, err
	}
	result.Notices = append(notices, result.Notices...)
	report := message.Report{Subject: s.target.Subject, Suite: folder, Result: result}
	return result, s.write("GITHUB_STEP_SUMMARY", report.Verification())
}

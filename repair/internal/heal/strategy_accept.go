package heal

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// acceptDialog has the test accept a confirm() of the browser, which Playwright cancels by itself.
func acceptDialog(_ context.Context, s *pausedStep, _ *Failure) bool {
	now := s.trace()
	last, ok := now.Last()
	declined := func(e page.Event) bool { return e.Kind == page.Declined }
	at := slices.IndexFunc(now.Lately(), declined)
	if !ok || at < 0 || slices.ContainsFunc(s.Base.Events, declined) {
		return false
	}
	text := now.Lately()[at].Text
	if answer, warns := explore.Question(text, actionIntent(last)); answer {
		why := fmt.Sprintf("%s now has the browser ask %q, so a step is added that accepts", actionName(last),
			reason.Clip(text))
		addAround(s, last, before, why, doubtAnswer(s.Break, warns), locator.Action{Method: locator.AcceptDialog})
	}
	return false
}

package heal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/pick"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// conversation is the conversation about one broken link or step, shared by the tests that use it.
type conversation struct {
	mu sync.Mutex
	pick.Conversation
	said   []string // what came of it, for a person
	proved bool     // a test has passed with the last attempt
}

func (s *Session) conversationAbout(l locator.Link) *conversation {
	id := l.String()
	if definition, err := s.Code.Define(l); err == nil {
		id += definition.Site.String()
	}
	t, _ := s.memory.conversations.add(id, new(conversation))
	return t
}

// askModel has a small model pick the element that matching and search could not. It reports whether the step is
// worth another attempt.
func askModel(ctx context.Context, s *pausedStep, f *Failure) bool {
	c := f.conversation
	if c == nil || !s.ModelPicks || !s.mode.Ask || s.disturbed {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if fix, _ := s.fixSet.first(func(fix *Fix, _ form) bool { return fix.conversation == c }); fix != nil {
		// Another test has just asked.
		if !slices.Contains(s.testRun.needed(), fix) && slices.Contains(s.fixes(), fix) {
			s.testRun.rerun()
		}
		return false
	}
	for c.Open() {
		answer, err := c.Ask(ctx, s.Model, questionAbout(s, f))
		switch {
		case err != nil && s.Model.Up() && !errors.Is(err, pick.ErrExhausted):
			c.said = append(c.said, err.Error())
		case err != nil:
			return false
		case answer.Kind != pick.Pick:
			c.said = append(c.said, fmt.Sprintf("the model answers %q: %s", answer.Kind, answer.Reason))
		default:
			refusal := enterPick(ctx, s, f, answer)
			if refusal == "" {
				return !s.testRun.rerunning()
			}
			c.said = append(c.said, "the model's answer was refused: "+refusal)
			c.Failed(refusal)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return false
}

func questionAbout(s *pausedStep, f *Failure) pick.Question {
	test, untyped, q := s.Test, s.Untyped(s.trace().Typed, s.Test), f.lost.q
	if !slices.Contains(s.Base.Typed, s.Step.Typed) {
		untyped.Add(s.Step.Typed)
	}
	question := pick.Question{
		TestID: test.ID, Test: untyped.Redact(s.Code.TestSource(test.File, test.Line)), Step: untyped.Redact(s.call()),
		Error: untyped.Redact(f.String() + "\n" + s.Errors[test.ID]), Diff: s.Diff.Text(), Hint: s.Hint,
		Screenshot: func(ctx context.Context) ([]byte, error) { return s.Baseline.Pictures.Take(ctx, s.page, -1) },
	}
	if len(q.was) > 0 {
		question.Target, question.Old = new(present(s.Old, q.was)), surroundings(s.Old, q.was[0])
	}
	for _, c := range f.lost.ranking.Candidates {
		members := []int{c.Index}
		if q.list {
			members = nodes(c)
		}
		question.Screen = append(question.Screen, present(s.Screen, members))
	}
	return question
}

// enterPick enters the element that the model takes for the target. It returns why it will not, or "".
func enterPick(ctx context.Context, s *pausedStep, f *Failure, answer pick.Answer) (refusal string) {
	q, r := f.lost.q, f.lost.ranking
	at := r.Candidates[answer.Element].Index
	name := explore.Name(s.Screen.Subject(at))
	if s.Step.Kind == runner.Act && explore.Harmful(name, s.intent()) && len(q.was) == 0 {
		return s.Screen.Describe(at) + " looks destructive, and nothing shows that the test was heading there"
	}
	p, failure := propose(ctx, s, q, r, answer.Element, ByModel)
	if p == nil {
		return failure.String()
	}
	p.fix.conversation = f.conversation
	p.fix.Reason = fmt.Sprintf("the model took %s for %s: %q", s.Screen.Describe(at), s.describeOld(q), answer.Reason)
	if s.Step.Kind != runner.Act {
		p.fix.Doubt = reason.New(reason.ModelPicksChecked)
	}
	if len(q.was) == 0 && q.rivals == nil &&
		match.Overlap(strings.Join(locator.Chain{q.link()}.Tokens(), " "), name) == 0 {
		p.fix.Doubt = cmp.Or(p.fix.Doubt, reason.New(reason.ModelPicksUnrelated))
	}
	s.enter(p)
	return ""
}

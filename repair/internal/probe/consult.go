package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// talk is the conversation about one broken link, shared by the tests that use it.
type talk struct {
	mu sync.Mutex
	llm.Conversation
	said   []string // what came of it, for a person
	proved bool     // a test has passed with the last pick
}

func (s *Session) talkAbout(l locator.Link) *talk {
	id := l.String()
	if definition, err := s.Project.Define(l); err == nil {
		id += definition.Site.String()
	}
	t, _ := s.talks.LoadOrStore(id, new(talk))
	return t.(*talk)
}

// consult asks the model to choose among the candidates, where the run and the finding allow it.
func (s *stop) consult(ctx context.Context, q search, r match.Ranking, finding *Finding) (*proposal, *Finding) {
	t := finding.talk
	if t == nil || s.Model == nil || !s.mode.Ask || (!s.lingered && q.rivals == nil) {
		return nil, finding
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if fix, _ := s.book.touching(s.Project, q.link()); fix != nil {
		return &proposal{fix, q.link()}, nil // another test has just asked
	}
	test := s.Tests[s.step.Test]
	question := llm.Question{
		Test: s.Project.TestSource(test.File, test.Line), Hint: s.Hint,
		Step: fmt.Sprintf("%s on %s", s.step.Action, s.where()), Error: s.Errors[test.ID], PickOnly: true,
	}
	if len(q.was) > 0 {
		question.Target = new(present(s.old, q.was))
	}
	for _, c := range r.Candidates {
		members := []int{c.Index}
		if q.list {
			members = nodes(c)
		}
		question.Screen = append(question.Screen, present(s.screen, members))
	}
	for t.Open() {
		answer, err := t.Ask(ctx, s.Model, question)
		if err != nil {
			if s.Model.Down() == nil && !errors.Is(err, llm.ErrExhausted) {
				t.said = append(t.said, err.Error())
			}
			break
		}
		if answer.Kind != llm.Pick {
			t.said = append(t.said, "the model chose no candidate: "+answer.Reason)
			break
		}
		p, refusal := s.propose(ctx, q, r, answer.Element, ByModel)
		if p == nil {
			t.said = append(t.said, "the model's pick was refused: "+refusal.Reason)
			t.Failed(refusal.Reason)
			continue
		}
		p.fix.talk = t
		p.fix.Reason = fmt.Sprintf("the model took %s for %s: %q", s.screen.Describe(r.Candidates[answer.Element].Index), s.describeOld(q), answer.Reason)
		if p.fix.Tentative = "a model chose the element"; s.step.Kind != runner.Act {
			p.fix.Doubt = "a model chose an element that the test checks, and no rerun can confirm that"
		}
		s.enter(p)
		return p, nil
	}
	return nil, finding
}

// present describes an element, or the first of a list, to the model. Field values are never part of it.
func present(screen *page.Screen, elements []int) llm.Item {
	e := screen.Elements[elements[0]]
	role, name, _ := strings.Cut(screen.Describe(elements[0]), " ")
	var facts []string
	if len(elements) > 1 {
		facts = append(facts, fmt.Sprintf("first of %d", len(elements)))
	}
	for _, fact := range [][2]string{
		{"testid", e.TestID}, {"id", e.ID}, {"name", e.Name}, {"type", e.Type}, {"class", e.Class}, {"href", strings.Split(e.Href, "?")[0]},
		{"in", e.Section}, {"row", e.Row}, {"near", e.NeighborText},
	} {
		if value := []rune(fact[1]); len(value) > 0 {
			facts = append(facts, fmt.Sprintf("%s=%q", fact[0], string(value[:min(len(value), 40)])))
		}
	}
	return llm.Item{Role: role, Name: strings.Trim(name, `"`), Facts: append(facts, fmt.Sprintf("at %d,%d", e.X, e.Y))}
}

package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// talk is the conversation about one broken link or step, shared by the tests that use it.
type talk struct {
	mu sync.Mutex
	llm.Conversation
	said    []string // what came of it, for a person
	verdict Cause    // what the model took the failure for, if it said
	proved  bool     // a test has passed with the last attempt
}

func (s *Session) talkAbout(l locator.Link) *talk {
	id := l.String()
	if definition, err := s.Project.Define(l); err == nil {
		id += definition.Site.String()
	}
	t, _ := s.talks.LoadOrStore(id, new(talk))
	return t.(*talk)
}

// errand is one attempt of the model's, from the step that fails.
type errand struct {
	*stop
	talk    *talk
	finding *Finding
	root    *page.Screen
	lost    *loss // nil if the step's element is there
	// steps is set if the model may act on the page, and allowed then judges its first move, if set.
	steps   bool
	allowed func(explore.Move) bool

	viewed []int
	fresh  []int
	taken  []errandStep
	strays bool // a step was taken that is not kept
}

// consult lets the model decide what matching and search could not. It reports whether the step is worth another attempt.
func (s *stop) consult(ctx context.Context, f *Finding) bool {
	lead, mayLook := s.leadFor(ctx, f)
	_, wanted := s.wanted(ctx, f)
	hindered := len(wanted) > 0 || slices.ContainsFunc(s.strangers(ctx), func(layer int) bool {
		last, acted := s.trail.past().last()
		asked := acted && last.screen != nil && explore.Find(last.screen, s.screen.Elements[layer]) < 0
		return (asked || f.covered) && !explore.Troubled(s.screen, layer)
	})
	steps := s.mayChangeSteps() && (hindered || (mayLook && s.step.Kind == runner.Act))
	if f.talk == nil && steps {
		f.talk = s.talkAbout(s.step.Chain[len(s.step.Chain)-1])
	}
	if f.talk == nil || s.Model == nil || !s.mode.Ask || s.disturbed {
		return false
	}
	f.talk.mu.Lock()
	defer f.talk.mu.Unlock()
	if fix, _ := s.book.first(func(fix *Fix, _ form) bool { return fix.talk == f.talk }); fix != nil {
		// Another test has just asked.
		if !slices.Contains(s.trail.past().needs, fix) && slices.Contains(s.fixes(), fix) {
			s.trail.rerun()
		}
		return false
	}
	e := &errand{stop: s, talk: f.talk, finding: f, root: s.screen, lost: f.lost, steps: steps}
	if !hindered {
		e.allowed = lead.Allowed
	}
	return e.run(ctx)
}

func (e *errand) run(ctx context.Context) bool {
	for e.talk.Open() {
		move, err := e.talk.Ask(ctx, e.Model, e.question())
		if err != nil {
			if e.Model.Down() == nil && !errors.Is(err, llm.ErrExhausted) {
				e.talk.said = append(e.talk.said, err.Error())
			}
			break
		}
		if move.Kind == llm.Click && e.meansPick(move) {
			move.Kind = llm.Pick
		}
		var refusal string
		switch move.Kind {
		case llm.Bug, llm.Gone:
			e.talk.verdict = map[llm.Kind]Cause{llm.Bug: Broken, llm.Gone: Gone}[move.Kind]
			e.talk.said = append(e.talk.said, fmt.Sprintf("the model answers %q: %s", move.Kind, move.Reason))
			return false
		case llm.Pick:
			refusal = e.pick(ctx, move)
		case llm.Drop:
			refusal = e.dropStep(move)
		default:
			if !e.take(ctx, move) {
				continue
			}
			refusal = e.keep(ctx, move.Reason, nil)
		}
		if refusal == "" {
			return !e.trail.rerunning() || len(e.taken) > 0 && !e.strays
		}
		e.talk.said = append(e.talk.said, "the model's answer was refused: "+refusal)
		if e.talk.Failed(refusal); e.disturbed {
			break // its next attempt starts from a new run
		}
	}
	return false
}

// meansPick reports whether a click is on a candidate that opens nothing, where the test's own step is a click.
func (e *errand) meansPick(move llm.Move) bool {
	at := e.viewed[move.Element]
	return e.lost != nil && e.step.Action == "click" && explore.Opens(e.screen, at) == 0 && !e.screen.Within(at, explore.Layers(e.screen)...) &&
		slices.ContainsFunc(e.lost.ranking.Candidates, func(c match.Candidate) bool { return c.Index == at && c.Probability >= plausibly })
}

func (e *errand) question() llm.Question {
	test, untyped := e.Tests[e.step.Test], e.untyped()
	q := llm.Question{
		Test: untyped.Redact(e.Project.TestSource(test.File, test.Line)), Step: untyped.Redact(e.call()),
		Error: untyped.Redact(e.finding.Reason + "\n" + e.Errors[test.ID]),
		Diff:  e.Diff.Text(), Hint: e.Hint, PickOnly: !e.steps, Screenshot: e.screenshot,
	}
	var ranking match.Ranking
	if e.lost != nil {
		ranking = e.lost.ranking
		if was := e.lost.q.was; len(was) > 0 {
			q.Target, q.Old = new(present(e.old, was)), surroundings(e.old, was[0])
		}
	}
	e.viewed = e.view(ranking, e.fresh, e.steps && (e.lost == nil || !e.lost.q.list))
	for n, i := range e.viewed {
		members := []int{i}
		if e.lost != nil && e.lost.q.list {
			members = nodes(ranking.Candidates[n])
		}
		q.Screen = append(q.Screen, present(e.screen, members))
		if e.screen.Nodes[i].Empty && e.steps {
			for _, d := range explore.Fitting(e.screen.Elements[i], e.data()) {
				q.Data = append(q.Data, llm.Datum(d))
			}
			if found := e.usedFor(i); len(found) > 0 {
				q.Data = append(q.Data, llm.Datum{Name: explore.Name(e.screen.Elements[i]), Value: found[0].Text})
			}
		}
	}
	return q
}

// pick enters the element that the model takes for the target. It returns why it will not, or "".
func (e *errand) pick(ctx context.Context, move llm.Move) (refusal string) {
	if e.lost == nil {
		return "the step's own element is there already; something else is in its way"
	}
	q, r, at := e.lost.q, e.lost.ranking, e.viewed[move.Element]
	choice := slices.IndexFunc(r.Candidates, func(c match.Candidate) bool { return slices.Contains(nodes(c), at) })
	switch {
	case choice < 0 && (len(q.was) > 0 || q.rivals != nil):
		return e.screen.Describe(at) + " is another control than the one that the test means"
	case e.step.Kind == runner.Act && explore.Harmful(explore.Name(e.screen.Subject(at)), e.intent()) && len(q.was) == 0:
		return e.screen.Describe(at) + " looks destructive, and nothing shows that the test was heading there"
	case choice < 0:
		choice, r.Candidates = len(r.Candidates), append(slices.Clone(r.Candidates), match.Candidate{Index: at})
	}
	p, finding := e.propose(ctx, q, r, choice, ByModel)
	if p == nil {
		return finding.Reason
	}
	p.fix.talk = e.talk
	p.fix.Reason = fmt.Sprintf("the model took %s for %s: %q", e.screen.Describe(at), e.describeOld(q), move.Reason)
	if p.fix.Tentative = "a model chose the element"; e.step.Kind != runner.Act {
		p.fix.Doubt = "a model chose an element that the test checks, and no rerun can confirm that"
	}
	if len(q.was) == 0 && q.rivals == nil && match.Overlap(strings.Join(locator.Chain{q.link()}.Tokens(), " "), explore.Name(e.screen.Subject(at))) == 0 {
		p.fix.Doubt = cmp.Or(p.fix.Doubt, "a model chose an element that shares no word with the locator, and there is no baseline to compare it with")
	}
	if len(e.taken) > 0 && explore.Find(e.root, e.screen.Elements[at]) < 0 {
		return e.keep(ctx, move.Reason, p)
	}
	if e.enter(p); e.disturbed {
		e.trail.rerun()
	}
	return ""
}

// dropStep enters the model's view that the step is no longer needed. It returns why it will not, or "".
func (e *errand) dropStep(move llm.Move) (refusal string) {
	fix := &Fix{
		By: ByModel, talk: e.talk, Reason: fmt.Sprintf("the model holds that the step is no longer needed: %q", move.Reason),
		Doubt: "a test passes more easily without a step, so no rerun can confirm a model's drop",
	}
	if e.droppable(e.finding) {
		e.drop(fix, e.intent())
	}
	if !slices.Contains(e.trail.past().needs, fix) {
		return "this step cannot be dropped"
	}
	return ""
}

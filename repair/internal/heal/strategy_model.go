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
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/match"
)

// conversation is the conversation about one broken link or step, shared by the tests that use it.
type conversation struct {
	mu sync.Mutex
	llm.Conversation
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

// exchange is one attempt of the model's, from the step that fails.
type exchange struct {
	*pausedStep
	conversation *conversation
	failure      *Failure
	root         *page.Screen
	lost         *missing // nil if the step's element is there
	// steps is set if the model may act on the page, and allowed then judges its first move, if set.
	steps   bool
	allowed func(explore.Move) bool

	viewed         []int
	fresh          []int
	taken          []modelStep
	hasUnkeptSteps bool // a step was taken that is not kept
}

// askModel lets the model decide what matching and search could not. It reports whether the step is worth another
// attempt.
func askModel(ctx context.Context, s *pausedStep, f *Failure) bool {
	lead, mayLook := searchLead(ctx, s, f)
	_, wanted := wantedFields(ctx, s, f)
	hindered := len(wanted) > 0 || slices.ContainsFunc(foreignLayers(ctx, s), func(layer int) bool {
		last, acted := s.trace().Last()
		asked := acted && last.Screen != nil && explore.Find(last.Screen, s.Screen.Elements[layer]) < 0
		return (asked || f.covered) && !explore.Troubled(s.Screen, layer)
	})
	steps := s.mayChangeSteps() && (hindered || (mayLook && s.Step.Kind == runner.Act))
	if f.conversation == nil && steps {
		f.conversation = s.conversationAbout(s.Step.Chain[len(s.Step.Chain)-1])
	}
	if f.conversation == nil || s.Model == nil || !s.mode.Ask || s.disturbed {
		return false
	}
	f.conversation.mu.Lock()
	defer f.conversation.mu.Unlock()
	if fix, _ := s.fixSet.first(func(fix *Fix, _ form) bool { return fix.conversation == f.conversation }); fix != nil {
		// Another test has just asked.
		if !slices.Contains(s.testRun.needed(), fix) && slices.Contains(s.fixes(), fix) {
			s.testRun.rerun()
		}
		return false
	}
	e := &exchange{pausedStep: s, conversation: f.conversation, failure: f, root: s.Screen, lost: f.lost, steps: steps}
	if !hindered {
		e.allowed = lead.Allowed
	}
	return e.converse(ctx)
}

func (e *exchange) converse(ctx context.Context) bool {
	for e.conversation.Open() {
		move, err := e.conversation.Ask(ctx, e.Model, e.question())
		if err != nil {
			if e.Model.Down() == nil && !errors.Is(err, llm.ErrExhausted) {
				e.conversation.said = append(e.conversation.said, err.Error())
			}
			break
		}
		if move.Kind == llm.Click && e.meansPick(move) {
			move.Kind = llm.Pick
		}
		var refusal string
		switch move.Kind {
		case llm.Bug, llm.Gone:
			e.conversation.said = append(e.conversation.said, fmt.Sprintf("the model answers %q: %s", move.Kind, move.Reason))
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
			return !e.testRun.rerunning() || len(e.taken) > 0 && !e.hasUnkeptSteps
		}
		e.conversation.said = append(e.conversation.said, "the model's answer was refused: "+refusal)
		if e.conversation.Failed(refusal); e.disturbed {
			break // its next attempt starts from a new run
		}
	}
	return false
}

// meansPick reports whether a click is on a candidate that opens nothing, where the test's own step is a click.
func (e *exchange) meansPick(move llm.Move) bool {
	at := e.viewed[move.Element]
	return e.lost != nil && e.Step.Action == "click" && explore.Opens(e.Screen, at) == 0 &&
		!e.Screen.Within(at, explore.Layers(e.Screen)...) &&
		slices.ContainsFunc(e.lost.ranking.Candidates, func(c match.Candidate) bool {
			return c.Index == at && c.Probability >= plausibly
		})
}

func (e *exchange) question() llm.Question {
	test, untyped := e.Test, e.untyped()
	q := llm.Question{
		Test: untyped.Redact(e.Code.TestSource(test.File, test.Line)), Step: untyped.Redact(e.call()),
		Error: untyped.Redact(e.failure.String() + "\n" + e.Errors[test.ID]),
		Diff:  e.Diff.Text(), Hint: e.Hint, PickOnly: !e.steps,
		Screenshot: func(ctx context.Context) ([]byte, error) { return e.Baseline.Pictures.Take(ctx, e.page, -1) },
	}
	var ranking match.Ranking
	if e.lost != nil {
		ranking = e.lost.ranking
		if was := e.lost.q.was; len(was) > 0 {
			q.Target, q.Old = new(present(e.Old, was)), surroundings(e.Old, was[0])
		}
	}
	e.viewed = elementsForModel(e.Break, ranking, e.fresh, e.steps && (e.lost == nil || !e.lost.q.list))
	for n, i := range e.viewed {
		members := []int{i}
		if e.lost != nil && e.lost.q.list {
			members = nodes(ranking.Candidates[n])
		}
		q.Screen = append(q.Screen, present(e.Screen, members))
		if e.Screen.Nodes[i].Empty && e.steps {
			for _, d := range explore.Fitting(e.Screen.Elements[i], e.data()) {
				q.Data = append(q.Data, llm.Datum(d))
			}
			if found := usedFor(e.pausedStep, i); len(found) > 0 {
				q.Data = append(q.Data, llm.Datum{Name: explore.Name(e.Screen.Elements[i]), Value: found[0].Text})
			}
		}
	}
	return q
}

// pick enters the element that the model takes for the target. It returns why it will not, or "".
func (e *exchange) pick(ctx context.Context, move llm.Move) (refusal string) {
	if e.lost == nil {
		return "the step's own element is there already; something else is in its way"
	}
	q, r, at := e.lost.q, e.lost.ranking, e.viewed[move.Element]
	choice := slices.IndexFunc(r.Candidates, func(c match.Candidate) bool { return slices.Contains(nodes(c), at) })
	switch {
	case choice < 0 && (len(q.was) > 0 || q.rivals != nil):
		return e.Screen.Describe(at) + " is another control than the one that the test means"
	case e.Step.Kind == runner.Act && explore.Harmful(explore.Name(e.Screen.Subject(at)), e.intent()) && len(q.was) == 0:
		return e.Screen.Describe(at) + " looks destructive, and nothing shows that the test was heading there"
	case choice < 0:
		choice, r.Candidates = len(r.Candidates), append(slices.Clone(r.Candidates), match.Candidate{Index: at})
	}
	p, failure := propose(ctx, e.pausedStep, q, r, choice, ByModel)
	if p == nil {
		return failure.String()
	}
	p.fix.conversation = e.conversation
	p.fix.Reason = fmt.Sprintf("the model took %s for %s: %q", e.Screen.Describe(at), e.describeOld(q), move.Reason)
	if e.Step.Kind != runner.Act {
		p.fix.Doubt = reason.New(reason.ModelPicksChecked)
	}
	if len(q.was) == 0 && q.rivals == nil &&
		match.Overlap(strings.Join(locator.Chain{q.link()}.Tokens(), " "), explore.Name(e.Screen.Subject(at))) == 0 {
		p.fix.Doubt = cmp.Or(p.fix.Doubt, reason.New(reason.ModelPicksUnrelated))
	}
	if len(e.taken) > 0 && explore.Find(e.root, e.Screen.Elements[at]) < 0 {
		return e.keep(ctx, move.Reason, p)
	}
	if e.enter(p); e.disturbed {
		e.testRun.rerun()
	}
	return ""
}

// dropStep enters the model's view that the step is no longer needed. It returns why it will not, or "".
func (e *exchange) dropStep(move llm.Move) (refusal string) {
	fix := &Fix{
		By: ByModel, conversation: e.conversation,
		Reason: fmt.Sprintf("the model holds that the step is no longer needed: %q", move.Reason),
	}
	if droppable(e.Break, e.failure) {
		enterDrop(e.pausedStep, fix, e.intent())
	}
	if !slices.Contains(e.testRun.needed(), fix) {
		return "this step cannot be dropped"
	}
	return ""
}

// untyped returns the texts that the test is to type, and has not typed yet here or on the base deployment. Until
// their fields have been seen, any of them may be a password.
func (e *exchange) untyped() *secret.Set {
	texts, seen := new(secret.Set), slices.Concat(e.trace().Typed, e.Base.Typed)
	for _, text := range append(e.Code.TypedIn(e.Test.File, e.Test.Line), e.Step.Typed) {
		if !slices.Contains(seen, text) {
			texts.Add(text)
		}
	}
	return texts
}

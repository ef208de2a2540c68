package probe

import (
	"fmt"
	"slices"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// Account is what a run showed about one test.
type Account struct {
	// Needs holds the fixes without which the test would not have come as far.
	Needs []*Fix
	// Acted holds those of them through which the test acted on the page.
	Acted []*Fix
	// Finding is why the test stays red, or nil if it does not.
	Finding *Finding
	// Again is set if a more patient run could show more; Ask, if that takes the model.
	Again, Ask bool
	// Rerun is set if the run says nothing final: the steps have changed since it began.
	Rerun bool
	// Skipped is set if an action was knocked out.
	Skipped bool
}

// Accounts concludes a run, with an account for each of the tests. It withdraws the changes of steps
// and the model's answers that did not help, so that the next run goes without them.
func (p *Probe) Accounts(tests []runner.Test, outcome *runner.Outcome) map[string]Account {
	accounts := map[string]Account{}
	for _, test := range tests {
		a := p.account(test, outcome)
		for _, fix := range a.Needs {
			if !outcome.Results[test.ID].Passed || !p.mode.Heal[test.ID] || p.trails.of(test.ID).stumbled {
				break
			}
			if fix.talk != nil && a.Finding == nil {
				fix.talk.proved = true
			}
			fix.onTrial = false
		}
		accounts[test.ID] = a
	}
	for _, test := range tests {
		if a := accounts[test.ID]; a.Finding != nil && p.mode.Heal[test.ID] && !a.Rerun {
			accounts[test.ID] = p.followUp(test.ID, a, outcome.Results[test.ID])
		}
	}
	return accounts
}

func (p *Probe) account(test runner.Test, outcome *runner.Outcome) Account {
	t := p.trails.of(test.ID)
	p.inherit(test, t)
	now := t.past()
	a := Account{Needs: t.needs, Skipped: t.skipped, Rerun: t.asked > 0}
	for _, fix := range a.Needs {
		if slices.ContainsFunc(now.actions, func(act action) bool { return slices.Contains(act.fixes, fix) }) {
			a.Acted = append(a.Acted, fix)
		}
	}
	result, ran := outcome.Results[test.ID]
	switch unserved := p.unserved(test.ID, now); {
	case !ran:
		a.Finding = p.NotRun(test, outcome)
		return a
	case unserved != nil && (!result.Passed || len(unserved.Evidence) == 0):
		a.Finding = unserved
	case result.Passed:
		if p.mode.Heal[test.ID] && !a.Rerun {
			a.Finding, a.Again = p.compareEffects(test.ID, now), p.passedOver(t)
		}
	default:
		a.Finding, a.Again = firstFinding(t.findings, result), t.again
	}
	if a.Finding != nil && a.Finding.Cause != Environment {
		trouble, _ := p.trouble(test.ID, now)
		a.Finding.Evidence = slices.Concat(a.Finding.Evidence, t.notes, trouble)
	}
	return a
}

// followUp decides what to do about a failed test.
func (p *Probe) followUp(test string, a Account, result runner.Result) Account {
	for _, fix := range a.Needs {
		if fix.talk == nil && !p.book.holds(fix) {
			p.book.remove(fix)
			p.tried(test, fix)
			a.Rerun = true
		}
	}
	if inVain, ok := p.inVain.Load(test); ok {
		a.Finding.Evidence = append(a.Finding.Evidence, inVain.([]string)...)
	}
	// Only a look at the page shows whether a failure that is not a locator's comes from a new dialog or field.
	if actions := p.trails.of(test).past().actions; !a.Rerun && !result.Passed && a.Finding.step == "" && a.Finding.Cause != Environment && len(actions) > 0 {
		earlier, _ := p.reviews.Swap(test, len(actions))
		a.Rerun = earlier != len(actions) && actions[len(actions)-1].step.Typed == ""
	}
	if t := a.Finding.talk; t != nil {
		a.Ask = p.Model != nil && p.Model.Down() == nil && t.Open()
		a.Finding.Evidence = append(a.Finding.Evidence, t.said...)
		if a.Finding.Cause == Undecided && t.verdict != Undecided {
			a.Finding.Cause, a.Finding.Next = t.verdict, "The verdict is the model's, so check it. "+nextBug
		}
		if p.Model == nil && a.Finding.Next == nextByHand {
			a.Finding.Next = "Update the locator by hand, or name a model in DARN_LLM_MODEL to decide."
		}
	}
	for _, fix := range slices.Backward(a.Needs) {
		if t := fix.talk; t != nil && !t.proved {
			for _, other := range a.Needs {
				if other.talk == t {
					p.book.remove(other)
				}
			}
			t.Failed(result.Error + "\n" + a.Finding.Reason)
			t.said = append(t.said, fmt.Sprintf("the model's answer %s was tried: %s", fix.After(), a.Finding.Reason))
			// The answer may be at fault, so the failure says nothing about the app.
			a.Ask, a.Rerun = t.Open() && p.Model.Down() == nil, true
			break
		}
	}
	return a
}

// Overtaken reports, once, that another test has since found a fix for the link that a test has stopped at.
func (s *Session) Overtaken(test string, a Account) bool {
	if a.Finding == nil || a.Finding.lost == nil {
		return false
	}
	fix, _ := s.book.touching(a.Finding.lost.q.link())
	_, told := s.attempts.LoadOrStore(fmt.Sprintf("%s %p", test, fix), true)
	return fix != nil && !told && !slices.Contains(a.Needs, fix)
}

// NotRun explains why a test that was asked for has no result.
func (s *Session) NotRun(test runner.Test, outcome *runner.Outcome) *Finding {
	if len(outcome.Errors) > 0 {
		return &Finding{Cause: Environment, Reason: "the run failed outside the tests: " + headline(outcome.Errors[0]), Next: "Fix the suite's setup, and run again."}
	}
	for _, id := range test.After {
		if result, ran := outcome.Results[id]; ran && !result.Passed {
			return &Finding{
				Cause: Environment, Reason: fmt.Sprintf("it did not run, because %q failed before it", s.Tests[id].Title),
				Evidence: []string{headline(result.Error)}, Next: "Get that test to pass, and run again.",
			}
		}
	}
	return &Finding{Reason: "it did not run: it was skipped or not selected", Next: "Check the suite for test.skip and test.only, and run again."}
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// findStep is the Live of a find. The test itself does what follows, so performing a check means to make the same one
// beforehand, and performing an action means to hand over the element and wait until the test has acted.
type findStep struct {
	*drivenLive
	interceptor *interceptor
	step        *Step
	event       *script.Event
	use         script.Use

	last    answer
	answers chan answer
	given   bool // the test has its answer
	skips   bool
	acted   chan Effect
	done    chan struct{}
}

// answer is what a find is to return.
type answer struct {
	looked   bool          // otherwise it runs as it is written
	chain    locator.Chain // nil if it is the test's own
	elements []webdriver.Element
	refusal  string // why the step fails, if it does
}

// begin hands the step to the observer, and returns the answer for the test.
func (f *findStep) begin(ctx context.Context) answer {
	f.answers, f.acted, f.done = make(chan answer, 1), make(chan Effect, 1), make(chan struct{})
	f.interceptor.steps.Go(func() {
		defer close(f.done)
		if f.interceptor.Observer.Step(ctx, f.step, f); !f.given {
			f.answers <- f.last
		}
	})
	return <-f.answers
}

func (f *findStep) Perform(ctx context.Context, plan Plan) (Effect, error) {
	chain := f.step.Chain
	if plan.Chain != nil {
		chain = plan.Chain
	}
	switch {
	case plan.Trial:
		return f.trial(ctx, chain)
	case f.given:
		return Effect{}, errors.New("the action has been made")
	}
	limit := time.Duration(plan.TimeoutMS) * time.Millisecond
	switch {
	case limit > 0 || plan.Skip:
	case f.event.Waits:
		limit = f.step.Timeout()
	case f.step.Kind != Absence:
		limit = f.session.Implicit()
	}
	var effect Effect
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		hits, err := f.session.Find(ctx, true, chain)
		if err != nil {
			f.last = answer{}
			return Effect{}, err
		}
		f.last = answer{looked: true, chain: plan.Chain}
		for _, hit := range hits[0] {
			f.last.elements = append(f.last.elements, hit.Element)
		}
		effect = f.check(ctx, hits[0], plan.Wording)
		readOnce := f.step.Action == "to.have.text" && effect.Received != nil && !f.use.Text.Waits
		if effect.OK && (len(hits[0]) > 0 || f.step.Kind != Glance) || readOnce || time.Since(began) >= limit {
			break
		}
	}
	if f.last.refusal = effect.Error; f.step.Kind == Act && (plan.Skip || len(f.last.elements) > 0) {
		return f.handOver(ctx, plan.Skip)
	}
	return effect, nil
}

// check says whether the test will be content with what is found.
func (f *findStep) check(ctx context.Context, hits []webdriver.Hit, wording string) Effect {
	chain := f.step.Chain.String()
	switch {
	case f.step.Kind == Glance:
	case f.step.Kind == Absence:
		if slices.ContainsFunc(hits, func(h webdriver.Hit) bool { return h.Visible }) {
			return Effect{Error: chain + " is still there"}
		}
	case f.step.Action == "to.have.count":
		if count := strconv.Itoa(len(hits)); count != f.step.Expected[0] {
			return Effect{Error: chain + " finds " + count, Received: []string{count}}
		}
	case len(hits) == 0:
		return Effect{Error: chain + " finds nothing"}
	case f.step.Visible && !hits[0].Visible:
		return Effect{Error: chain + " finds nothing that is shown"}
	case len(f.step.Expected) > 0:
		return f.checkText(ctx, hits[0].Element, wording)
	}
	return Effect{OK: true}
}

func (f *findStep) checkText(ctx context.Context, e webdriver.Element, wording string) Effect {
	f.interceptor.with(func() { delete(f.interceptor.texts, e.ID) })
	text, _ := f.session.Text(ctx, e) // it has just gone, and shows nothing
	expected := cmp.Or(wording, f.step.Expected[0])
	holds := strings.TrimSpace(text) == expected || f.use.Text.Partial && strings.Contains(text, expected)
	if holds == f.step.Negated {
		return Effect{Error: f.step.Chain.String() + " shows " + strconv.Quote(text), Received: []string{text}}
	}
	if wording != "" {
		// The test still compares with its old words.
		f.interceptor.with(func() { f.interceptor.texts[e.ID] = strings.Replace(text, wording, f.step.Expected[0], 1) })
	}
	return Effect{OK: true}
}

// handOver gives the test its element, and waits for the action. A skipped action needs some element, but not its own.
func (f *findStep) handOver(ctx context.Context, skip bool) (Effect, error) {
	if len(f.last.elements) == 0 {
		f.last.chain = locator.Chain{{Method: "locator", Arg: locator.Text("html")}}
		root, _ := f.first(ctx, f.last.chain)
		f.last.elements = []webdriver.Element{root}
	}
	f.given, f.last.refusal = true, ""
	f.interceptor.with(func() {
		f.interceptor.acting, f.skips, f.interceptor.skipped[f.last.elements[0].ID] = f, skip, skip
	})
	f.answers <- f.last
	select {
	case effect := <-f.acted:
		return effect, nil
	case <-ctx.Done():
		return Effect{}, ctx.Err()
	}
}

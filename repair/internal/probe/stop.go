package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/clock"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// maxDetours is how many changes of steps one step may need: a notice, say, and then a menu.
const maxDetours = 3

// stop is a test paused at one step.
type stop struct {
	*Probe
	watch
	trail *trail
	seen  *sighting // nil without a baseline

	// What look last saw.
	old, screen *page.Screen
	matcher     *match.Matcher

	lingered bool
	failed   bool // the assertion has been tried, and did not hold

	disturbed bool // darn has acted on the page
	resumed   bool // and that has cleared the step's way
	opened    bool // all but the last of the actions that replace the step have been made
	reviewing bool // the step is done, and what it ran into is looked at
}

// proposal is a fix that has not been entered yet.
type proposal struct {
	fix  *Fix
	link locator.Link
}

func (s *stop) chain() locator.Chain {
	chain, _ := s.patched(s.step.Chain)
	return chain
}

// heal carries out the step, mending its locator or the steps around it first if they are broken.
func (s *stop) heal(ctx context.Context) {
	var finding *Finding
	var performed bool
	for round := 1; ; round++ {
		if finding, performed = s.attempt(ctx); finding == nil {
			s.review(ctx)
			return
		}
		// An action is not made twice.
		if (performed && s.step.Kind == runner.Act) || round > maxDetours || !s.detour(ctx, finding) {
			break
		}
	}
	switch {
	case performed:
		s.report(finding)
	case s.disturbed:
		s.abort(ctx) // a try may have left something on the page that the locator finds
		s.report(finding)
	default:
		s.perform(ctx, runner.Plan{TimeoutMS: briefMS}, finding)
	}
}

// attempt carries out the step if it can go ahead, and returns a finding unless that succeeds.
func (s *stop) attempt(ctx context.Context) (finding *Finding, performed bool) {
	var plan runner.Plan
	switch replaced := s.flows(instead); {
	case s.step.Kind == runner.Absence, s.step.Kind == runner.Glance && len(s.was(s.step.Chain)) == 0:
		plan.Chain = s.followRenames()
	case len(replaced) > 0 && replaced[0].flow.chosen == "":
	case s.seen == nil && s.Project.Optional(s.step.Stack):
		// It may never have matched anything.
	default:
		if finding = s.locate(ctx); finding == nil {
			finding = s.obstacle(ctx)
		}
		if finding == nil && s.step.Kind == runner.Act && (s.screen != nil && !s.resumed || s.look(ctx) == nil) {
			finding = s.dropdown(ctx)
		}
		if finding != nil {
			return finding, false
		}
	}
	effect := s.perform(ctx, plan, nil)
	if !effect.OK && s.step.Kind != runner.Act && s.step.Kind != runner.Glance && s.look(ctx) == nil && s.step.Kind == runner.Assert {
		s.failed = true
		changed, finding := s.valueAsText(ctx)
		if finding != nil {
			return finding, true
		}
		if changed || s.reconsider(ctx, effect) {
			effect = s.perform(ctx, runner.Plan{}, nil)
		}
	}
	if effect.OK {
		return nil, true
	}
	return s.failure(effect), true
}

// reconsider looks for a cause of a failed assertion that a repair may address: the locator hits
// another control than it did, or the element's wording has changed.
func (s *stop) reconsider(ctx context.Context, effect runner.Effect) bool {
	if p, _ := s.examine(ctx, s.step.Chain, true); p != nil {
		s.enter(p)
		return true
	}
	return s.reword(ctx, effect)
}

func (s *stop) enter(p *proposal) {
	p.fix.link, p.fix.foundIn = p.link, s.Tests[s.step.Test].File
	if after, added := s.book.add(p.link, p.fix); added {
		s.trail.need(p.fix)
		s.Found(p.fix.Site, p.fix.Before, after)
	}
}

// look takes a snapshot, to compare with the baseline's.
func (s *stop) look(ctx context.Context) (err error) {
	if s.seen != nil && s.old == nil {
		if s.old, err = s.seen.unpack(); err != nil {
			return err
		}
	}
	screen, err := s.live.Snapshot(ctx, false)
	if err == nil {
		s.screen, s.matcher = screen, nil
	}
	return err
}

// match returns the matcher for the screens of the last look.
func (s *stop) match() *match.Matcher {
	if s.matcher == nil {
		var old []match.Element
		if s.old != nil {
			old = s.old.Elements
		}
		var renames []match.Rename
		tokens := s.step.Chain.Tokens()
		for _, i := range s.was(s.step.Chain)[:min(len(s.was(s.step.Chain)), 1)] {
			e := old[i]
			tokens = append(append(tokens, e.Label, e.Text, e.ID, e.TestID, e.Name), strings.Fields(e.Class)...)
		}
		slices.Sort(tokens)
		for _, token := range slices.Compact(tokens) {
			for _, r := range s.Diff.Renames(token) {
				renames = append(renames, match.Rename{Old: r.Old, New: r.New})
			}
		}
		s.matcher = match.New(old, s.screen.Elements, renames...)
	}
	return s.matcher
}

// was returns what a chain hit on the base deployment.
func (s *stop) was(c locator.Chain) []int {
	if s.seen == nil {
		return nil
	}
	return s.seen.hits[c.String()]
}

// hits returns what a chain hits now, with the known fixes applied.
func (s *stop) hits(ctx context.Context, c locator.Chain) []runner.Hit {
	if len(c) == 0 {
		return nil
	}
	c, _ = s.patched(c)
	all, err := s.live.Resolve(ctx, c)
	if err != nil {
		return nil
	}
	return all[0]
}

// perform carries out the step as the patched source would. If it fails, finding is why.
func (s *stop) perform(ctx context.Context, plan runner.Plan, finding *Finding) runner.Effect {
	chain, fixes := s.patched(s.step.Chain)
	if len(fixes) > 0 && plan.Chain == nil {
		plan.Chain = chain
	}
	reworded, wording := s.reworded()
	if reworded != nil {
		plan.Wording = wording
		s.trail.need(reworded)
	}
	if finding == nil {
		s.pictureAfter(ctx, append(s.fixes(), reworded))
	}
	for _, fix := range s.flows(asText) {
		plan.AsText = true
		s.trail.need(fix)
	}
	if s.step.Kind == runner.Act {
		fixes = s.fixes()
		s.trail.acting(s.step, s.action(ctx, chain, fixes))
		s.noteNativeSecret(ctx)
	}
	if actions, replaced := s.replacement(); replaced && finding == nil {
		if s.opened {
			actions = actions[len(actions)-1:]
		}
		if plan.Skip = s.actAll(ctx, actions); !plan.Skip {
			plan.TimeoutMS = briefMS
		}
	}
	effect, err := s.live.Perform(ctx, plan)
	s.noteTyped(s.step, s.trail, effect)
	switch {
	case err != nil:
		effect.Error = err.Error()
	case effect.OK && (finding == nil || s.step.Kind != runner.Glance):
		s.trail.succeeded(s.step)
		s.unblocked()
		s.play(ctx, after)
		if s.step.Kind == runner.Act && len(fixes) > 0 {
			clock.Sleep(ctx, afterAction)
		}
	case finding != nil:
		s.report(finding)
	}
	return effect
}

// action returns the record of the step, which is about to act.
func (s *stop) action(ctx context.Context, chain locator.Chain, fixes []*Fix) action {
	// A dropped step has no effects to compare, and nothing to knock out.
	fixes = slices.DeleteFunc(slices.Clone(fixes), func(f *Fix) bool { return f.flow != nil && f.flow.when == instead && len(f.flow.actions) == 0 })
	a := action{what: s.step.Action + " on " + chain.String(), seen: s.seen, fixes: fixes}
	if s.screen == nil {
		return a
	}
	if at := s.hit(ctx); at >= 0 {
		a.screen, a.element, a.opens = s.screen, s.screen.Subject(at), explore.Opens(s.screen, at)
	}
	return a
}

// unblocked ends the trial of the changes of steps that were made for this step.
func (s *stop) unblocked() {
	now := s.trail.past()
	s.book.with(func() {
		for _, fix := range now.needs {
			if fix.flow != nil && !now.stumbled && slices.Equal(fix.flow.unblocks, s.step.Stack) {
				fix.onTrial = false
			}
		}
	})
}

func (s *stop) report(f *Finding) {
	f.step, f.optional = key(s.step), s.step.Kind == runner.Glance || s.Project.Optional(s.step.Stack)
	s.trail.with(func() { s.trail.findings = append(s.trail.findings, f) })
}

// reworded returns the fix that bears on the step's expected text, if any, and the new text.
func (s *stop) reworded() (fix *Fix, wording string) {
	if s.step.Wording == "" {
		return nil, ""
	}
	fix, _ = s.book.first(func(_ *Fix, f form) (touched bool) {
		wording, touched = f.revised.Expected(s.step.Stack, s.step.Wording)
		return touched
	})
	return fix, wording
}

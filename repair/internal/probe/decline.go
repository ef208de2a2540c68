package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// decline says why a link has no sure counterpart.
func (s *stop) decline(ctx context.Context, q search, r match.Ranking) *Finding {
	f := &Finding{Reason: s.where() + " matches nothing"}
	r.Candidates = slices.DeleteFunc(slices.Clone(r.Candidates), func(c match.Candidate) bool { return q.rivals == nil && s.opensInstead(q, c.Index) })
	// A new control is worth a look even if it is nothing like the old one.
	contenders := slices.DeleteFunc(slices.Clone(r.Candidates), func(c match.Candidate) bool {
		return c.Probability < 0.01 && (s.step.Kind != runner.Act || s.screen.Control(c.Index) < 0 && !s.screen.Nodes[c.Index].Pointer)
	})
	for i, rank := range []string{"closest: ", "runner-up: "}[:min(len(contenders), 2)] {
		f.Evidence = append(f.Evidence, rank+s.weigh(contenders[i]))
	}
	was, now := s.describeOld(q), s.trail.past()
	_, severe := s.trouble(s.step.Test, now)
	deleted := s.deletion(q.link())
	if len(q.was) == 0 && q.rivals == nil {
		if found := cmp.Or(s.foreignLocale(now), s.contradicted(q)); found != nil {
			return found
		}
	}
	switch {
	case q.rivals != nil:
		f.Reason = fmt.Sprintf("%s matches %d elements, and nothing shows which one the test means", s.where(), len(q.rivals))
		f.Next = "Narrow the locator by name or by container."
	case s.hiddenNow(q.was) >= 0:
		f.Reason = fmt.Sprintf("%s is in the page but hidden", was)
		if f.Next = "If there is a way to bring it up, add that step. Otherwise fix the app."; s.step.Kind != runner.Act || severe || s.inert(ctx, now) {
			f.Cause, f.Next = Broken, nextBug
		}
	case severe && s.screen.Platform() != "":
		f.Cause, f.Reason, f.Next = Broken, fmt.Sprintf("the app failed, and %s did not appear", was), nextBug
	case severe:
		f.Cause, f.Reason, f.Next = Broken, fmt.Sprintf("the page failed, and %s did not appear", was), nextBug
	case s.sealed(ctx, q):
		f.Reason = fmt.Sprintf("%s is now inside a closed shadow root, which no locator can enter", was)
		f.Next = "Have the app open that shadow root (mode: 'open'), at least in test builds."
	case deleted != "" && r.None >= 0.5:
		f.Cause, f.Reason = Gone, fmt.Sprintf("the app's change deletes %s", was)
		f.Evidence, f.Next = append(f.Evidence, deleted), "If that is intended, delete the test. If not, restore it in the app."
	case len(r.Candidates) > 0 && r.Candidates[0].Probability >= plausibly:
		f.Reason = fmt.Sprintf("%s may now be %s, but %s", was, s.screen.Describe(r.Candidates[0].Index), cmp.Or(r.Doubt, "nothing confirms that"))
		if len(r.Candidates) > 1 && r.Candidates[1].Probability >= plausibly {
			f.Reason = fmt.Sprintf("%s may now be %s or %s, and neither is certain", was, s.screen.Describe(r.Candidates[0].Index), s.screen.Describe(r.Candidates[1].Index))
		}
		f.Next = nextByHand
	case len(q.was) == 0:
		f.Reason += ", and without a baseline darn cannot tell what it used to match"
		f.Next = "Run again with --base-url, naming a deployment where the test passes, or with a baseline from darn record."
		if s.screen.Platform() != "" {
			f.Next = "Run again with --base-app, naming a build where the test passes, or with a baseline from darn record."
		}
	case s.step.Kind != runner.Act:
		f.Cause, f.Reason, f.Next = Broken, fmt.Sprintf("the test expects %s, and nothing on the %s resembles it", was, s.screen.Noun()), nextBug
	case s.inert(ctx, now) && s.revealed(q.was[0], now):
		f.Cause, f.Next = Broken, nextBug
		f.Reason = fmt.Sprintf("the %s did nothing, so %s did not appear", now.actions[len(now.actions)-1].what, was)
	default:
		f.Cause, f.Reason = Gone, fmt.Sprintf("%s is gone, and nothing new on the %s resembles it", was, s.screen.Noun())
		f.Next = "If the feature was dropped, delete the test. Otherwise restore it, or say with --hint where it has gone."
	}
	if !severe && deleted == "" {
		if f.lost = (&loss{q, r, s.screen}); len(contenders) > 0 {
			f.talk = s.talkAbout(q.link())
		}
	}
	return f
}

// deletion returns the line of the app's diff that deletes something that the link names.
func (s *stop) deletion(l locator.Link) string {
	for _, token := range (locator.Chain{l}).Tokens() {
		if line, ok := s.Diff.Deleted(token); ok {
			return fmt.Sprintf("deleted at %s:%d: %s", line.File, line.Line, clip(strings.TrimSpace(line.Text)))
		}
	}
	return ""
}

// hiddenNow returns the element that is evidently the one that a link used to hit, but is not drawn, or -1.
func (s *stop) hiddenNow(was []int) int {
	if len(was) == 0 || s.old.Elements[was[0]].Hidden {
		return -1
	}
	r := s.match().Find(s.old.Elements[was[0]], match.Options{})
	for _, c := range r.Candidates {
		old, now := s.old.Subject(was[0]).Label, wordsOf(s.screen.Subject(c.Index))
		if r.Hidden && s.screen.Elements[c.Index].Hidden && (old == "" || match.Relabelled(old, now) == match.Kept) {
			return c.Index
		}
	}
	return -1
}

// sealed reports whether the counterpart is inside a closed shadow root.
func (s *stop) sealed(ctx context.Context, q search) bool {
	screen, err := s.live.Snapshot(ctx, true)
	if err != nil || !screen.Nodes[len(screen.Nodes)-1].Sealed {
		return false
	}
	inside := *s
	inside.screen, inside.matcher, q.at, q.chain, q.through = screen, nil, 0, q.chain[q.at:], q.through-q.at
	r := inside.rank(q)
	return len(r.Candidates) > 0 && r.None < 0.5 && screen.Nodes[r.Candidates[0].Index].Sealed
}

// inert reports whether the test's last action was a click after which the page did nothing at all.
func (s *stop) inert(ctx context.Context, now past) bool {
	last, acted := now.last()
	if !acted || (last.screen != nil && len(explore.Gained(last.screen, s.screen))+len(explore.Gained(s.screen, last.screen)) > 0) {
		return false
	}
	activity, err := s.live.Activity(ctx)
	return err == nil && strings.HasPrefix(last.what, "click") && len(now.lately()) == 0 && int64(activity.QuietMS) > time.Since(last.began).Milliseconds()
}

// revealed reports whether, on the base deployment, an element came with the last action.
func (s *stop) revealed(was int, now past) bool {
	seen := now.actions[len(now.actions)-1].seen
	if seen == nil {
		return false
	}
	before, err := seen.unpack()
	old := s.old.Elements[was]
	return err == nil && !slices.ContainsFunc(before.Elements, func(e match.Element) bool {
		return !e.Hidden && e.XPath == old.XPath && e.Label == old.Label
	})
}

// tooFew is for a position past the end of a list of data.
func (s *stop) tooFew(q search) *Finding {
	return &Finding{Cause: Broken, Next: nextBug, Reason: fmt.Sprintf("%s matches nothing: the list has only %d", s.where(), len(q.scope))}
}

// unwritable is for a counterpart that darn may not, or cannot, write a locator for.
func (s *stop) unwritable(q search, pick match.Candidate, err error) *Finding {
	now := s.screen.Describe(pick.Index)
	if words := q.chain[q.at : q.at+1].Words(); s.step.Kind != runner.Act && len(words) > 0 && !bears(s.screen.Elements[pick.Index], words[0].Plain()) {
		if why := patch.Rewording(words[0].Plain(), wordsOf(s.screen.Elements[pick.Index])); why != nil || errors.Is(err, errNoLocator) {
			return wrongValue(s.where(), words[0].Plain(), wordsOf(s.screen.Elements[pick.Index]))
		}
	}
	if errors.Is(err, patch.ErrState) {
		return s.broken("%s is there, but not in the state that the test looks for", now)
	}
	return &Finding{
		Reason: fmt.Sprintf("%s is now %s, but darn cannot make the edit: %v", s.describeOld(q), now, err),
		Next:   nextByHand,
	}
}

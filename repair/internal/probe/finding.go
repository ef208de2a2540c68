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
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// Cause is why a test stays red.
type Cause int

// The causes.
const (
	Undecided   Cause = iota // darn cannot tell, or cannot write the repair
	Broken                   // the app looks broken
	Gone                     // the control is gone
	Environment              // the deployment or the set-up is at fault
)

// Finding explains a failure to a person.
type Finding struct {
	Cause    Cause
	Reason   string
	Evidence []string
	Next     string
	// Uncovered is set if an absence check failed once its locator was repaired.
	Uncovered bool

	step     string
	optional bool  // the test may have carried on
	talk     *talk // set if the model could be asked
	lost     *loss // set if the element may be elsewhere
	// covered and disabled are set if the element is there, and a pointer cannot act on it.
	covered, disabled bool
}

const (
	nextBug    = "Fix the app. If the change is intended, update the test by hand."
	nextByHand = "Update the locator by hand."
	nextOrigin = "Name that address with --origin, or have the test read BASE_URL or use relative paths."
	nextSteps  = "The steps may have changed; update the test by hand."
)

// plausibly is the probability from which a candidate is worth naming to a person.
const plausibly = 0.15

func clip(s string) string {
	if r := []rune(s); len(r) > 120 {
		return string(r[:120]) + "…"
	}
	return s
}

func unreadable(err error) *Finding {
	return &Finding{Reason: "darn could not look at the page: " + err.Error(), Next: nextByHand}
}

func (s *stop) where() string {
	if len(s.step.Stack) == 0 {
		return s.step.Chain.String()
	}
	return fmt.Sprintf("%s at %s", s.step.Chain, s.step.Stack[0])
}

func (s *stop) stillLoading() *Finding {
	return &Finding{
		Cause: Environment, Reason: "the page was still loading when the test gave up on " + s.where(),
		Next: "Check that the deployment answers in time, and run again.",
	}
}

// trouble lists the crashes and failed requests of this run that the baseline did not have. It is
// severe if one of them came since the last action and is enough to explain a missing element.
func (s *Session) trouble(test string, now past) (evidence []string, severe bool) {
	describe := func(e page.Event) string {
		switch {
		case e.Kind == page.Crash:
			return map[bool]string{true: "uncaught exception: "}[e.Text != page.AppStopped && e.Text != page.AppClosed] + e.Text
		case e.Kind == page.Console:
			return "console error: " + e.Text
		case (e.Kind == page.Failure || e.Kind == page.Loaded) && e.Status >= 400:
			return fmt.Sprintf("failed request: %s %s answered %d", e.Method, pathOf(e.URL), e.Status)
		case e.Kind == page.Failure:
			return fmt.Sprintf("failed request: %s %s: %s", e.Method, pathOf(e.URL), e.Text)
		}
		return ""
	}
	usual := map[string]bool{"": true}
	for _, e := range s.baseline.trails.of(test).past().events {
		usual[describe(e)] = true
	}
	lately := now.lately()
	for _, e := range now.events {
		text := describe(e)
		if usual[text] || telemetry.MatchString(e.URL) {
			continue
		}
		severe = severe || (e.Kind != page.Console && slices.Contains(lately, e) && (len(now.actions) > 0 || e.Status == 0 || e.Status >= 500))
		if !slices.Contains(evidence, text) && len(evidence) < 5 {
			evidence = append(evidence, text)
		}
	}
	return evidence, severe
}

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
	case severe:
		f.Cause, f.Reason, f.Next = Broken, fmt.Sprintf("the %s failed, and %s did not appear", map[bool]string{true: "page", false: "app"}[s.screen.Platform() == ""], was), nextBug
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

func wrongValue(where, expected, actual string) *Finding {
	return &Finding{
		Cause: Broken, Next: nextBug,
		Reason:   fmt.Sprintf("%s shows %q, and the test expects %q", where, clip(actual), clip(expected)),
		Evidence: []string{"expected: " + clip(expected), "actual: " + clip(actual)},
	}
}

// failure explains a step that found its element, and failed all the same.
func (s *stop) failure(effect runner.Effect) *Finding {
	if finding := s.environment(); finding != nil {
		return finding
	}
	check := strings.ReplaceAll(s.step.Action, ".", " ")
	switch {
	case s.step.Kind == runner.Absence:
		return &Finding{Cause: Broken, Next: nextBug, Reason: s.where() + " should have gone, and it stays"}
	case s.step.Kind != runner.Act && s.otherColumns():
		return &Finding{Reason: s.where() + " picks a cell by position, and the table has other columns now", Next: "Check the index against the new columns."}
	case s.step.Kind != runner.Act && len(s.step.Expected) > 0 && !s.step.Negated:
		f := wrongValue(s.where(), strings.Join(s.step.Expected, ", "), strings.Join(effect.Received, ", "))
		if s.step.Action == "to.have.count" {
			f.Reason = fmt.Sprintf("%s matches %s elements, and the test expects %s", s.where(), strings.Join(effect.Received, ""), s.step.Expected[0])
		}
		return f
	case strings.HasPrefix(s.step.Action, "to."):
		if s.step.Negated {
			check = "not " + check
		}
		f := &Finding{Cause: Broken, Next: nextBug, Reason: strings.TrimSpace(fmt.Sprintf("%s is expected %s %s", s.where(), check, strings.Join(s.step.Expected, ", ")))}
		if len(effect.Received) > 0 {
			f.Evidence = []string{"actual: " + clip(strings.Join(effect.Received, ", "))}
		}
		return f
	case strings.Contains(effect.Error, "element is not enabled"), strings.Contains(effect.Error, "element is not editable"):
		return &Finding{Cause: Broken, Next: "Fix the app, or add the step that now enables it.", Reason: s.where() + " stays disabled"}
	}
	f := &Finding{Reason: fmt.Sprintf("%s is there, but %s fails: %s", s.where(), s.step.Action, headline(effect.Error)), Next: nextSteps}
	for line := range strings.Lines(effect.Error) {
		if line = strings.Trim(line, "- \n"); strings.HasSuffix(line, "intercepts pointer events") || strings.HasPrefix(line, "did not find") {
			f.Evidence = []string{clip(line)}
		}
	}
	return f
}

// otherColumns reports whether the step picks a cell by its position in a table whose headings have changed.
func (s *stop) otherColumns() bool {
	was := s.was(s.step.Chain)
	if len(was) == 0 || s.screen == nil || !strings.HasSuffix(s.old.Elements[was[0]].Role, "cell") ||
		!s.step.Chain[len(s.step.Chain)-1].Positional() && !strings.Contains(s.step.Chain.String(), "td:nth-") {
		return false
	}
	headings := func(screen *page.Screen) (all []string) {
		for _, e := range screen.Elements {
			if e.Role == "columnheader" && !e.Hidden {
				all = append(all, strings.Join(letters.FindAllString(e.Text, -1), " "))
			}
		}
		return all
	}
	return !slices.Equal(headings(s.old), headings(s.screen))
}

func headline(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return clip(strings.TrimPrefix(line, "Error: "))
}

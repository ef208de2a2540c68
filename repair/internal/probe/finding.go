package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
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

func clip(s string) string { return shorten(s, 120) }

// shorten marks its cut, by which the part of a secret before it can be masked.
func shorten(s string, length int) string {
	if r := []rune(s); len(r) > length {
		return string(r[:length]) + "…"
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
		case e.Kind == page.Crash && (e.Text == page.AppStopped || e.Text == page.AppClosed):
			return e.Text
		case e.Kind == page.Crash:
			return "uncaught exception: " + e.Text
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
	case effect.Obstacle == page.Disabled, effect.Obstacle == page.ReadOnly:
		return &Finding{Cause: Broken, Next: "Fix the app, or add the step that now enables it.", Reason: s.where() + " stays disabled"}
	}
	f := &Finding{Reason: fmt.Sprintf("%s is there, but %s fails: %s", s.where(), s.step.Action, headline(effect.Error)), Next: nextSteps}
	if effect.Obstacle == page.Covered || effect.Obstacle == page.NoOption {
		f.Evidence = []string{clip(effect.Detail)}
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

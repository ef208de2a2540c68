package hold

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/view"
	"github.com/darn-ci/darn/repair/match"
)

// Scene is a held step with its page, and the same step on the base deployment.
type Scene struct {
	*Held
	Page *pagetools.Page

	base, now observe.Trace
	was       observe.Use // with no Step if the base has none like it
}

// NewScene returns that of a held step, given the run's trace and the baseline.
func NewScene(h *Held, trace, baseline *observe.Baseline, intent string) *Scene {
	s := &Scene{Held: h, base: baseline.Whole(h.Step.Test), now: trace.Whole(h.Step.Test)}
	if s.was = proof.Counterpart(s.base, s.now, h.Step); len(s.base.Uses) == 0 {
		s.was = observe.Use{Step: h.Step, Seen: baseline.Find(h.Step, new(observe.Tracer))} // it is a recorded one
	}
	s.Page = &pagetools.Page{
		Page: h.Page, Alive: h.Alive, Dialect: h.Step.Chain[0].Dialect, Mask: baseline.Secrets.Redact, Intent: intent,
		Photograph: func(ctx context.Context) ([]byte, error) { return baseline.Pictures.Take(ctx, h.Page, -1) },
	}
	s.Page.Base, s.Page.Used = s.was.Shown()
	return s
}

// Call returns a step much as the test has it, with its place.
func Call(step *runner.Step) string {
	text := fmt.Sprintf("%s on %s", strings.ReplaceAll(step.Action, ".", " "), step.Chain)
	if step.Negated {
		text = "not " + text
	}
	if len(step.Stack) > 0 {
		text += fmt.Sprintf(" at %s", step.Stack[0])
	}
	return text
}

// Describe adds to an answer how the step fails, and its page as it was and as it is.
func (s *Scene) Describe(ctx context.Context, kit *pagetools.Kit, a agent.Answer) agent.Answer {
	const failureRoom = 150
	p := s.Page
	faults, _ := observe.Trouble(s.base, s.now)
	a = a.With("The step", Call(s.Step)+"\n"+prompt.Log(p.Mask(s.Failure), failureRoom)).
		With("Faults that the base did not have", strings.Join(faults, "\n"))
	if p.Base != nil {
		o := view.Options{Room: kit.Room / 3, Mask: p.Mask, Marked: p.Used[:min(len(p.Used), 2)]}
		a = a.Showing("On the base, with what the step used", view.Of(p.Base, o)).
			Showing("What the later steps used there", s.laterSteps(kit.Room/4))
	}
	if err := p.Look(ctx); err != nil {
		return a.With("The page cannot be read", err.Error())
	}
	hits := live.Known(live.Indexes(p.Hits(ctx, s.Step.Chain)))
	return a.Showing("The page now", kit.View(p, view.Options{
		Marked: hits[:min(len(hits), 3)], Focus: s.likely(ctx), Fresh: s.fresh(), Words: s.words(),
	}))
}

func (s *Scene) laterSteps(room int) string {
	var lines []string
	at := slices.IndexFunc(s.base.Uses, func(u observe.Use) bool { return u.Seen == s.was.Seen })
	for _, u := range s.base.Uses[at+1 : min(at+9, len(s.base.Uses))] {
		if screen, hits := u.Shown(); len(hits) > 0 {
			lines = append(lines, u.Chain[len(u.Chain)-1].String()+": "+view.Line(screen, hits[0], s.Page.Mask))
		}
	}
	return strings.Join(prompt.Fit(slices.Compact(lines), room), "\n")
}

// likely returns the matcher's best counterparts of the step's old element, and the container that it looks in.
func (s *Scene) likely(ctx context.Context) (elements []int) {
	p := s.Page
	if len(p.Used) > 0 {
		ranking := match.New(p.Base.Elements, p.Screen.Elements).Find(p.Base.Elements[p.Used[0]], match.Options{})
		for _, c := range ranking.Candidates[:min(len(ranking.Candidates), 4)] {
			if c.Probability >= 0.01 {
				elements = append(elements, c.Index)
			}
		}
	}
	for n := len(s.Step.Chain) - 1; n > 0; n-- {
		if hits := live.Known(live.Indexes(p.Hits(ctx, s.Step.Chain[:n]))); len(hits) > 0 {
			return slices.Insert(elements, 0, hits[0])
		}
	}
	return elements
}

// fresh returns what the last action has brought up and, if the page is much as it was, what the base lacks.
func (s *Scene) fresh() (elements []int) {
	const few = 40
	var earlier *page.Screen
	for _, u := range slices.Backward(s.now.Uses) {
		if u.Kind == runner.Act {
			earlier, _ = u.Shown()
			break
		}
	}
	if earlier != nil && earlier.URL == s.Page.Screen.URL {
		elements = explore.Gained(earlier, s.Page.Screen)
	}
	if s.Page.Base != nil {
		if gained := explore.Gained(s.Page.Base, s.Page.Screen); len(gained) <= few {
			elements = append(elements, gained...)
		}
	}
	return elements
}

// words returns those of the step and of its old element, whole and in parts.
func (s *Scene) words() (words []string) {
	const shortest = 3
	texts := slices.Concat(s.Step.Chain.Tokens(), s.Step.Expected)
	if p := s.Page; len(p.Used) > 0 {
		e := p.Base.Subject(p.Used[0])
		texts = append(texts, explore.Name(e), e.Title, e.ID)
	}
	for _, text := range texts {
		words = slices.Concat(words, locator.Parts(text), []string{strings.ToLower(text)})
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return len(word) < shortest })
}

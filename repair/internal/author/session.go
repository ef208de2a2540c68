package author

import (
	"context"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/pagetools"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/values"
)

// Setup is what an Author works with.
type Setup struct {
	Framework framework.Framework
	URL       *url.URL // of the deployment
	Model     *llm.Client
	Secrets   *secret.Set
	Values    *values.Index // may be nil
	// Say is given a line for each part and each step.
	Say func(format string, args ...any)
}

// Draft is what came of a request. Its steps have been done once on the live page, and are yet to be proved as code.
type Draft struct {
	Variables []compose.Variable
	Steps     []compose.Step
	// Done holds the parts that the steps stand for, and Findings a sentence for each of the others.
	Done     []Part
	Findings []string
	Notices  []string
}

// Author observes a test that ends in a Pause, and works through a request there.
type Author struct {
	Setup
	request *Request
	draft   atomic.Pointer[Draft]
	// asked is the last question of the browser that was answered with no.
	asked atomic.Pointer[string]
}

// New returns an author for one run.
func New(setup Setup, request *Request) *Author { return &Author{Setup: setup, request: request} }

// Draft returns nil if the test has not come to its Pause.
func (a *Author) Draft() *Draft { return a.draft.Load() }

const marker = "darn-writes-here"

// Pause returns the lines of source at which an Author takes over a test.
func Pause(f framework.Framework) []string {
	switch f.Dialect {
	case locator.Robot:
		return []string{"Page Should Not Contain Element    css:" + marker}
	case locator.Browser:
		return []string{"Get Element Count    " + marker}
	default:
		return []string{"test.setTimeout(0);", "await page.locator('" + marker + "').count();"}
	}
}

// Event implements runner.Observer.
func (a *Author) Event(_ string, e page.Event) {
	if e.Kind == page.Declined {
		a.asked.Store(&e.Text)
	}
}

// Step implements runner.Observer.
func (a *Author) Step(ctx context.Context, step *runner.Step, paused runner.Live) {
	if strings.Contains(step.Chain.String(), marker) && a.Draft() == nil {
		s := &session{Author: a, selectors: selectors{a.Framework.Dialect}}
		s.tab = tab{Page: live.Page{Live: paused}, deployment: a.URL, seen: map[string]bool{}}
		s.tools = &pagetools.Page{
			Page: &s.Page, Alive: ctx, Dialect: a.Framework.Dialect, Mask: s.masked,
			Photograph: func(ctx context.Context) ([]byte, error) { return observe.Photograph(ctx, &s.Page, s.masked, -1) },
		}
		s.kit = pagetools.Kit{
			Open: func(context.Context) (*pagetools.Page, error) { return s.tools, nil },
			Room: pagetools.RoomFor(a.Model.Window(ctx)),
		}
		a.draft.Store(s.run(ctx))
	}
}

// session is the work on one live page.
type session struct {
	*Author
	tab
	task
	selectors
	kit   pagetools.Kit
	tools *pagetools.Page
	// before is the screen before the last action.
	before *page.Screen
	// typed holds what the test has put into fields.
	typed []string
}

const errRepeated = agent.Refusal("that has been done as often as the part asks; finish if the part is complete")

func (s *session) run(ctx context.Context) *Draft {
	d := new(Draft)
	// kept is how many steps and parts end in a check.
	var keptSteps, keptParts int
	var stuck bool
	for _, part := range s.request.Parts {
		s.task = newTask(s.request, part)
		if stuck {
			d.Findings = append(d.Findings,
				fmt.Sprintf("“%s” was not tried, since an action before it could not be done.", s.part.Text))
			continue
		}
		s.Say("%s", s.part.Text)
		if err := s.work(ctx); err != nil {
			d.Findings = append(d.Findings,
				fmt.Sprintf("“%s” could not be done: %s.", s.part.Text, strings.TrimRight(s.masked(err.Error()), ".")))
			stuck = !s.part.Checks
			continue
		}
		checks := slices.ContainsFunc(s.taken, func(t step) bool { return t.IsCheck() })
		word, claim := "When ", "I "+strings.TrimPrefix(s.part.claim(), "I ")
		if checks {
			word, claim = "Then ", strings.TrimPrefix(claim, "I ")
		}
		if afterCheck := keptParts == len(d.Done); len(d.Done) > 0 && checks == afterCheck {
			word = "And "
		}
		s.taken[0].Comment = word + claim
		for _, t := range s.taken {
			d.Steps = append(d.Steps, t.Step)
		}
		d.Done, d.Notices = append(d.Done, s.part), append(d.Notices, s.notices...)
		if checks {
			keptSteps, keptParts = len(d.Steps), len(d.Done)
		}
	}
	// Of a request that was done only in part, actions that no check follows are no test.
	if len(d.Findings) > 0 {
		d.Steps, d.Done = d.Steps[:keptSteps], d.Done[:keptParts]
	} else if keptParts < len(d.Done) {
		d.Notices = append(d.Notices,
			`No check follows the last action, so nothing shows that it has an effect. End the request with "check that …".`)
	}
	for _, v := range s.request.variables {
		d.Variables = append(d.Variables, v.Variable)
	}
	return d
}

// make carries out a move on element at, which may be -1.
func (s *session) make(ctx context.Context, move move, at int) (effect string, err error) {
	if _, isCheck := checks[move.Kind]; isCheck {
		return "it holds", s.check(ctx, move, at)
	}
	was := s.Screen
	if err := s.action(ctx, move, at); err != nil {
		return "", err
	}
	if err := s.look(ctx); err != nil {
		return "", err
	}
	s.before, effect = was, change(was, s.Screen)
	last := &s.taken[len(s.taken)-1]
	inert := at >= 0 && was.Control(at) < 0 && !explore.Pressable(was, at)
	switch question := s.asked.Swap(nil); {
	case question != nil:
		last.Dialog, last.asks = compose.Dismiss, true
		return fmt.Sprintf("the browser asked %q and was told no; to say yes, act with accept", *question), nil
	case effect == "" && last.Kind == locator.Click && inert && reflect.DeepEqual(was.Elements, s.Screen.Elements):
		s.taken = s.taken[:len(s.taken)-1]
		return "", agent.Refusal(was.Describe(at) + " does nothing when it is clicked")
	case effect == "" && last.Kind != locator.Click && last.Kind != locator.DoubleClick && last.Kind != locator.Hover:
		return "done", nil
	}
	return effect, nil
}

// keep adds a step on element at, which may be -1, to the part.
func (s *session) keep(t compose.Step, screen *page.Screen, at int) {
	var about string
	if at >= 0 {
		e := screen.Elements[at]
		about = strings.Join([]string{e.Label, e.Text, e.Row, e.Section, e.NeighborText}, " | ")
	}
	t.Uses = s.uses(t.Target)
	s.taken = append(s.taken, step{Step: t, about: about})
	value := t.Value
	if t.Variable != "" {
		value = "$" + t.Variable
	}
	s.Say("  %s", strings.Join(strings.Fields(fmt.Sprintln(t.Kind, t.Target, t.Compare, value)), " "))
}

package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/locator"
)

const (
	// A test is made longer, to cover more, up to usualMoves. A transition that lies deeper than maxMoves is left
	// uncovered.
	usualMoves = 4
	maxMoves   = 10
	// maxChecks is how many checks follow a test's last action. One follows each other action.
	maxChecks = 3
)

// Test is a test that has been rehearsed once.
type Test struct {
	compose.Test
	// Action is the index of the step that the last checks are about.
	Action int
	// Route is where that step is taken.
	Route string
	// Covers names the transitions whose effects it checks.
	Covers []string
}

// transition is the same for the moves of one kind that lead to one state, from wherever they are made.
func (e *edge) transition() string { return fmt.Sprint(e.kind, e.to.state.ID) }

func testable(e *edge) bool { return len(e.effects) > 0 && !e.faulty }

// coverage is what the tests so far leave to be done.
type coverage struct {
	// open holds the transitions that no test checks, and reached the states that one leads to.
	open    map[string]bool
	reached map[*State]bool
}

// worth says how much a test of a way would add. A transition is worth more if it leads to a state that is not
// reached yet, or if it changes data.
func (c coverage) worth(way path) (sum float64) {
	counted := map[string]bool{}
	for _, e := range way {
		key := e.transition()
		if !testable(e) || !c.open[key] || counted[key] {
			continue
		}
		counted[key] = true
		sum++
		if !c.reached[e.to.state] {
			sum++
		}
		if e.writes {
			sum += 1.5
		}
	}
	return sum - 0.1*float64(len(way))
}

// Cover returns few short tests, at most the given number, that together check the transitions with a visible effect,
// and counts those transitions. It takes each time the path that covers most of what is left, and rehearses it in a new
// visit.
func (m *Model) Cover(ctx context.Context, most int, limit time.Duration) (tests []Test, transitions int) {
	start := time.Now()
	c := coverage{open: map[string]bool{}, reached: map[*State]bool{m.States[0]: true}}
	untried := map[*edge][]path{}
	for _, e := range m.edges {
		if testable(e) {
			c.open[e.transition()] = true
			untried[e] = slices.DeleteFunc(m.approaches(e, e.path), func(way path) bool { return len(way) > maxMoves })
		}
	}
	transitions = len(c.open)
	for len(tests) < most && ctx.Err() == nil && time.Since(start) < limit {
		var best path
		var subject *edge
		for _, e := range m.edges {
			if c.open[e.transition()] && len(untried[e]) > 0 {
				if way := c.extended(untried[e][0]); best == nil || c.worth(way) > c.worth(best) {
					best, subject = way, e
				}
			}
		}
		if best == nil {
			break
		}
		untried[subject] = untried[subject][1:]
		test, checked := m.rehearse(best, c.open)
		for _, e := range checked {
			delete(c.open, e.transition())
			c.reached[e.to.state] = true
		}
		if test != nil {
			test.Title = freeTitle(test.Title, tests)
			tests = append(tests, *test)
		}
	}
	return tests, transitions
}

// freeTitle numbers a title if one of the tests has it.
func freeTitle(title string, tests []Test) string {
	free := title
	for n := 2; slices.ContainsFunc(tests, func(t Test) bool { return t.Title == free }); n++ {
		free = fmt.Sprintf("%s (%d)", title, n)
	}
	return free
}

// extended goes on from the end of a way, for as long as the next move covers something more. It does not leave for a
// page that it could have gone to before.
func (c coverage) extended(way path) path {
	for len(way) < usualMoves {
		best, last := way, way[len(way)-1]
		for _, e := range last.to.edges {
			if longer := way.then(e); !e.unstable && (!last.from.has(e.key) || !e.link) && c.worth(longer) > c.worth(best) {
				best = longer
			}
		}
		if len(best) == len(way) {
			break
		}
		way = best
	}
	return way
}

// rehearse follows a way in a new visit, and returns a test that ends at the last open transition whose effects show
// again, or nil. It also returns the edges that the test checks. An effect that was not there the first time is taken
// as volatile.
func (m *Model) rehearse(way path, open map[string]bool) (test *Test, checked []*edge) {
	t, err := m.open()
	if err != nil {
		return nil, nil
	}
	defer t.Close()
	steps := []compose.Step{
		{Kind: locator.Goto, Value: m.start(), Comment: fmt.Sprintf("Given the page %q", m.States[0].Title)},
	}
	var passed []*edge
	var covers []string
	for _, e := range way {
		route := t.snapshot.route
		if t.perform(e.steps) != nil {
			break
		}
		actions := slices.Clone(e.steps)
		actions[0].Comment = "When I " + e.describe()
		steps = append(steps, actions...)
		checks := slices.DeleteFunc(slices.Clone(e.effects), func(c effect) bool {
			return !t.snapshot.holds(c) || t.before.holds(c)
		})
		if len(checks) == 0 || e.faulty {
			continue
		}
		outcome := checks[0].Comment
		for i := range checks {
			checks[i].Comment = ""
		}
		checks[0].Comment = "Then that " + outcome
		passed, covers = append(passed, e), append(covers, e.transition())
		if open[e.transition()] {
			test = &Test{Action: len(steps) - 1, Route: route, Covers: slices.Clone(covers)}
			test.Title = e.gerund() + " " + outcome
			test.Steps = slices.Concat(steps, checks[:min(len(checks), maxChecks)])
			checked = slices.Clone(passed)
		}
		steps = append(steps, checks[0])
	}
	return test, checked
}

// start returns the address at which the app is opened, without its origin.
func (m *Model) start() string {
	start := *m.URL
	start.Scheme, start.Host, start.User = "", "", nil
	return "/" + strings.TrimLeft(start.String(), "/")
}

// gerund names the move at the start of a title.
func (e *edge) gerund() string {
	name := e.name
	if e.label != "" {
		name = fmt.Sprintf("%q", cut(e.label, 40))
	}
	switch {
	case e.verb == locator.Fill:
		return "typing in " + name
	case e.verb == locator.Select:
		return fmt.Sprintf("choosing %q", e.value)
	case e.verb == locator.Upload:
		return "uploading a file"
	case e.verb == locator.Hover:
		return "hovering over " + name
	case len(e.steps) > 1:
		return "filling in the form for " + name
	}
	return "clicking " + name
}

// Run runs a test's steps in a new visit, with no framework, and returns the index of the one that fails, or -1.
func (m *Model) Run(steps []compose.Step) (failed int) {
	t, err := m.open()
	if err != nil {
		return 0
	}
	defer t.Close()
	for i, step := range steps {
		switch {
		case step.Kind == locator.Goto:
		case step.IsCheck():
			if !t.snapshot.holds(step) && (t.look() != nil || !t.snapshot.holds(step)) {
				return i
			}
		case t.perform(steps[i:i+1]) != nil:
			return i
		}
	}
	return -1
}

package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/internal/result"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// use is a step of a made-up run, on a page with some markup. With none, its page is unknown.
type use struct {
	runner.Step
	markup  string
	events  []page.Event
	sources page.Sources
}

func css(selector string) locator.Chain {
	return locator.Chain{{Method: "locator", Arg: locator.Text(selector)}}
}

func role(role, name string) locator.Chain {
	return locator.Chain{locator.Link{Method: "getByRole", Arg: locator.Text(role)}.With("name", locator.Text(name))}
}

func click(chain locator.Chain, markup string, events ...page.Event) use {
	return use{Step: runner.Step{Kind: runner.Act, Action: "click", Chain: chain}, markup: markup, events: events}
}

func fill(chain locator.Chain, markup string) use {
	return use{Step: runner.Step{Kind: runner.Act, Action: "fill", Chain: chain, Typed: "figs"}, markup: markup}
}

func visible(chain locator.Chain, markup string) use {
	return use{Step: runner.Step{Kind: runner.Assert, Action: "to.be.visible", Chain: chain, Visible: true}, markup: markup}
}

func reads(chain locator.Chain, text, markup string) use {
	return use{Step: runner.Step{Kind: runner.Assert, Action: "to.have.text", Chain: chain, Expected: []string{text}}, markup: markup}
}

func absent(chain locator.Chain, markup string) use {
	return use{Step: runner.Step{Kind: runner.Absence, Action: "to.have.count", Chain: chain, List: true}, markup: markup}
}

func (u use) served(code, styles string) use {
	u.sources = page.Sources{Code: code, Styles: styles}
	return u
}

func post(path, body string) page.Event {
	return page.Event{Kind: page.Request, Method: "POST", URL: "http://127.0.0.1" + path, Body: body}
}

func visit(path string) page.Event {
	return page.Event{Kind: page.Navigation, Method: "GET", URL: "http://127.0.0.1" + path}
}

func answer(method, path string, status int) page.Event {
	return page.Event{Kind: page.Failure, Method: method, URL: "http://127.0.0.1" + path, Status: status}
}

func traceOf(t *testing.T, uses []use, former []string) (trace observe.Trace) {
	t.Helper()
	for i, u := range uses {
		u.Stack = []locator.Site{{File: "a.spec.ts", Line: i + 1}}
		own := observe.Use{Step: &u.Step, Events: u.events, Traced: u.markup != ""}
		if u.Kind == runner.Act {
			trace.Actions = append(trace.Actions, observe.Action{Event: len(trace.Events)})
		}
		if trace.Events = append(trace.Events, u.events...); u.markup != "" {
			screen, _ := repairtest.Screen(u.markup)
			hits, ok := u.Chain.On(screen)
			if !ok || (len(hits) == 0) != (u.Kind == runner.Absence) {
				t.Fatalf("%s hits %v in %s", u.Chain, hits, u.markup)
			}
			var err error
			own.Seen, err = observe.NewStep(u.Chain, screen, hits)
			repairtest.Must(t, err)
		}
		if u.sources != (page.Sources{}) {
			own.Seen.Mentions = map[string][]mention.Mention{}
			for _, token := range slices.Concat(u.Chain.Tokens(), u.Denied(), former) {
				own.Seen.Mentions[token] = mention.Of(u.sources, token)
			}
		}
		trace.Uses = append(trace.Uses, own)
	}
	return trace
}

// example is a test as it was and as it is patched, and what the proof should make of that.
type example struct {
	was, now []use
	// diff holds a line of the app before and after its change.
	diff [2]string
	// passes holds the kinds of trial in which the test passes: skip, base and neighbour.
	passes  string
	verdict result.Verdict
	kind    *reason.Kind
}

func (c example) evidence(t *testing.T) Evidence {
	t.Helper()
	diff, err := appdiff.Parse(udiff.Unified("a/app.html", "b/app.html", c.diff[0]+"\n", c.diff[1]+"\n"))
	repairtest.Must(t, err)
	was := traceOf(t, c.was, nil)
	e := Evidence{Comparison: Compare(was, traceOf(t, c.now, was.CheckedNames()), diff), Tried: map[observe.Trial]Tried{}}
	for trial, due := e.NextTrial(); due; trial, due = e.NextTrial() {
		kind := "skip"
		if trial.OnBase {
			kind = "base"
		} else if trial.Neighbour != nil {
			kind = "neighbour"
		}
		if e.Tried[trial] = Failed; strings.Contains(c.passes, kind) {
			e.Tried[trial] = Passed
		}
	}
	return e
}

func judgeAll(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, c := range examples {
		t.Run(name, func(t *testing.T) {
			e := c.evidence(t)
			got := Judge(e, AcceptNothing)
			found := c.kind == nil || slices.ContainsFunc(e.Findings(), func(f Finding) bool {
				return f.Reason != nil && f.Reason.Kind == c.kind
			})
			if got.Verdict != c.verdict || !found {
				t.Errorf("want %s, got %s", c.verdict, repairtest.Dump(got.Checks))
			}
			if text := repairtest.Dump(got.Checks); strings.Contains(text, "%!") {
				t.Errorf("a sentence is garbled: %s", text)
			}
		})
	}
}

const (
	repaired   = result.Repaired
	suggested  = result.Suggested
	bug        = result.Bug
	unrepaired = result.Unrepaired
)

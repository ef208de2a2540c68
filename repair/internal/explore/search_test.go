package explore

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

// app is a page with a bar of buttons, each of which may open or close some more markup.
type app struct {
	bar    string
	panels map[string]string
	// stuck names a button that takes the bar away for good.
	stuck string

	open, clicked []string
	screen        *page.Screen
	target        int
}

func (a *app) Look(context.Context) *page.Screen {
	markup := "<div>" + a.bar + "</div>"
	for _, name := range a.open {
		markup += "<div>" + a.panels[name] + "</div>"
	}
	if slices.Contains(a.clicked, a.stuck) {
		markup = "<p>Elsewhere</p>"
	}
	a.screen, a.target = repairtest.Screen(markup)
	return a.screen
}

func (a *app) Locate(_ context.Context, i int) locator.Chain {
	return locator.Chain{{Method: "getByText", Arg: locator.Text(Name(a.screen.Elements[i]))}}
}

func (a *app) Act(_ context.Context, action locator.Action) bool {
	if action.Method == locator.Click {
		name := action.Chain[0].Arg.Text
		a.clicked = append(a.clicked, name)
		if at := slices.Index(a.open, name); at >= 0 {
			a.open = a.open[:at]
		} else {
			a.open = append(a.open, name)
		}
	}
	return true
}

func (a *app) Glance(context.Context, string) (bool, string) { return a.target >= 0, "" }
func (a *app) Arrived(context.Context, []Move) bool          { return a.target >= 0 }

func (a *app) search(t *testing.T, s *Search, lead Lead) (way string, outcome Outcome) {
	path, outcome := s.Run(t.Context(), a, a.Look(t.Context()), lead)
	var names []string
	for _, action := range path.Actions {
		names = append(names, action.Chain[0].Arg.Text)
	}
	return strings.Join(names, " > "), outcome
}

const (
	bar    = `<button aria-haspopup=menu>File</button><button>More</button><button aria-haspopup=menu>Delete</button>`
	export = `<button key=it>Export</button>`
)

func TestASearchFindsTheWayAndLeavesHarmfulControlsAlone(t *testing.T) {
	for _, c := range []struct {
		panels  map[string]string
		way     string
		outcome Outcome
	}{
		{map[string]string{"More": export}, "More", Found},
		{map[string]string{"File": export}, "File", Stumbled},
		{map[string]string{"More": `<button>Tools</button>`, "Tools": export}, "More > Tools", Stumbled},
		{map[string]string{"Delete": export}, "", Exhausted},
	} {
		a := &app{bar: bar, panels: c.panels}
		way, outcome := a.search(t, new(Search), Lead{Words: "Export"})
		if way != c.way || outcome != c.outcome || slices.Contains(a.clicked, "Delete") {
			t.Errorf("%v: got %q and outcome %d, after %q", c.panels, way, outcome, a.clicked)
		}
	}
}

func TestASearchGoesOnInANewRunWhenThePageIsLost(t *testing.T) {
	var s Search
	fresh := func() *app { return &app{bar: bar, panels: map[string]string{"File": export}, stuck: "More"} }
	if _, outcome := fresh().search(t, &s, Lead{}); outcome != Astray {
		t.Fatalf("the first run has outcome %d", outcome)
	}
	if way, outcome := fresh().search(t, &s, Lead{}); way != "File" || outcome != Found {
		t.Errorf("the second run gives %q and outcome %d", way, outcome)
	}
}

func TestASearchStartsOnlyWithAllowedMoves(t *testing.T) {
	a := &app{bar: bar, panels: map[string]string{"More": export, "File": `<button>Print</button>`}}
	var s Search
	_, outcome := a.search(t, &s, Lead{Allowed: func(m Move) bool { return m.Kind != Overflow }})
	if outcome != Exhausted || !slices.Equal(s.Places(), []string{"File"}) {
		t.Errorf("got outcome %d, in %q", outcome, s.Places())
	}
}

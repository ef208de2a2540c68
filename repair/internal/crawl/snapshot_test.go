package crawl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/repairtest"
)

// snapshotOf returns a page at a path, and its element that is marked with key=it.
func snapshotOf(path, markup string) (*snapshot, int) {
	screen, it := repairtest.Screen(markup)
	screen.URL = "http://127.0.0.1" + path
	look := &page.Look{Screen: screen, Details: map[int]page.Detail{}}
	for i, e := range screen.Elements {
		leaf := i == len(screen.Elements)-1 || screen.Nodes[i+1].Parent != i
		look.Details[i] = page.Detail{Own: leaf && e.Text != ""}
	}
	return newSnapshot(look, routes{}), it
}

func TestPagesThatDifferOnlyInTheirDataAreOneState(t *testing.T) {
	const order = `<h1>%s</h1><p>%s</p><button>Reorder</button>%s`
	first, _ := snapshotOf("/orders/17", fmt.Sprintf(order, "Mugs", "2 items", ""))
	for _, c := range []struct {
		path, more string
		same       bool
	}{
		{"/orders/204", "", true},
		{"/returns/204", "", false},
		{"/orders/204", "<button>Track</button>", false},
		{"/orders/204", `<p role=alert>Late</p>`, false},
	} {
		other, _ := snapshotOf(c.path, fmt.Sprintf(order, "Plates", "9 items", c.more))
		if (other.id() == first.id()) != c.same {
			t.Errorf("%s with %q has the features %v", c.path, c.more, other.features)
		}
	}
}

func TestAControlIsAsHarmfulAsItsFormOrItsQuestion(t *testing.T) {
	for markup, harmful := range map[string]bool{
		`<form action=/notes><button key=it>Submit</button></form>`:      false,
		`<form action=/account/delete><button key=it>OK</button></form>`: true,
		`<dialog><p>Delete it?</p><button key=it>Yes</button></dialog>`:  true,
		`<dialog><p>Delete it?</p><button key=it>No</button></dialog>`:   false,
		`<button key=it>Clear filters</button>`:                          false,
	} {
		s, it := snapshotOf("/", markup)
		if why := new(Options).forbidden(s, it); (why != "") != harmful {
			t.Errorf("%s: got %q", markup, why)
		}
		if why := (&Options{Destructive: true}).forbidden(s, it); why != "" {
			t.Errorf("%s is refused though all is allowed: %s", markup, why)
		}
	}
}

func TestTheEffectsOfAStepAreWhatLastsOfItsChanges(t *testing.T) {
	const button = `<button>Save</button>`
	before, _ := snapshotOf("/", button+`<p>Draft</p>`)
	click := compose.Step{Kind: locator.Click, Target: locator.Chain{{Method: "getByText", Arg: locator.Text("Save")}}}
	for _, c := range []struct{ path, markup, want string }{
		{"/", `<p>Draft</p>`, ""},
		{"/", `<p>Draft</p><p>Saved at 10:41</p>`, ""},
		{"/", `<p>Saved</p>`, `shows "Saved", hides "Draft"`},
		{"/done", `<h1>Thanks</h1>`, `shows "Thanks", opens /done`},
	} {
		after, _ := snapshotOf(c.path, button+c.markup)
		var got []string
		for _, e := range effects(before, after, []compose.Step{click}) {
			got = append(got, e.Comment)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", c.markup, got, c.want)
		}
	}
}

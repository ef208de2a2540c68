package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// A locator checks whatever it demands: a test that clicks a button by its role fails once that is a div.

// lostDemand returns a reason if the element no longer is what the old locator demanded, or the new one does not ask.
func lostDemand(p pair) *reason.Reason {
	if len(p.now.hits) == 0 {
		return nil
	}
	was, now, at := p.was.Chain.Demands(), p.now.Chain.Demands(), where(p.now.Step)
	i, e := p.now.target()
	control := p.now.screen.Control(i) >= 0
	role, kind, wasControl := was.Role, was.Type, true
	if p.seen() {
		j, old := p.was.target()
		wasControl = p.was.screen.Control(j) >= 0
		if own := p.was.hits[0] == j; role == "" && was.Tag != "" && own && (wasControl || old.Role == "heading") {
			role = old.Role // a tag brings its role along
		}
		if old.Type == "password" {
			kind = old.Type
		}
	}
	typed := e.Tag == "input" && e.Role != "button"
	switch {
	case kind == "password" && typed && e.Type != kind:
		return reason.New(reason.PasswordShown, at, page.Describe(e))
	case kind != "" && typed && e.Type != kind && e.Type+kind != "text":
		return reason.New(reason.LostType, at, page.Describe(e), kind)
	case role != "" && e.Role != role && (!control || !wasControl):
		return reason.New(reason.LostRole, at, page.Describe(e), role)
	case was.Name && e.Label == "":
		return reason.New(reason.LostName, at, page.Describe(e))
	case was.Role != "" && now.Role == "":
		return reason.New(reason.AsksLess, at, "the role "+was.Role)
	case was.Name && !now.Name:
		return reason.New(reason.AsksLess, at, "an accessible name")
	case was.Words && len(p.now.Chain.Words()) == 0:
		return reason.New(reason.AsksLess, at, "any words")
	case was.Type != "" && typed && now.Type == "":
		return reason.New(reason.AsksLess, at, "the type "+was.Type)
	}
	return nil
}

// lostState finds a name that a check asked for and that may be a state, as in li.done or .badge-paid, where the new
// locator is not shown to ask for the same. The element's text does not show that.
func (t *traces) lostState(p pair) (f Finding, found bool) {
	if p.was.acts() || !p.seen() {
		return f, false
	}
	was, now := p.was.Chain.Demands(), p.now.Chain.Demands()
	_, old := p.was.target()
	classes, gained := strings.Fields(old.Class), observe.Without(now.Names, was.Names)
	for _, name := range observe.Without(was.Names, now.Names) {
		identifies := name == old.LocalID() || name == old.TestID || name == old.Name
		qualifies := len(was.Names) > 1 || slices.Index(classes, name) > 0
		// The first class says what an element is, where the locator has another for its state.
		identifies = identifies || len(was.Names) > 1 && len(now.Names) == len(was.Names) && slices.Index(classes, name) == 0
		switch {
		case identifies, locator.Incidental(name) && len(was.Names) > 1, !p.presence() && !qualifies:
		case slices.ContainsFunc(gained, func(other string) bool {
			return respells(name, other, classes) || t.renames(p, name, other) != ""
		}):
		case len(gained) == 0:
			return fails(p.now.Step, reason.New(reason.AsksLess, where(p.now.Step), fmt.Sprintf("%q", name))), true
		default:
			return unproved(p.now.Step, reason.New(reason.MayBeOtherState, where(p.now.Step), gained[0], name)), true
		}
	}
	return f, false
}

// respells reports whether a new name has all the words that tell an old one from its element's other classes.
func respells(old, name string, classes []string) bool {
	others := locator.Parts(strings.Join(observe.Without(classes, []string{old}), " "))
	own := observe.Without(locator.Parts(old), others)
	if len(own) == 0 {
		own = locator.Parts(old)
	}
	return len(own) > 0 && len(observe.Without(own, locator.Parts(name))) == 0
}

// renames says for a person what shows that the app has renamed a name of a check, or returns "". In the page's sources
// the new one has to stand where the old one stood, and that has to be gone.
func (t *traces) renames(p pair, old, name string) string {
	for _, r := range t.diff.Renames(old) {
		if r.New == name {
			return fmt.Sprintf("%s:%d of the app renames %q to %q", r.At.File, r.At.Line, old, name)
		}
	}
	left, sought := mentionsOf(p.now)[old]
	if sought && len(left) == 0 && mention.SamePlace(mentionsOf(p.was)[old], mentionsOf(p.now)[name]) {
		return fmt.Sprintf("the page's sources have %q where they had %q", name, old)
	}
	return ""
}

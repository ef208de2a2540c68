package crawl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/match"
)

// maxEffects is how many elements are looked at for checks.
const maxEffects = 10

// effect is a check that fails before an action and holds after it. Its Comment says so in words: shows "Saved".
type effect = compose.Step

func sameEffect(a, b effect) bool {
	return a.Kind == b.Kind && a.Value == b.Value && a.Attribute == b.Attribute && a.Target.String() == b.Target.String()
}

// holds reports whether Playwright would pass a check on the snapshot.
func (s *snapshot) holds(check effect) bool {
	hits := s.find(check.Target)
	switch {
	case check.Kind == compose.URL:
		return s.relative() == check.Value
	case check.Kind == compose.Hidden && len(hits) == 0:
		return true
	case len(hits) != 1:
		return false
	}
	switch e := s.Elements[hits[0]]; check.Kind {
	case compose.Visible, compose.Hidden:
		return e.Hidden == (check.Kind == compose.Hidden)
	case compose.Checked, compose.Unchecked:
		return s.Nodes[hits[0]].Empty == (check.Kind == compose.Unchecked)
	case compose.Attribute:
		return e.Attrs[check.Attribute] == check.Value
	case compose.Enabled:
		return !s.Details[hits[0]].Disabled
	default:
		return e.Text == check.Value
	}
}

// lacks reports whether a locator finds nothing that is shown.
func (s *snapshot) lacks(target locator.Chain) bool {
	return s.holds(effect{Kind: compose.Hidden, Target: target})
}

// relative returns the address without its origin.
func (s *snapshot) relative() string {
	return strings.TrimPrefix(s.URL, s.address.Scheme+"://"+s.address.Host)
}

// telling returns the shown elements that say something and that another snapshot lacks, the most telling first.
func (s *snapshot) telling(other *snapshot, steps []compose.Step) (found []int) {
	identity := func(e match.Element) string { return e.Tag + "\x00" + e.Label + "\x00" + e.Text }
	had := map[string]bool{}
	for i, e := range other.Elements {
		if other.shown(i) {
			had[identity(e)] = true
		}
	}
	weights := map[int]int{}
	for i, e := range s.Elements {
		words := cmp.Or(e.Label, e.Text)
		if !s.shown(i) || had[identity(e)] || len(words) > 100 || garbled.MatchString(words) ||
			len([]rune(words)) < 2 && e.TestID == "" && e.ID == "" {
			continue
		}
		announced := s.Closest(i, func(at int) bool {
			return s.Elements[at].Role == "status" || s.Elements[at].Role == "alert" || s.has(at, "aria-live")
		}) >= 0
		echoes := slices.ContainsFunc(steps, func(step compose.Step) bool {
			return len(step.Value) > 3 && strings.Contains(words, step.Value)
		})
		switch own := s.Details[i].Own; {
		case lexicon.Volatile.MatchString(words) || e.Role == "tooltip":
			continue
		case own && (announced || echoes):
			weights[i] = 5
		case isDialog(e) && e.Label != "", e.Role == "heading" && !explore.Record(s.Screen, i):
			weights[i] = 4
		case own && s.Control(i) < 0 && !s.chrome(i):
			weights[i] = 3
		case s.operable(i) && words != "":
			weights[i] = 2
		case own && s.Control(i) < 0:
			weights[i] = 1
		default:
			continue
		}
		found = append(found, i)
	}
	slices.SortStableFunc(found, func(a, b int) int { return weights[b] - weights[a] })
	return found[:min(len(found), maxEffects)]
}

// effects returns what a person can see of the last of some steps, the most telling first. before is the snapshot just
// before that step.
func effects(before, after *snapshot, steps []compose.Step) (found []effect) {
	add := func(check effect) {
		if after.holds(check) && !before.holds(check) &&
			!slices.ContainsFunc(found, func(f effect) bool { return sameEffect(f, check) }) {
			found = append(found, check)
		}
	}
	for _, i := range after.telling(before, steps) {
		e := after.Elements[i]
		words := fmt.Sprintf("shows %q", cut(cmp.Or(e.Label, e.Text), 50))
		worded := func(chain locator.Chain) bool {
			return len(chain[len(chain)-1:].Words()) > 0 && len(before.find(chain)) <= 1
		}
		if target := after.locate(i, false,
			func(c locator.Chain) bool { return worded(c) && before.lacks(c) }); target != nil {
			add(effect{Kind: compose.Visible, Target: target, Comment: words})
		} else if target := after.locate(i, false, nil); target != nil && e.Text != "" && len(e.Text) <= 100 &&
			!lexicon.Volatile.MatchString(e.Text) {
			add(effect{Kind: compose.Text, Target: target, Value: e.Text, Comment: words})
		}
	}
	gained := len(found)
	address := after.relative()
	lasting := !lexicon.Volatile.MatchString(address) && !identifying.MatchString(address) &&
		!strings.Contains(after.route, "*")
	if lasting && pathOf(after.address) != pathOf(before.address) {
		add(effect{Kind: compose.URL, Value: address, Comment: "opens " + address})
		if len(found) > gained && gained > 1 {
			found = slices.Insert(found[:gained], 1, found[gained])
		}
	}
	last := steps[len(steps)-1]
	if hits := after.find(last.Target); len(hits) == 1 {
		for _, state := range []string{"expanded", "pressed", "selected", "checked"} {
			if value := after.Elements[hits[0]].Attrs["aria-"+state]; value == "true" || value == "false" {
				words := map[string]string{"true": "leaves it ", "false": "leaves it not "}[value] + state
				add(effect{Kind: compose.Attribute, Target: last.Target, Attribute: "aria-" + state, Value: value, Comment: words})
			}
		}
	}
	if after.route == before.route {
		for _, i := range before.telling(after, steps) {
			if target := before.locate(i, false, after.lacks); target != nil && len(found) < maxEffects+2 {
				e := before.Elements[i]
				add(effect{
					Kind: compose.Hidden, Target: target, Comment: fmt.Sprintf("hides %q", cut(cmp.Or(e.Label, e.Text), 50)),
				})
			}
		}
	}
	return found
}

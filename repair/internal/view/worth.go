package view

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/match"
)

// unrelated is the most that an element is worth which has nothing to do with what a view is about.
const unrelated = 0.5

// weigh says of each element how much a model needs to see it. One that is worth nothing is never shown.
func (v *outline) weigh() []float64 {
	worth, pull := make([]float64, len(v.Elements)), v.matches()
	if !v.OnlyMatches {
		for n, i := range v.Focus {
			pull[i] += 8 / float64(1+n/2)
		}
	}
	for _, i := range v.Marked {
		pull[i] += 30
	}
	near, layers := v.spread(pull), explore.Layers(v.Screen)
	fresh := make([]bool, len(v.Elements))
	for _, i := range slices.Concat(v.Fresh, v.Only) {
		fresh[i] = true
	}
	for i, e := range v.Elements {
		plain, control := v.plain(i), v.Control(i)
		speaks := control == i || explore.Pressable(v.Screen, i) && control < 0 || v.IsFrame(i) || v.isEditor(i) ||
			v.Nodes[i].Scrolls && e.Tag != "html" ||
			v.ownText[i] && (control < 0 || e.Text != v.Elements[control].Text) || e.Role == "img" && e.Label != ""
		switch {
		case len(v.Inside) > 0 && !v.Within(i, v.Inside...), len(v.Only) > 0 && !fresh[i]:
		case pull[i] > 0:
			worth[i] = 1 + pull[i]
		case e.Tag == "option", plain && !speaks:
		case len(v.Inside) > 0:
			worth[i] = float64(1+flag(speaks)) * float64(1+2*flag(explore.Shown(e)))
		case !explore.Shown(e) && near[i] < 1, v.OnlyMatches && near[i] == 0:
		case speaks:
			worth[i] = 0.2 + near[i] + 0.3*float64(flag(control == i || e.Role == "heading")) +
				1.2*float64(flag(fresh[i])+flag(v.Within(i, layers...)))
		default:
			worth[i] = near[i]
		}
		if !explore.Shown(e) && !slices.Contains(v.Marked, i) {
			worth[i] /= 3
		}
	}
	if len(v.Inside) == 0 && !v.OnlyMatches {
		v.thinRows(worth)
	}
	return worth
}

// thinRows lowers the worth of a part of a row of data once a few of its kind are worth more.
func (v *outline) thinRows(worth []float64) {
	const few = 2
	kinds := map[string][]int{}
	for i, e := range v.Elements {
		if worth[i] > 0 && e.Row != "" && v.InData(i) {
			kind := indexes.ReplaceAllString(e.XPath, "") + " " + e.Class
			kinds[kind] = append(kinds[kind], i)
		}
	}
	for _, all := range kinds {
		slices.SortStableFunc(all, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
		for n, i := range all[min(few, len(all)):] {
			worth[i] /= float64(3 * (n + 1))
		}
	}
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// plain reports whether an element has nothing by which a locator could name it.
func (v *outline) plain(i int) bool {
	e := v.Elements[i]
	return (e.Role == "" || e.Role == "cell") && e.ID+e.TestID+e.Class == "" || e.Tag == "html" ||
		v.Closest(v.Nodes[i].Parent, func(at int) bool { return v.Elements[at].Tag == "svg" }) >= 0
}

func (v *outline) isEditor(i int) bool {
	return v.Nodes[i].Editable && (v.Nodes[i].Parent < 0 || !v.Nodes[v.Nodes[i].Parent].Editable)
}

// matches scores the elements by the words that they have. A rare word counts most.
func (v *outline) matches() []float64 {
	scores, holders := make([]float64, len(v.Elements)), map[string][]int{}
	for i, e := range v.Elements {
		if len(v.Words) == 0 {
			break
		}
		text := strings.ToLower(v.Mask(searched(e, v.ownText[i])))
		for _, word := range v.Words {
			if held := holders[word]; strings.Contains(text, strings.ToLower(word)) && !slices.Contains(held[max(len(held)-1, 0):], i) {
				holders[word] = append(held, i)
			}
		}
	}
	for _, word := range v.Words {
		for _, i := range holders[word] {
			scores[i] += 3 / math.Pow(float64(len(holders[word])), 0.8)
		}
	}
	return scores
}

func searched(e match.Element, ownText bool) string {
	parts := []string{e.Role, e.Tag, e.ID, e.TestID, e.Class, e.Name, e.Title, e.Placeholder, e.Alt, e.Href, e.AriaLabel}
	if e.Role != "row" {
		parts = append(parts, e.Label)
	}
	if ownText {
		parts = append(parts, e.Text)
	}
	for name, value := range e.Attrs {
		parts = append(parts, name, value)
	}
	return strings.Join(parts, "\n")
}

// spread gives the elements around those that pull a share of that, which fades with each step through the tree. A
// container shares less with each child the more it has.
func (v *outline) spread(pull []float64) []float64 {
	const up, down, least = 0.7, 0.75, 0.25
	near, children := slices.Clone(pull), make([]int, len(pull))
	for i, node := range slices.Backward(v.Nodes) {
		if node.Parent >= 0 {
			near[node.Parent] = max(near[node.Parent], up*near[i])
			children[node.Parent]++
		}
	}
	for i, node := range v.Nodes {
		if node.Parent >= 0 {
			near[i] = max(near[i], near[node.Parent]*down/math.Pow(float64(children[node.Parent]), 0.3))
		}
	}
	for i := range near {
		if near[i] < least {
			near[i] = 0
		}
	}
	return near
}

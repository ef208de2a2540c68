package locator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// maxIndex is the highest index that darn tries in place of a locator's own.
const maxIndex = 30

func stableResource(e match.Element) bool {
	return e.ID != "" && !strings.ContainsAny(e.LocalID(), " /") && !match.Obfuscated(e.LocalID())
}

// proposeNative is Propose for a link of Appium's.
func (g Goal) proposeNative(old Link) [][]Chain {
	nodes := g.parts()
	var same, poorer []Link
	for _, i := range nodes[:min(len(nodes), 4)] {
		good, rest := g.sameStrategy(old, i)
		same = append(same, good...)
		poorer = append(poorer, rest...)
	}
	seen := map[string]bool{old.String(): true}
	round := func(links []Link, fresh ...native) (chains []Chain) {
		for _, n := range fresh {
			// A locator that scrolls has to go on doing so.
			if old.Scrolls() && n.by == ByUISelector {
				n.value = uiScrollTo(n.value)
			}
			if l := (Link{
				Method: "locator", Arg: Text(n.selector()), Dialect: old.Dialect, Style: old.Style,
			}); l.Scrolls() == old.Scrolls() {
				links = append(links, l)
			}
		}
		for _, l := range links {
			if n, _ := l.native(); !seen[l.String()] && !strings.HasPrefix(n.value, "/hierarchy") &&
				!strings.HasPrefix(n.value, "/AppiumAUT") {
				seen[l.String()] = true
				chains = append(chains, Chain{l})
			}
		}
		return chains
	}
	if old.Method != "locator" {
		return [][]Chain{round(same)}
	}
	named, paths, weak := g.nativeLocators(old, nodes)
	was, _ := old.native()
	if !old.Counts() {
		// Ids that only a build tells apart are no better for being in the team's own strategy.
		same = slices.DeleteFunc(same, func(l Link) bool {
			return l.Element().ID != old.Element().ID && !stableResource(l.Element())
		})
		return [][]Chain{
			round(same, slices.Concat(named, paths)...), round(poorer, slices.Concat(g.scopedNative(paths), weak)...),
		}
	}
	// An index breaks with the next change of layout, so it stays only if nothing else singles the element out.
	unindexed := slices.Concat(named, paths, g.scopedNative(paths))
	var first []native
	for _, n := range unindexed {
		n.index = "0"
		if was.index != "" {
			first = append(first, n)
		}
	}
	return [][]Chain{
		round(nil, unindexed...), round(nil, first...), round(slices.Concat(same, g.reindexedNative(old), poorer), weak...),
	}
}

// parts returns the goal's nodes and, for a control, the captions and icons in it. A tap on any of them is a tap on the
// control.
func (g Goal) parts() []int {
	if g.List {
		return g.Elements[:1]
	}
	nodes, control := slices.Clone(g.Elements), g.Screen.Control(g.Elements[0])
	for i := control; control >= 0 && i < len(g.Screen.Elements) && g.Screen.Within(i, control) && len(nodes) < 12; i++ {
		if g.Screen.Control(i) == control && !slices.Contains(nodes, i) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// nativeAttributes returns the platform's names for a view's accessibility id and for its text.
func (g Goal) nativeAttributes() (key, text string) {
	if g.Screen.Platform() == page.IOS {
		return "name", "label"
	}
	return "content-desc", "text"
}

// nativeLocators returns those that name one of the nodes, in the order of preference: test id, id, description, text.
// The same as XPaths follow, for a definition whose strategy cannot change, and then those that say little.
func (g Goal) nativeLocators(old Link, nodes []int) (named, paths, weak []native) {
	ios := g.Screen.Platform() == page.IOS
	key, text := g.nativeAttributes()
	var ranks [5][]native
	for _, i := range nodes {
		e := g.Screen.Elements[i]
		add := func(rank int, attribute, value string, locators ...native) {
			if literal, ok := xpathString(value); ok && viewClass.FindString(e.Tag) == e.Tag && !strings.Contains(e.Tag, "$") {
				locators = append(locators, native{by: ByXPath, value: "//" + e.Tag + "[@" + attribute + "=" + literal + "]"})
			}
			ranks[rank] = append(ranks[rank], locators...)
		}
		if e.TestID != "" {
			add(0, key, e.TestID, native{by: ByAccessibilityID, value: e.TestID})
		}
		if stableResource(e) {
			add(1, "resource-id", e.ID, native{by: ByID, value: e.ID},
				native{by: ByUISelector, value: uiSelector("resourceId", e.ID)})
		} else if e.ID != "" {
			weak = append(weak, native{by: ByID, value: e.ID})
		}
		if g.List {
			continue
		}
		// Any text but a control's, or what the locator had already, may be what the test is about to read.
		words := e.Text
		if !fits(words) || g.Screen.Control(i) < 0 && len(Chain{old}.Words()) == 0 && old.Arg.Text != "" {
			words = ""
		}
		switch label := cmp.Or(e.AriaLabel, words); {
		case ios && fits(label):
			add(2, text, label, native{by: ByAccessibilityID, value: label},
				native{by: ByPredicate, value: predicate(text, label)},
				native{by: ByPredicate, value: predicate("type", e.Tag, text, label)})
		case ios && fits(e.Placeholder):
			add(3, "placeholderValue", e.Placeholder,
				native{by: ByPredicate, value: predicate("placeholderValue", e.Placeholder)})
		case ios:
		case fits(e.AriaLabel):
			add(2, key, e.AriaLabel, native{by: ByAccessibilityID, value: e.AriaLabel},
				native{by: ByUISelector, value: uiSelector("description", e.AriaLabel)})
		}
		if !ios && words != "" {
			add(3, text, words, native{by: ByUISelector, value: uiSelector(text, words)})
			if stableResource(e) {
				ranks[4] = append(ranks[4], native{by: ByUISelector, value: uiSelector("resourceId", e.ID, text, words)})
			}
		}
		if !ios && fits(e.Placeholder) {
			add(4, "hint", e.Placeholder)
		}
	}
	for _, n := range slices.Concat(ranks[:]...) {
		if n.by == ByXPath {
			paths = append(paths, n)
		} else {
			named = append(named, n)
		}
	}
	return named, paths, append(weak, native{by: ByClass, value: g.Screen.Elements[nodes[0]].Tag})
}

// scopedNative returns the paths inside the goal's row, and inside the views around it that have a name.
func (g Goal) scopedNative(paths []native) (scoped []native) {
	ios := g.Screen.Platform() == page.IOS
	_, text := g.nativeAttributes()
	var containers []string
	for _, at := range g.between() {
		e := g.Screen.Elements[at]
		if key := g.rowKey(at); key != "" && (e.Role == "item" || e.Role == "listitem") {
			list := g.Screen.Elements[g.Screen.Nodes[at].Parent].Tag
			containers = append(containers, "//"+list+"/*[.//*[@"+text+"="+xpathText(key)+"]]")
		}
		if stableResource(e) {
			containers = append(containers, "//*[@resource-id="+xpathText(e.ID)+"]")
		} else if ios && e.TestID != "" {
			containers = append(containers, "//*[@name="+xpathText(e.TestID)+"]")
		}
	}
	for _, container := range containers[:min(len(containers), 3)] {
		for _, n := range append(slices.Clip(paths), native{value: "//" + g.Screen.Elements[g.Elements[0]].Tag}) {
			scoped = append(scoped, native{by: ByXPath, value: container + n.value})
		}
	}
	return scoped
}

// reindexedNative returns the link with its one index changed. Among data a new order may be the bug.
func (g Goal) reindexedNative(old Link) (links []Link) {
	indexes := indexesIn(old.compounds())
	for n := 0; n <= maxIndex && len(indexes) == 1 && g.Screen.Fixed(g.Elements[0]); n++ {
		l := old
		l.Arg = Text(applySplices(old.Arg.Text, []splice{indexes[0].setValue(strconv.Itoa(n))}))
		links = append(links, l)
	}
	return links
}

// ScrollingTo returns the locators with which Android scrolls to an element, best first.
func ScrollingTo(d Dialect, screen *page.Screen, element int) []Chain {
	seed := d.Link(Written{ByUISelector, uiScrollTo("")})
	if d == AppiumLibrary {
		seed = d.Link(Written{ForElement, "android=" + uiScrollTo("")})
	}
	return Goal{Screen: screen, Elements: []int{element}}.proposeNative(seed)[0]
}

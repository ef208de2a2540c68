package repairtest

import (
	"path"
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
	"github.com/darn-ci/darn/repair/match/matchtest"
)

// Screen returns what a browser would show of some markup, and the element that is marked with key=it, or -1.
func Screen(markup string) (s *page.Screen, it int) {
	parsed := matchtest.Parse(markup)
	s = &page.Screen{URL: "http://127.0.0.1/", Elements: parsed.Elements}
	for _, e := range s.Elements {
		above := func(parent match.Element) bool { return parent.XPath == path.Dir(e.XPath) }
		_, required := e.Attrs["required"]
		empty := (e.Tag == "input" || e.Tag == "select") && e.Attrs["value"] == ""
		parent := slices.IndexFunc(s.Elements, above)
		s.Nodes = append(s.Nodes, page.Node{Parent: parent, Empty: empty, Missing: empty && required})
	}
	return s, append(parsed.Keys["it"], -1)[0]
}

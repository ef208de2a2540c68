package recording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

type heading struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	Lang  string `json:"lang,omitempty"`
}

// element holds nothing that follows from its place: no paths, and no row or section that is its parent's.
// So a change to one element of a page changes few lines.
type element struct {
	Depth int `json:"depth"`
	match.Element
	// Parent is set only at the top of a frame, whose content follows the page around it.
	page.Node
}

func flatten(s *page.Screen) []*element {
	elements := make([]*element, len(s.Elements))
	for i, e := range s.Elements {
		own := &element{Element: e, Node: s.Nodes[i]}
		own.XPath, own.IDXPath, own.Parent = "", "", 0
		if parent := s.Nodes[i].Parent; parent >= 0 {
			own.Depth = elements[parent].Depth + 1
			if s.IsFrame(parent) {
				own.Parent = parent
			}
			if e.Row == s.Elements[parent].Row {
				own.Row = ""
			}
			if e.Section == s.Elements[parent].Section {
				own.Section = ""
			}
		}
		elements[i] = own
	}
	return elements
}

func unflatten(h heading, elements []*element) *page.Screen {
	s := &page.Screen{URL: h.URL, Title: h.Title, Lang: h.Lang}
	open, counts := map[int]int{}, map[string]int{}
	for i, own := range elements {
		e, node := own.Element, own.Node
		e.Attrs = maps.Clone(e.Attrs)
		if topOfFrame := node.Parent > 0 && node.Parent < i; !topOfFrame {
			node.Parent = -1
			if above, ok := open[own.Depth-1]; ok {
				node.Parent = above
			}
		}
		var parent match.Element
		if node.Parent >= 0 {
			parent = s.Elements[node.Parent]
		}
		if node.Parent >= 0 && s.IsFrame(node.Parent) {
			parent = match.Element{XPath: parent.XPath, IDXPath: parent.XPath}
		}
		siblings := fmt.Sprint(node.Parent, " ", e.Tag)
		counts[siblings]++
		step := fmt.Sprintf("/%s[%d]", e.Tag, counts[siblings])
		e.XPath, e.IDXPath = parent.XPath+step, parent.IDXPath+step
		e.Row, e.Section = cmp.Or(e.Row, parent.Row), cmp.Or(e.Section, parent.Section)
		if e.ID != "" {
			e.IDXPath = "//*[@id='" + e.ID + "']"
		}
		s.Elements = append(s.Elements, e)
		s.Nodes = append(s.Nodes, node)
		open[own.Depth] = i
	}
	return s
}

// difference returns the lines that make a screen from an earlier one.
func difference(earlier, now []*element) (lines []line) {
	text := func(e *element) string {
		data, _ := json.Marshal(e) // it has only plain fields
		return string(data)
	}
	texts, places := make([]string, len(earlier)), map[string]int{}
	for i, e := range earlier {
		texts[i] = text(e)
		places[texts[i]] = i
	}
	var run *[2]int
	for _, e := range now {
		own := text(e)
		switch at, known := places[own]; {
		case run != nil && run[1] < len(texts) && texts[run[1]] == own:
			run[1]++
		case known:
			run = &[2]int{at, at + 1}
			lines = append(lines, line{Keep: run})
		default:
			run = nil
			lines = append(lines, line{Element: e})
		}
	}
	return lines
}

package page

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/match"
)

// displayWidth is what a display's shorter side is scaled to, so that distances mean the same on any device.
const displayWidth = 540

var identifier = regexp.MustCompile(`^[a-z][\w.:-]*$|^[A-Z]\w*([a-z][A-Z]|[_.]\w)[\w.-]*$`)

// Identifier reports whether an accessibility id reads as a developer's name for a view, and not as words for a person.
func Identifier(name string) bool { return identifier.MatchString(name) }

// tidy drops the signs of icon fonts, which say nothing.
func tidy(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Co, r)
	}), " ")
	return fmt.Sprintf("%.300s", text)
}

// screen returns the views as elements. A field's value is left out.
func (h *Hierarchy) screen(platform Platform) *Screen {
	s := &Screen{
		URL: string(platform) + "://app/", Elements: make([]match.Element, len(h.views)), Nodes: make([]Node, len(h.views)),
	}
	scale := func(n int) int { return n }
	if size := h.views[0].bounds.Size(); min(size.X, size.Y) > displayWidth {
		scale = func(n int) int { return n * displayWidth / min(size.X, size.Y) }
	}
	counts := map[string]int{}
	for i, v := range h.views {
		var parent match.Element
		if v.parent >= 0 {
			parent = s.Elements[v.parent]
		}
		siblings := fmt.Sprint(v.parent, " ", v.class)
		counts[siblings]++
		step := fmt.Sprintf("/%s[%d]", strings.ReplaceAll(v.class, "/", "."), counts[siblings])
		e := match.Element{
			Tag: v.class, ID: v.id, TestID: v.testID, AriaLabel: tidy(v.description), Placeholder: tidy(v.hint), Role: v.role,
			Attrs: v.states(),
			XPath: parent.XPath + step, IDXPath: parent.IDXPath + step, Hidden: v.hidden,
			X: scale(v.bounds.Min.X), Y: scale(v.bounds.Min.Y), Width: scale(v.bounds.Dx()), Height: scale(v.bounds.Dy()),
		}
		if v.id != "" {
			e.IDXPath = "//*[@id='" + v.id + "']"
		}
		if v.password {
			e.Type = "password"
		}
		if v.role == "popup" {
			e.Role = ""
		}
		s.Elements[i] = e
		s.Nodes[i] = Node{Parent: v.parent, Scrolls: v.scrolls, Modal: v.role == "dialog", Empty: v.empty ||
			v.role == "checkbox" && !v.checked}
	}
	h.readTexts(s)
	h.readSurroundings(s)
	return s
}

// states returns the attributes that a web page would have.
func (v view) states() (attributes map[string]string) {
	for name, holds := range map[string]bool{
		"disabled": v.disabled, "aria-checked": v.checked, "aria-selected": v.selected && v.role == "tab",
	} {
		if holds {
			if attributes == nil {
				attributes = map[string]string{}
			}
			attributes[name] = "true"
		}
	}
	return attributes
}

// readTexts gives each element the text inside it, and each control the label that a person knows it by.
func (h *Hierarchy) readTexts(s *Screen) {
	first := make([]string, len(h.views)) // the first words in each, but for those of another control
	for i, v := range slices.Backward(h.views) {
		e := &s.Elements[i]
		if v.role != "textbox" {
			e.Text = tidy(v.text)
		}
		first[i] = e.Text
		for _, k := range v.kids {
			e.Text = tidy(e.Text + " " + s.Elements[k].Text)
			if !slices.Contains(allRoles, s.Elements[k].Role) || len(v.kids) == 1 {
				first[i] = cmp.Or(first[i], first[k])
			}
		}
		for _, k := range append([]int{i}, v.kids...) {
			if k == i || !slices.Contains(allRoles, s.Elements[k].Role) {
				first[i] = cmp.Or(first[i], s.Elements[k].AriaLabel)
			}
		}
		if e.Label = e.AriaLabel; slices.Contains(allRoles, e.Role) || e.Role == "heading" {
			e.Label = cmp.Or(e.AriaLabel, first[i], e.Placeholder)
		}
	}
}

// readSurroundings finds the title, and each element's row, section and neighbours.
func (h *Hierarchy) readSurroundings(s *Screen) {
	var texts []int
	for i, v := range h.views {
		if e := &s.Elements[i]; v.text != "" && e.Text != "" && !e.Hidden {
			if texts = append(texts, i); s.Title == "" && s.Control(i) < 0 && h.above(i, "toolbar", "dialog") >= 0 {
				s.Title, e.Role, e.Label = e.Text, "heading", e.Text
			}
		}
	}
	for i := range s.Elements {
		e, v := &s.Elements[i], h.views[i]
		if v.parent >= 0 {
			e.Row, e.Section = s.Elements[v.parent].Row, s.Title
		}
		if (e.Role == "item" || e.Role == "listitem") && e.Text != "" {
			e.Row = e.Text
		}
		before, _ := slices.BinarySearch(texts, i)
		after, _ := slices.BinarySearch(texts, v.end)
		for _, at := range slices.Concat(texts[max(before-1, 0):before], texts[after:min(after+1, len(texts))]) {
			e.NeighborText = tidy(fmt.Sprintf("%s %.60s", e.NeighborText, s.Elements[at].Text))
		}
	}
}

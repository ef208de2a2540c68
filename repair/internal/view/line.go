package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// The lengths, in characters, of a text and of an attribute's value, and how many classes and attributes are shown.
const (
	textLength, valueLength = 70, 45
	mostClasses, mostAttrs  = 4, 4
)

// line describes an element, as in: link "Inbox" a#inbox.nav-link href=/mail
func (v *outline) line(i int) string {
	e := v.Elements[i]
	length := textLength * (1 + 3*flag(slices.Contains(v.Marked, i) || len(v.Inside) > 0))
	quoted := func(text string, length int) string { return `"` + reason.Shorten(v.Mask(text), length) + `"` }
	name, parts := e.Label, []string{e.Role}
	if name != "" {
		parts = append(parts, quoted(name, length))
	}
	parts = append(parts, v.selector(i))
	row := v.isRow(i) || slices.Contains(v.Marked, i) && len(e.Text) < textLength
	if (v.ownText[i] || row || v.Control(i) == i && e.Tag != "select") && e.Text != "" && e.Text != name {
		parts = append(parts, "text="+quoted(e.Text, length))
	}
	for _, a := range v.attributes(i, name) {
		if a.value == "" {
			parts = append(parts, a.name)
		} else if value := quoted(a.value, valueLength); strings.Contains(value, " ") {
			parts = append(parts, a.name+"="+value)
		} else {
			parts = append(parts, a.name+"="+value[1:len(value)-1])
		}
	}
	return strings.Join(slices.DeleteFunc(append(parts, v.states(i)...), func(p string) bool { return p == "" }), " ")
}

// selector returns an element's tag, id and classes. A tag that is the role goes without saying.
func (v *outline) selector(i int) string {
	e, text := v.Elements[i], page.Kind(v.Elements[i])
	if text == e.Role {
		text = ""
	}
	if e.ID != "" {
		text += "#" + e.LocalID()
	}
	classes := strings.Fields(e.Class)
	if len(classes) > mostClasses && !slices.Contains(v.Marked, i) && len(v.Inside) == 0 {
		// A class for a state tends to come last.
		classes = append(classes[:mostClasses-1], classes[len(classes)-1])
	}
	for _, class := range classes {
		text += "." + class
	}
	return v.Mask(text)
}

type attribute struct{ name, value string }

// attributes returns those that a locator may use, and that say more than the element's name.
func (v *outline) attributes(i int, name string) (all []attribute) {
	e := v.Elements[i]
	if e.Tag == "select" {
		var options []string
		for _, option := range explore.Options(v.Screen, i) {
			options = append(options, v.Elements[option].Text)
		}
		all = append(all, attribute{"options", strings.Join(options, ", ")})
	}
	address, _, _ := strings.Cut(e.Href, "?")
	all = append(all, []attribute{
		{"testid", e.TestID}, {"name", e.Name}, {"type", e.Type}, {"placeholder", e.Placeholder}, {"title", e.Title},
		{"href", strings.TrimSuffix(address, "#")},
	}...)
	all = slices.DeleteFunc(all, func(a attribute) bool { return a.value == "" || a.value == e.Role })
	most := len(all) + mostAttrs
	for _, key := range slices.Sorted(maps.Keys(e.Attrs)) {
		if len(all) < most && telling(key, e.Attrs[key]) {
			all = append(all, attribute{key, e.Attrs[key]})
		}
	}
	if v.Control(i) == i && name+e.Text+e.Row == "" && len(all) < 2 && e.NeighborText != "" {
		all = append(all, attribute{"near", e.NeighborText})
	}
	return all
}

// telling reports whether an attribute may name an element or give its state.
func telling(name, value string) bool {
	switch name {
	case "aria-expanded", "aria-selected", "aria-checked", "aria-pressed", "aria-current", "for", "disabled", "readonly",
		"multiple", "webkitdirectory", "open":
		return true
	case "aria-disabled", "aria-invalid", "aria-haspopup", "aria-hidden", "aria-sort", "aria-busy":
		return value != "false" && value != "none"
	}
	return strings.HasPrefix(name, "data-") && len(value) <= valueLength && !strings.Contains(name, "value")
}

func (v *outline) states(i int) (all []string) {
	e, node := v.Elements[i], v.Nodes[i]
	ticks, typed := e.Type == "checkbox" || e.Type == "radio", v.Filled(i) && !node.Editable
	for _, state := range []struct {
		name  string
		holds bool
	}{
		{"hidden", !explore.Shown(e)}, {"checked", ticks && !node.Empty}, {"filled", typed}, {"required", node.Missing},
		{"editable", v.isEditor(i)}, {"scrolls", node.Scrolls && e.Tag != "html"},
	} {
		if state.holds {
			all = append(all, fmt.Sprintf("(%s)", state.name))
		}
	}
	return all
}

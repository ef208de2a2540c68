package page

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"
)

// androidRoles maps the ends of class names to roles. The first that fits counts.
var androidRoles = [][2]string{
	{"EditText", "textbox"}, {"AutoCompleteTextView", "textbox"}, {"CheckBox", "checkbox"}, {"RadioButton", "radio"},
	{"Switch", "switch"},
	{"SwitchCompat", "switch"}, {"ToggleButton", "switch"}, {"Spinner", "combobox"}, {"SeekBar", "slider"},
	{"Button", "button"},
	{"ProgressBar", "progressbar"}, {"ListView", "list"}, {"RecyclerView", "list"}, {"GridView", "list"},
	{"Toolbar", "toolbar"}, {"Toast", "status"},
}

var (
	toolbarID = regexp.MustCompile(`(?i)(tool_?bar|action_bar|app_?bar)$`)
	dialogID  = regexp.MustCompile(`:id/(parentPanel|alertTitle|button[123]|grant_dialog|aerr_\w+)$`)
)

func androidView(n *xmlquery.Node) view {
	is := func(attribute string) bool { return n.SelectAttr(attribute) == "true" }
	v := view{
		class: cmp.Or(n.SelectAttr("class"), n.Data), id: n.SelectAttr("resource-id"),
		description: n.SelectAttr("content-desc"), text: n.SelectAttr("text"),
		clickable: is("clickable"), checked: is("checked"), selected: is("selected"), password: is("password"),
		scrolls:  is("scrollable"),
		disabled: n.SelectAttr("enabled") == "false", hidden: n.SelectAttr("displayed") == "false",
	}
	b := &v.bounds
	if _, err := fmt.Sscanf(n.SelectAttr("bounds"), "[%d,%d][%d,%d]", &b.Min.X, &b.Min.Y, &b.Max.X, &b.Max.Y); err != nil {
		*b = image.Rect(0, 0, number(n, "width"), number(n, "height"))
	}
	// React Native and Flutter put their test ids in the description.
	if Identifier(v.description) {
		if v.testID = v.description; strings.ContainsFunc(v.testID, func(r rune) bool { return r < 'a' || r > 'z' }) {
			v.description = ""
		}
	}
	if i := slices.IndexFunc(androidRoles, func(r [2]string) bool { return strings.HasSuffix(v.class, r[0]) }); i >= 0 {
		v.role = androidRoles[i][1]
	}
	switch {
	case v.role == "textbox":
		// An empty field has its hint as its text. Older drivers do not say which of the two that is.
		v.hint, v.empty = n.SelectAttr("hint"), v.text == "" || v.text == n.SelectAttr("hint") || is("showing-hint")
		if v.hint == "" && (v.empty || n.SelectAttr("showing-hint") == "" && !v.password && !is("focused")) {
			v.hint = v.text
		}
	case v.role == "" && is("checkable") && !strings.HasSuffix(v.class, "CheckedTextView"):
		v.role = "checkbox"
	case v.role == "" && toolbarID.MatchString(v.id):
		v.role = "toolbar"
	case v.role == "" && is("heading"):
		v.role = "heading"
	}
	return v
}

// arrangeAndroid gives the views the roles that follow from what is around them.
func (h *Hierarchy) arrangeAndroid() {
	for i := range h.views {
		v := &h.views[i]
		h.App = cmp.Or(h.App, v.node.SelectAttr("package"))
		h.Crashed = h.Crashed || strings.HasPrefix(v.id, "android:id/aerr_")
		h.Busy = h.Busy || v.role == "progressbar" && !v.hidden && v.bounds.Dx() < 2*v.bounds.Dy() && v.text == ""
		if i == 0 {
			continue
		}
		parent := h.views[v.parent]
		switch {
		case v.parent == 0 && v.role == "":
			v.role = h.windowRole(i)
		case strings.HasSuffix(parent.class, "DrawerLayout") && v.bounds.Dx() < parent.bounds.Dx() && v.role != "button",
			strings.HasSuffix(v.id, ":id/design_navigation_view"):
			v.role = cmp.Or(map[string]string{"list": "menu"}[v.role], "navigation")
		case strings.HasSuffix(v.id, ":id/design_bottom_sheet"):
			v.role = "navigation"
		case v.role == "list" &&
			(h.above(i, "navigation", "popup") >= 0 || h.holds(i, func(v view) bool { return v.id == "android:id/title" })):
			v.role = "menu" // of a drawer, of a toolbar, or of settings
		case h.isTabBar(i):
			v.role = "tablist"
		case parent.role == "tablist":
			v.role = "tab"
		case (parent.role == "list" || parent.role == "menu") && v.role == "":
			v.role = h.rowRole(i)
		case v.role == "" && v.clickable && parent.role == "listitem" && 2*v.bounds.Dx() > parent.bounds.Dx():
			v.role = "item"
		case v.role == "" && v.clickable && !v.scrolls && 2*v.bounds.Dy() < h.Size().Y:
			v.role = "button"
		}
	}
}

// windowRole tells a dialog and a pop-up from a whole screen. The source has only the window in front.
func (h *Hierarchy) windowRole(i int) string {
	switch inset := h.views[i].bounds.Min; {
	case h.holds(i, func(v view) bool { return dialogID.MatchString(v.id) }):
		return "dialog"
	case inset.X == 0 && inset.Y < h.views[i].bounds.Dy()/4:
		return ""
	case h.holds(i, func(v view) bool { return v.role == "list" }) &&
		!h.holds(i, func(v view) bool { return v.role == "button" }):
		return "popup"
	}
	return "dialog"
}

// isTabBar reports whether a view holds like things side by side, of which one is selected and the others can be
// tapped.
func (h *Hierarchy) isTabBar(i int) bool {
	kids, selected := h.views[i].kids, 0
	for _, k := range kids {
		v, first := h.views[k], h.views[kids[0]]
		if v.class != first.class || v.bounds.Min.Y != first.bounds.Min.Y || !v.clickable && !v.selected {
			return false
		}
		if v.selected {
			selected++
		}
	}
	return len(kids) > 1 && selected == 1
}

func (h *Hierarchy) rowRole(i int) string {
	v, list := h.views[i], h.views[h.views[i].parent]
	switch {
	// A ListView takes the taps on its rows itself.
	case !v.clickable && strings.HasSuffix(list.class, "RecyclerView"):
		return map[string]string{"list": "listitem"}[list.role]
	case v.id == "android:id/text1" && h.above(i, "popup", "dialog") >= 0:
		return "option"
	case list.role == "list":
		return "item"
	case h.holds(i, func(v view) bool { return v.role == "switch" || v.role == "checkbox" }):
		return "menuitemcheckbox"
	}
	return "menuitem"
}

package page

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"
)

const iosPrefix = "XCUIElementType"

var iosRoles = map[string]string{
	"Button": "button", "Link": "link", "MenuItem": "menuitem", "Cell": "item", "Switch": "switch", "Toggle": "switch",
	"CheckBox":    "checkbox",
	"RadioButton": "radio", "Slider": "slider", "PickerWheel": "combobox", "TextField": "textbox",
	"SecureTextField": "textbox", "SearchField": "textbox",
	"TextView": "textbox", "Table": "list", "CollectionView": "list", "Menu": "menu", "TabBar": "tablist",
	"SegmentedControl": "tablist",
	"NavigationBar":    "toolbar", "Toolbar": "toolbar", "Alert": "dialog", "Sheet": "dialog",
	"ActivityIndicator": "progressbar",
}

func iosView(n *xmlquery.Node) view {
	name, label, value := n.SelectAttr("name"), n.SelectAttr("label"), n.SelectAttr("value")
	kind, x, y := strings.TrimPrefix(n.Data, iosPrefix), number(n, "x"), number(n, "y")
	v := view{
		class: n.Data, role: iosRoles[kind], description: label,
		bounds:   image.Rect(x, y, x+number(n, "width"), y+number(n, "height")),
		disabled: n.SelectAttr("enabled") == "false", hidden: n.SelectAttr("visible") == "false",
		password: kind == "SecureTextField",
		scrolls:  kind == "Table" || kind == "CollectionView" || kind == "ScrollView",
	}
	// With no identifier, the name repeats the label.
	if name != label && v.role != "toolbar" {
		v.testID = name
	}
	switch {
	case kind == "StaticText":
		v.text, v.description = cmp.Or(value, label), ""
	case v.role == "button", v.role == "link", v.role == "menuitem":
		v.text, v.selected = label, value == "1"
	case v.role == "textbox":
		v.hint = n.SelectAttr("placeholderValue")
		v.empty = value == "" || value == v.hint
	case v.role == "switch", v.role == "checkbox", v.role == "radio":
		v.checked = value == "1"
	case kind == "Other" && n.SelectAttr("accessible") == "true" && name != "":
		v.role, v.text = "button", label // as React Native and Flutter draw them
	}
	return v
}

// arrangeIOS gives the views the roles that follow from what is around them.
func (h *Hierarchy) arrangeIOS() {
	for i := range h.views {
		v := &h.views[i]
		switch {
		case v.class == iosPrefix+"Application":
			h.App, v.description, v.testID = cmp.Or(h.App, v.node.SelectAttr("bundleId"), v.node.SelectAttr("name")), "", ""
		case v.role == "button" && h.above(i, "tablist") >= 0:
			v.role = "tab"
		case v.role == "progressbar":
			h.Busy = h.Busy || !v.hidden
		}
		// The source has what is below the fold too, and a tap scrolls there.
		for at := v.parent; v.hidden && at >= 0 && !v.bounds.Empty(); at = h.views[at].parent {
			if list := h.views[at]; list.scrolls && !list.hidden && !v.bounds.In(list.bounds) {
				v.hidden = false
			}
		}
		// A button repeats its title as a text inside it.
		if slices.ContainsFunc(h.views[i+1:v.end], func(inner view) bool { return inner.text != "" }) {
			v.text = ""
		}
	}
}

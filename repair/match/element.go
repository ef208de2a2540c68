// Package match finds, on a new screen, the counterpart of an element from an old one.
// It is pure: no browser, no model, no files.
package match

import "strings"

// Element is one node of a screen. Every field is optional, since recordings differ in what they hold.
type Element struct {
	Tag         string `json:"tag,omitempty"` // lower case, or a native view's class
	ID          string `json:"id,omitempty"`
	Name        string `json:"name,omitempty"` // the name attribute; see Label for the accessible name
	Class       string `json:"class,omitempty"`
	Href        string `json:"href,omitempty"` // links within the page's origin are given without it
	Alt         string `json:"alt,omitempty"`
	Type        string `json:"type,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Title       string `json:"title,omitempty"`
	AriaLabel   string `json:"aria_label,omitempty"`
	TestID      string `json:"test_id,omitempty"`
	// Attrs holds the attributes that have no field above, except style and typed values.
	Attrs map[string]string `json:"attrs,omitempty"`

	Role  string `json:"role,omitempty"`  // explicit or implicit ARIA role
	Label string `json:"label,omitempty"` // accessible name
	Text  string `json:"text,omitempty"`  // of the whole subtree, cut at 300 characters

	NeighborText string `json:"neighbor_text,omitempty"` // text just before and after the element
	Row          string `json:"row,omitempty"`           // text of the repeated row, list item or card around it
	Section      string `json:"section,omitempty"`       // name or heading of the dialog, form or region around it

	// XPath is absolute, with an index on every step, and runs on through frames and shadow roots.
	// An element's ancestors are those whose XPath is a prefix of its own.
	XPath   string `json:"xpath,omitempty"`
	IDXPath string `json:"id_xpath,omitempty"` // the same, from the nearest ancestor with an id

	X      int  `json:"x,omitempty"`
	Y      int  `json:"y,omitempty"`
	Width  int  `json:"width,omitempty"`
	Height int  `json:"height,omitempty"`
	Hidden bool `json:"hidden,omitempty"` // in the document but not rendered
}

// Native reports whether the element is a view of an Android or iOS app.
func (e *Element) Native() bool {
	return strings.HasPrefix(e.XPath, "/hierarchy") || strings.HasPrefix(e.Tag, "XCUIElementType")
}

// LocalID returns the id without the package that Android puts first.
func (e *Element) LocalID() string {
	if _, local, found := strings.Cut(e.ID, ":id/"); found {
		return local
	}
	return e.ID
}

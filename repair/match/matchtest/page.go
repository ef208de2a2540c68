// Package matchtest turns HTML into screens without a browser, for the matcher's tests and training.
package matchtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/darn-ci/darn/repair/match"
)

// Page is a screen in document order.
type Page struct {
	Elements []match.Element
	// Keys gives the indexes of the elements with each key attribute. The attribute says which
	// elements are the same in two pages, and is kept from the matcher.
	Keys map[string][]int
}

// Parse describes a document much as a browser would. The markup inside an iframe is its document,
// and hidden is the only way to hide something. Blocks stack and all else flows left to right.
func Parse(markup string) Page {
	b := builder{Page: Page{Keys: map[string][]int{}}, labels: map[string]string{}}
	doc := parse(markup)
	for n := range doc.Descendants() {
		if n.Data == "label" && attribute(n, "for") != "" {
			b.labels[attribute(n, "for")] = text(n, false)
		}
	}
	b.walk(doc, match.Element{}, "")
	return b.Page
}

func parse(markup string) *html.Node {
	doc, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		panic(err) // only a failing reader causes one
	}
	for n := range doc.Descendants() {
		if inner := n.FirstChild; n.Data == "iframe" && inner != nil && inner.Type == html.TextNode {
			n.RemoveChild(inner)
			root := parse(inner.Data).FirstChild
			root.Parent.RemoveChild(root)
			n.AppendChild(root)
		}
	}
	return doc
}

const (
	pageWidth  = 1200
	lineHeight = 32
	charWidth  = 8
	maxText    = 300
)

var (
	roles = map[string]string{
		"button": "button", "dialog": "dialog", "form": "form", "nav": "navigation", "ul": "list", "li": "listitem",
		"table": "table",
		"tr":    "row", "td": "cell", "th": "columnheader", "select": "combobox", "textarea": "textbox", "img": "img",
		"article": "article",
		"h1":      "heading", "h2": "heading", "h3": "heading", "option": "option", "main": "main", "fieldset": "group",
	}
	inputRoles = map[string]string{
		"": "textbox", "text": "textbox", "email": "textbox", "submit": "button", "file": "button", "checkbox": "checkbox",
	}
	blocks = strings.Fields(
		"html body div p ul li table tbody tr form nav main section article dialog header footer h1 h2 h3 dl iframe fieldset")
	namedByContent = strings.Fields("button link heading cell columnheader row option tab menuitem")
	sections       = strings.Fields("dialog form navigation group menu toolbar table region")
)

type builder struct {
	Page
	labels map[string]string // by the id of their field
	x, y   int
}

func (b *builder) newLine() {
	if b.x > 0 {
		b.x, b.y = 0, b.y+lineHeight
	}
}

func (b *builder) walk(parent *html.Node, above match.Element, section string) {
	counts := map[string]int{}
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode && !above.Hidden {
			b.x += charWidth * len(strings.TrimSpace(n.Data))
		}
		if n.Type != html.ElementNode || n.Data == "head" {
			continue
		}
		counts[n.Data]++
		e := b.describe(n)
		e.XPath = fmt.Sprintf("%s/%s[%d]", above.XPath, n.Data, counts[n.Data])
		e.NeighborText = strings.TrimSpace(beside(n, func(n *html.Node) *html.Node { return n.PrevSibling }) + " " +
			beside(n, func(n *html.Node) *html.Node { return n.NextSibling }))
		e.Hidden, e.Row, e.Section = e.Hidden || above.Hidden, above.Row, section
		if e.Text != "" && (e.Role == "row" || e.Role == "listitem" || e.Role == "article" || e.Role == "" && repeated(n)) {
			e.Row = e.Text
		}
		inner := section
		if n.Data == "section" || slices.Contains(sections, e.Role) {
			inner = cmp.Or(e.Label, heading(n), section)
		}
		index := len(b.Elements)
		for key := range strings.FieldsSeq(attribute(n, "key")) {
			b.Keys[key] = append(b.Keys[key], index)
		}
		b.Elements = append(b.Elements, e)
		b.place(index, func() { b.walk(n, e, inner) })
	}
}

// place gives an element the box that its contents fill.
func (b *builder) place(index int, contents func()) {
	if b.Elements[index].Hidden {
		contents()
		return
	}
	block := slices.Contains(blocks, b.Elements[index].Tag) && b.Elements[index].Role != "button"
	if block {
		b.newLine()
	}
	x, y := b.x, b.y
	contents()
	e := &b.Elements[index]
	b.x += charWidth * 2
	if e.Role == "textbox" {
		b.x += charWidth * 20
	}
	e.X, e.Y, e.Width, e.Height = x, y, max(b.x-x, charWidth), lineHeight
	if block {
		if b.y > y && b.x == charWidth*2 {
			b.x = 0
		}
		b.newLine()
		e.Width, e.Height = pageWidth, b.y-y
	}
}

func (b *builder) describe(n *html.Node) match.Element {
	e := match.Element{Tag: n.Data, Role: roles[n.Data], Text: text(n, false)}
	fields := map[string]*string{
		"id": &e.ID, "name": &e.Name, "class": &e.Class, "href": &e.Href, "alt": &e.Alt, "type": &e.Type, "title": &e.Title,
		"placeholder": &e.Placeholder, "aria-label": &e.AriaLabel, "data-testid": &e.TestID, "key": new(string),
	}
	for _, a := range n.Attr {
		if field := fields[a.Key]; field != nil {
			*field = a.Val
			continue
		}
		if e.Attrs == nil {
			e.Attrs = map[string]string{}
		}
		e.Attrs[a.Key] = a.Val
	}
	if n.Data == "input" {
		e.Role = inputRoles[e.Type]
	} else if n.Data == "a" && e.Href != "" {
		e.Role = "link"
	}
	e.Role, e.Hidden = cmp.Or(e.Attrs["role"], e.Role), hidden(n)
	e.Label = cmp.Or(e.AriaLabel, b.labels[e.ID], e.Alt)
	if n.Data == "input" && n.Parent.Data == "label" {
		e.Label = cmp.Or(e.Label, text(n.Parent, false))
	}
	if slices.Contains(namedByContent, e.Role) {
		e.Label = cmp.Or(e.Label, text(n, true))
	}
	e.Label = cmp.Or(e.Label, e.Title, e.Placeholder)
	return e
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hidden(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "type" && a.Val == "hidden"
	})
}

// text returns the text of a subtree; spoken puts each aria-label in place of what it labels.
func text(n *html.Node, spoken bool) string {
	var parts []string
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			parts = append(parts, child.Data)
		case hidden(child) || n.Data == "iframe":
		case spoken && attribute(child, "aria-label") != "":
			parts = append(parts, attribute(child, "aria-label"))
		default:
			parts = append(parts, text(child, spoken))
		}
	}
	s := strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	return s[:min(len(s), maxText)]
}

// repeated reports whether n is a box of several elements with a sibling of the same class.
func repeated(n *html.Node) bool {
	children, twins := 0, 0
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			children++
		}
	}
	for sibling := range n.Parent.ChildNodes() {
		if class := attribute(n, "class"); class != "" && attribute(sibling, "class") == class {
			twins++
		}
	}
	return children > 1 && twins > 1
}

// beside returns the nearest text on one side of n, looking a few levels up.
func beside(n *html.Node, next func(*html.Node) *html.Node) string {
	for level := 0; n != nil && level < 4; level, n = level+1, n.Parent {
		for at := next(n); at != nil; at = next(at) {
			s := text(at, false)
			if at.Type == html.TextNode {
				s = strings.TrimSpace(at.Data)
			}
			if s != "" && !hidden(at) {
				return s[:min(len(s), 60)]
			}
		}
	}
	return ""
}

func heading(n *html.Node) string {
	for d := range n.Descendants() {
		if roles[d.Data] == "heading" && d.Type == html.ElementNode {
			return text(d, false)
		}
	}
	return ""
}

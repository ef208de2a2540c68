package match

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// kind is what a user can do with an element.
type kind int

const (
	plain      kind = iota
	pressable       // a button, link or menu item
	selectable      // a tab, option or tree item
	checkable
	editable
)

// field names one of an element's bags.
type field int

const (
	labelField field = iota // the words of its label
	keyField                // its id, test id, name and telling attribute values, each whole
	nameField               // the words of all those, of its classes and of its link
	classField              // its classes, each whole
	styleField              // the words of its classes
	linkField               // the words of its link
	rowField                // the words of its row
	fieldCount
)

// traits are what the matcher reads in an element.
type traits struct {
	kind      kind
	role      string
	container bool // its text is that of several things inside it
	// label is what a user calls the element. caption is a second name, such as the visible text
	// under an aria-label, or a placeholder.
	label, caption, text, row, section, neighbours *phrase

	link       string // without scheme, query or closing slash
	bags       [fieldCount]bag
	firm       bag    // the keys that a person chose for this element: no numbers, no hashes
	attributes uint64 // equal for elements whose attributes are, generated ids and state aside
}

var (
	roleKinds = map[string]kind{
		"button": pressable, "link": pressable, "menuitem": pressable, "menuitemcheckbox": pressable,
		"menuitemradio": pressable, "item": pressable,
		"tab": selectable, "option": selectable, "treeitem": selectable,
		"checkbox": checkable, "radio": checkable, "switch": checkable,
		"textbox": editable, "searchbox": editable, "combobox": editable, "spinbutton": editable, "slider": editable,
	}
	tagRoles = map[string]string{
		"a": "link", "button": "button", "summary": "button", "select": "combobox", "textarea": "textbox", "option": "option",
		"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
		"iframe": "iframe", "imagebutton": "button", "edittext": "textbox", "checkbox": "checkbox", "radiobutton": "radio",
		"switch": "switch",
	}
	inputRoles = map[string]string{
		"submit": "button", "button": "button", "reset": "button", "image": "button", "checkbox": "checkbox",
		"radio": "radio",
	}
	// passingAttributes hold state, style or references to generated ids.
	passingAttributes = setOf(
		`tabindex disabled checked selected open hidden role width height target rel dir lang draggable
		spellcheck xmlns viewbox fill stroke focusable for data-state data-index data-size data-variant data-orientation`)
)

func roleOf(e *Element) string {
	if e.Role != "" && e.Role != "generic" && e.Role != "none" && e.Role != "presentation" {
		return e.Role
	}
	if role := e.Attrs["role"]; role == "none" || role == "presentation" {
		return ""
	}
	if e.Tag == "input" {
		return cmp.Or(inputRoles[e.Type], "textbox")
	}
	if editable, ok := e.Attrs["contenteditable"]; ok && editable != "false" {
		return "textbox"
	}
	return tagRoles[strings.ToLower(e.Tag[strings.LastIndexByte(e.Tag, '.')+1:])]
}

func describe(e *Element, v *vocabulary) traits {
	t := traits{
		role: roleOf(e), text: v.phrase(e.Text), row: v.phrase(e.Row), section: v.phrase(e.Section),
		neighbours: v.phrase(e.NeighborText),
	}
	t.kind = roleKinds[t.role]
	names := [...]string{e.Label, e.AriaLabel, e.Text, e.Alt, e.Placeholder, e.Title}
	if t.kind == editable {
		names = [...]string{e.Label, e.AriaLabel, e.Placeholder, e.Title, e.Text, ""}
	}
	t.label, t.caption = v.phrase(""), v.phrase("")
	for _, name := range names {
		switch {
		case name == "" || masked(name) || e.Native() && glyph(name):
		case t.label.key == "":
			t.label = v.phrase(name)
		case t.caption.key == "" && v.phrase(name).key != t.label.key:
			t.caption = v.phrase(name)
		}
	}

	var keys, firm, ws []string
	for _, identifier := range identifiers(e) {
		key, telling := strings.Join(nameWords(identifier), "-"), tellingWords(identifier)
		if key == "" {
			continue
		}
		keys, ws = append(keys, key), append(ws, telling...)
		if len(telling) > 0 && !hasDigit(key) && !sortWords.all(telling) {
			firm = append(firm, key)
		}
	}
	classes := v.classList(e.Class)
	t.link = linkOf(e.Href)
	t.firm = v.bag(firm)
	t.bags = [fieldCount]bag{
		labelField: t.label.bag, keyField: v.bag(keys), classField: classes.names, styleField: classes.words,
		rowField: t.row.bag,
	}
	if t.link != "" {
		t.bags[linkField] = v.bag(words(t.link))
		ws = append(ws, tellingWords(t.link[strings.LastIndexByte(t.link, '/')+1:])...)
	}
	t.bags[nameField] = union(v.bag(ws), classes.words)
	t.attributes = hashAttributes(e)
	return t
}

var sortWords = setOf(lexicon.SortWords)

func (s wordSet) all(ws []string) bool {
	return !slices.ContainsFunc(ws, func(w string) bool { return !s[w] })
}

// maxIdentifier is the length past which an attribute holds data, such as JSON or a drawing.
const maxIdentifier = 80

// identifiers returns the values that may name an element. Which attribute holds one does not
// matter, so renaming the attribute changes nothing.
func identifiers(e *Element) []string {
	var out []string
	if e.ID != "" && !counterID.MatchString(e.ID) && (!e.Native() || !Obfuscated(e.LocalID())) {
		out = append(out, e.LocalID())
	}
	for _, value := range [...]string{e.TestID, e.Name} {
		if value != "" {
			out = append(out, value)
		}
	}
	for name, value := range e.Attrs {
		switch {
		case passing(name) || len(value) > maxIdentifier || stateWords[value]:
		case value != "":
			out = append(out, value)
		case strings.HasPrefix(name, "data-") && !hasDigit(name):
			out = append(out, name[len("data-"):])
		}
	}
	return out
}

func passing(attribute string) bool {
	return passingAttributes[stem(attribute)] || strings.HasPrefix(attribute, "aria-") ||
		strings.HasPrefix(attribute, "stroke-") ||
		strings.HasPrefix(attribute, "_ng") || strings.HasPrefix(attribute, "data-v-")
}

func hashAttributes(e *Element) uint64 {
	hash := func(parts ...string) uint64 {
		h := fnv.New64a()
		for _, part := range parts {
			_, _ = h.Write([]byte(part))
			_, _ = h.Write([]byte{0})
		}
		return h.Sum64()
	}
	sum := hash(e.Tag, e.Name, e.Type, e.TestID, e.Href, e.Placeholder, e.Title, e.Alt, e.AriaLabel)
	for name, value := range e.Attrs {
		if !passing(name) {
			sum += hash(name, value)
		}
	}
	return sum
}

// linkOf returns the part of a link that says where it leads, or "" if it leads nowhere.
func linkOf(href string) string {
	if strings.HasPrefix(href, "javascript:") || strings.HasSuffix(href, "#") {
		return ""
	}
	if _, rest, ok := strings.Cut(href, "://"); ok {
		href = strings.TrimPrefix(rest, "www.")
	}
	href, fragment, _ := strings.Cut(href, "#")
	href, _, _ = strings.Cut(href, "?")
	if href != "/" {
		href = strings.TrimSuffix(href, "/")
	}
	if fragment != "" {
		href += "#" + fragment
	}
	return strings.ToLower(href)
}

// shareTraits lets each node of a unit be known by the label, link and names of its control.
func (u *unit) shareTraits() {
	head := u.head
	head.container = head.kind == plain && (holdsTexts(head) || head.Tag == "iframe")
	for _, n := range u.members {
		if n == head || !head.contains(n) {
			continue
		}
		head.bags[nameField] = union(head.bags[nameField], n.bags[nameField])
		head.bags[keyField] = union(head.bags[keyField], n.bags[keyField])
		head.firm = union(head.firm, n.firm)
		if head.label.key == "" {
			head.label, head.bags[labelField] = n.label, n.label.bag
		}
	}
	for _, n := range u.members {
		if n == head {
			continue
		}
		n.container = head.container
		if head.kind != plain && head.label.key != "" || n.label.key == "" {
			n.label, n.caption, n.bags[labelField] = head.label, head.caption, head.label.bag
		}
		n.link, n.bags[linkField] = head.link, head.bags[linkField]
		n.bags[nameField] = union(n.bags[nameField], head.bags[nameField])
		n.bags[keyField] = union(n.bags[keyField], head.bags[keyField])
		if head.kind != plain {
			n.firm = head.firm
		}
	}
}

// holdsTexts reports whether n has several children that each show a text or take input.
func holdsTexts(n *node) bool {
	count := 0
	for _, child := range n.children {
		if child.Element == nil || child.text.key != "" || child.operable {
			count++
		}
	}
	return count > 1
}

package script

import (
	"regexp"
	"slices"
	"strings"
)

// What Playwright's calls do in Python. A locator there is a chain of calls, so each call is a find of its own, inside
// the one before. It may be made long before it is used, so each use is an event too.

var (
	// links maps the calls that make a link to their names in JavaScript, which darn knows them by.
	links = camelCased("locator frame_locator filter nth get_by_role get_by_text get_by_label get_by_placeholder " +
		"get_by_alt_text get_by_title get_by_test_id")
	// properties are the links that are written without a call.
	properties = camelCased("first last content_frame owner")
	typing     = camelCased("fill type press_sequentially select_option press")
	pointing   = camelCased("click dblclick tap hover check uncheck set_checked clear select_text drag_to focus blur " +
		"scroll_into_view_if_needed set_input_files dispatch_event")
	asking = camelCased("text_content inner_text inner_html input_value get_attribute is_checked is_disabled " +
		"is_editable is_enabled is_visible is_hidden wait_for_selector")

	pageName = regexp.MustCompile(`(?i)(page|frame|popup|tab)\w*(\(\))?$`)
)

func camel(name string) string {
	words := strings.Split(strings.TrimSuffix(name, "_"), "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

func camelCased(names string) map[string]string {
	all := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		all[name] = camel(name)
	}
	return all
}

// playwright evaluates a call, if it is one of Playwright's.
func (m *machine) playwright(receiver value, n *node, args arguments) (value, bool) {
	name := n.kids[0].name
	owner, _ := receiver.(unknown)
	e, isLocator := receiver.(element)
	switch {
	case name == "compile" && owner == "re" && len(args.given) > 0:
		flags := ""
		if slices.ContainsFunc(texts(args.get(1, "flags"))[0],
			func(p Piece) bool { return strings.Contains(p.Unknown, "re.I") }) {
			flags = "i"
		}
		return m.each(args.given[0], func(v value) value { return pattern{texts(v)[0], flags} }), true
	case n.kids[0].op != opMember:
	case links[name] != "" && (isLocator || owner != "" && name != "filter"),
		isLocator && (name == "and_" || name == "or_"):
		return m.link(e.find, Call{Method: camel(name), Span: fromName(n.kids[0], n)}, n.kids[1:], args), true
	case isLocator:
		return m.locatorMethod(e, name, args), true
	case owner != "" && (pageName.MatchString(string(owner)) || pageName.MatchString(n.kids[0].kids[0].Code())) &&
		typing[name]+pointing[name]+asking[name] != "" && len(args.given) > 0:
		// page.click(selector)
		found := m.link(nil, Call{Method: "locator", Via: camel(name), Fixed: true, Span: n.kids[1].Span}, n.kids[1:2],
			arguments{given: args.given[:1]})
		args.given = args.given[1:]
		return m.each(found, func(v value) value { return m.locatorMethod(v.(element), name, args) }), true
	}
	return nil, false
}

// fromName returns the span from a member's name to the end of a node.
func fromName(member, whole *node) Span {
	return Span{member.File, member.End - len(member.name), whole.End}
}

// link notes a call that makes a link.
func (m *machine) link(parent *Event, call Call, written []*node, args arguments) value {
	if len(written) != len(args.all()) || len(args.given) > 1 {
		// Its arguments are spread, so darn cannot tell which is which.
		m.escape(args.all())
		written = nil
	}
	var given []argument
	for _, n := range written {
		if n.op == opNamed {
			given = append(given, argument{camel(n.name), n.kid(0), args.named[n.name]})
		} else {
			given = append(given, argument{"", n, args.get(0)})
		}
	}
	return m.calls(parent, call, given)
}

func (m *machine) locatorMethod(e element, name string, args arguments) value {
	use := Use{Purpose: Act, Action: camel(name)}
	switch state := texts(args.get(-1, "state"))[0].String(); {
	case typing[name] != "":
		for _, text := range texts(args.get(0, "value", "label", "text", "key")) {
			use.Text = m.emit(&Event{Kind: Types, Text: text, Of: e.find})
		}
	case pointing[name] != "":
		m.escape(args.all())
	case strings.HasPrefix(name, "wait_for"):
		m.escape(args.all())
		use = Use{Purpose: Assert, Action: "waitFor"}
		if state == "hidden" || state == "detached" {
			use.Purpose = Absence
		}
	case name == "all", name == "describe":
		return e
	case name == "is_hidden":
		return negate(m.read(e, "is_visible"))
	default:
		m.escape(args.all())
		return m.read(e, name)
	}
	m.use(e, use)
	return nil
}

// matcher turns the name of one of Playwright's matchers into the one that means the same in JavaScript's libraries.
func matcher(e expectation, name string) (expectation, string) {
	name, negated := strings.CutPrefix(name, "not")
	e.negated = e.negated != negated != (name == "tobehidden")
	same := map[string]string{
		"tobevisible": "tobedisplayed", "tobehidden": "tobedisplayed", "tobeattached": "toexist", "tohavecount": "hassize",
	}[name]
	if same != "" {
		name = same
	}
	return e, name
}

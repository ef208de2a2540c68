package locator

import (
	"cmp"
	"slices"
	"strings"
)

// In Cypress a link is a query. Its Style is the query's name, with a dot before it if it is chained to an element.

// cypressMethods maps Cypress's own queries to the methods that mean the same. A traversal that is given a selector is
// a locator.
var cypressMethods = map[string]string{
	"get": "locator", "find": "locator", "contains": "getByText", "eq": "nth", "first": "first", "last": "last",
	"not": "not", "shadow": "shadow", "focused": "focused",
}

var (
	// traversals look elsewhere than inside what the chain hits so far, but for the first two.
	traversals = []string{
		"filter", "children", "closest", "parent", "parents", "siblings", "next", "nextAll", "prev", "prevAll",
	}
	// libraryMethods does the same for what follows findBy and findAllBy in Testing Library's queries.
	libraryMethods = map[string]string{
		"Role": "getByRole", "Text": "getByText", "LabelText": "getByLabel", "PlaceholderText": "getByPlaceholder",
		"AltText": "getByAltText", "Title": "getByTitle", "TestId": "getByTestId", "DisplayValue": "getByDisplayValue",
	}
)

// libraryQuery splits the name of one of Testing Library's queries after its By. Both are empty for any other.
func libraryQuery(name string) (prefix, subject string) {
	if prefix, subject, _ = strings.Cut(name, "By"); (prefix == "find" || prefix == "findAll") &&
		libraryMethods[subject] != "" {
		return prefix + "By", subject
	}
	return "", ""
}

// CypressMethod returns the method of the link that a query makes with a number of arguments, its options aside.
// It returns "" if the query finds no elements.
func CypressMethod(query string, arguments int) string {
	_, subject := libraryQuery(query)
	switch traverses := slices.Contains(traversals, query); {
	case query == "contains" && arguments > 1, traverses && arguments > 0:
		return "locator"
	case traverses:
		return query
	}
	return cmp.Or(cypressMethods[query], libraryMethods[subject])
}

// FromCypress returns the link for a query that has only its Style and its arguments, of which a second is the option
// hasText.
func FromCypress(l Link) Link {
	arguments := 0
	for _, slot := range l.Slots() {
		if slot.Name == "" || slot.Name == "hasText" {
			arguments++
		}
	}
	l.Dialect = Cypress
	l.Method = CypressMethod(l.Command(), arguments)
	return l
}

// Command returns the name of the query that makes a link in Cypress, or "" in another dialect.
func (l Link) Command() string {
	if l.Dialect != Cypress {
		return ""
	}
	return strings.TrimPrefix(l.Style, ".")
}

// Traverses reports whether the link looks around what the chain hits so far, and not at it or inside it.
func (l Link) Traverses() bool { return slices.Contains(traversals[2:], l.Command()) }

// Exact reports whether the words in the link's argument or options have to be all that the element says.
func (l Link) Exact() bool {
	prefix, _ := libraryQuery(l.Command())
	return l.Option("exact").Text == "true" || prefix != "" && l.Option("exact").Text != "false"
}

// Filtered reports whether the link picks among the matches of its selector by what they hold.
func (l Link) Filtered() bool {
	return l.Dialect != Cypress && (l.Option("hasText").Kind != "" || l.Option("has").Kind != "")
}

// CypressCall returns a link as the call of its query. code gives that of each value, and more holds further options.
func (l Link) CypressCall(code func(Option) string, more ...string) string {
	var args, options []string
	for _, slot := range l.Slots() {
		if slot.Name == "" || slot.Name == "hasText" {
			args = append(args, code(slot))
		} else {
			options = append(options, slot.Name+": "+code(slot))
		}
	}
	if options = append(options, more...); len(options) > 0 {
		args = append(args, "{ "+strings.Join(options, ", ")+" }")
	}
	return l.Command() + "(" + strings.Join(args, ", ") + ")"
}

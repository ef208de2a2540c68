package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Index is the place among a find's matches of the one that a test uses, as in find_elements(…)[2].
type Index struct {
	Value int
	// Number is where the source spells it out. It has no file if that is elsewhere than in the subscript.
	Number Span
	// Plural is the s of find_elements, and Subscript the [2] or .get(2). They have a file if the two stand together.
	Plural, Subscript Span
}

var subscript = regexp.MustCompile(`^(\[ *-?\d+ *\]|\.get\( *\d+ *\))$`)

// Picks reports whether the find takes all matches only for the test to use the one at its Index.
func (e *Event) Picks() bool {
	return e.Index != nil && !e.several && !slices.ContainsFunc(e.Uses, func(u Use) bool { return strings.HasSuffix(u.Action, "count") })
}

// pick notes that the expression whole takes an item, which key names, from what list yields.
func (m *machine) pick(of, key value, whole, list, keyNode *node) value {
	if !m.project.Framework.Mobile() || !isElement(of) || list == nil || keyNode == nil {
		return of
	}
	return m.each(of, func(v value) value {
		e, ok := m.found(v).(element)
		if !ok {
			return v
		} else if !e.find.List {
			return e
		}
		index := &Index{Number: keyNode.Span}
		var err error
		if index.Value, err = strconv.Atoi(keyNode.Code()); err != nil {
			given, _ := key.(constant)
			index.Number = Span{}
			index.Value, err = strconv.Atoi(string(given))
		}
		if after := (Span{whole.File, list.End, whole.End}); list.op == opCall && fold(list.kids[0].name) == "findelements" && subscript.MatchString(after.Code()) {
			callee, start := list.kids[0], list.Start
			if receiver := callee.kid(0); receiver != nil {
				start = receiver.End
			}
			end := start + strings.Index(whole.File.Source[start:], callee.name) + len(callee.name)
			index.Plural, index.Subscript = Span{whole.File, end - 1, end}, after
		}
		e.find.several, e.find.Index = e.find.several || err != nil || e.find.Index != nil, index
		return e
	})
}

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A selector here is in Playwright's own form, in which this joins the parts of a chained locator.
const chain = " >> "

var (
	quoted     = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	cssName    = regexp.MustCompile(`([.#])([A-Za-z_][\w-]*)`)
	xpathNames = regexp.MustCompile(`@(class|id)\s*[=,]\s*["']([\w -]+)["']`)
	testID     = regexp.MustCompile(`data-testid=["']?([\w-]+)`)
	engine     = regexp.MustCompile(`^[\w:-]+=`)
	lastChild  = regexp.MustCompile(`\s*>\s*([^\s>]+)$`)
	lastStep   = regexp.MustCompile(`([^/])/(\w+(\[[^/]*\])?)$`)
	lastIndex  = regexp.MustCompile(`(nth=|\[)([1-9]\d*)(\]?)$`)
)

func isXPath(part string) bool {
	return strings.HasPrefix(part, "xpath=") || strings.HasPrefix(part, "//")
}

func isCSS(part string) bool {
	return !isXPath(part) && !engine.MatchString(part)
}

// namesIn returns a rename, as yet without a new name, for each class, id and test id in a selector.
func namesIn(selector string) []mutation {
	var names []mutation
	for _, match := range testID.FindAllStringSubmatch(selector, -1) {
		names = append(names, mutation{Kind: kindTestID, From: match[1]})
	}
	for part := range strings.SplitSeq(selector, chain) {
		if isCSS(part) {
			for _, match := range cssName.FindAllStringSubmatch(quoted.ReplaceAllString(part, ""), -1) {
				kind := map[string]string{".": kindClass, "#": kindID}[match[1]]
				names = append(names, mutation{Kind: kind, From: match[2]})
			}
		}
		for _, match := range xpathNames.FindAllStringSubmatch(part, -1) {
			for name := range strings.FieldsSeq(match[2]) {
				names = append(names, mutation{Kind: match[1], From: name})
			}
		}
	}
	return names
}

// withTag makes the CSS in a selector accept an element's new tag as well as its old one.
func withTag(selector string, swap mutation) string {
	next := swap.To
	if swap.Role != "" {
		next += "[role=" + swap.Role + "]"
	}
	tag := regexp.MustCompile(`(^|[\s>(])` + swap.From + `($|[\s.#:\[)])`)
	parts := strings.Split(selector, chain)
	for i, part := range parts {
		if isCSS(part) {
			parts[i] = tag.ReplaceAllString(part, "${1}:is("+swap.From+","+next+")${2}")
		}
	}
	return strings.Join(parts, chain)
}

// withWrapper lets a selector's last element be any descendant where it had to be a child.
func withWrapper(selector string) string {
	parts := strings.Split(selector, chain)
	last := &parts[len(parts)-1]
	if isXPath(*last) {
		*last = lastStep.ReplaceAllString(*last, "$1//$2")
	} else if isCSS(*last) {
		*last = lastChild.ReplaceAllString(*last, " $1")
	}
	return strings.Join(parts, chain)
}

// withNextIndex follows an element that a selector picks by position, and that has moved one place on.
func withNextIndex(selector string) string {
	match := lastIndex.FindStringSubmatch(selector)
	if match == nil {
		return selector
	}
	index, _ := strconv.Atoi(match[2])
	return strings.TrimSuffix(selector, match[0]) + match[1] + strconv.Itoa(index+1) + match[3]
}

// reference returns the selectors that a developer who made some drifts would put in place of those of some steps.
func reference(steps []step, drifts []mutation) map[string]string {
	selectors := map[string]string{}
	for _, s := range steps {
		next := s.Selector
		element, found := s.element()
		for _, m := range drifts {
			isSwapped := func(t target) bool { return t.alike() == m.Target }
			switch {
			case m.Kind == kindTag && slices.ContainsFunc(s.Elements.Lineage, isSwapped):
				next = withTag(next, m)
			case m.Kind == kindWrapper && found && m.Target == element.alike():
				next = withWrapper(next)
			case m.Kind == kindOrder && found && m.Target == element:
				next = withNextIndex(next)
			}
		}
		if next = rename(next, syntaxSelectors, drifts); next != s.Selector {
			selectors[s.Selector] = next
		}
	}
	return selectors
}

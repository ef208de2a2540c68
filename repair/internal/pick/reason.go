package pick

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// shortestMention keeps names such as "A" or "1" from being found in every sentence.
const shortestMention = 3

var term = regexp.MustCompile(`[\pL\pN]+|[^\s\pL\pN\pP]`)

// mismatch checks the name and the reason that the model gave against the element that it chose.
// It returns the fault in words for the model, which hold numbers and none of the page's text.
func mismatch(answer Answer, name string, q Question, shown int) string {
	if answer.Element < 0 {
		return ""
	}
	screen := q.Screen[:shown]
	chosen, number := screen[answer.Element], answer.Element+1
	if !calledBy(chosen, name) {
		if other := slices.IndexFunc(screen, func(it Item) bool { return it.Name != "" && calledBy(it, name) }); other >= 0 {
			return fmt.Sprintf("it chose element %d, but gave the name of element %d.", number, other+1)
		}
		// An element with no name can only be described.
		if chosen.Name != "" && !abridges(name, chosen) {
			return fmt.Sprintf("the name that it gave is not that of element %d.", number)
		}
	}
	if mentions(strings.ToLower(answer.Reason), strings.ToLower(chosen.Name)) {
		return ""
	}
	// A reason may well speak of the old target, or of where the chosen element is.
	expected := fmt.Sprint(chosen, q.Target, q.Step)
	for i, other := range screen {
		if len(other.Name) >= shortestMention && mentions(answer.Reason, other.Name) && !mentions(expected, other.Name) {
			return fmt.Sprintf("it chose element %d, but its reason is about element %d.", number, i+1)
		}
	}
	return ""
}

// calledBy reports whether name is the item's, alone or with its role.
func calledBy(it Item, name string) bool {
	return slices.ContainsFunc([]string{
		it.Name, it.shownName(), it.Role + " " + it.shownName(), it.shownName() + " " + it.Role,
	}, func(form string) bool {
		return strings.EqualFold(terms(form), terms(name))
	})
}

// abridges reports whether name is most of the item's name, or its line as it was listed.
func abridges(name string, it Item) bool {
	name, own := strings.ToLower(name), strings.ToLower(it.shownName())
	return mentions(own, name) && 2*len(name) >= len(own) || strings.Contains(name, `"`+own+`"`)
}

func mentions(text, name string) bool {
	return terms(name) != "" && strings.Contains(" "+terms(text)+" ", " "+terms(name)+" ")
}

// terms returns the words and symbols of a text, without its punctuation.
func terms(text string) string { return strings.Join(term.FindAllString(text, -1), " ") }

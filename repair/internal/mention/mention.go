// Package mention finds a class, an id or a text in the sources of a page, and what stands in its place in those of
// another version. It shows a rename where no screen has the element, as with an error message that a test never sees.
package mention

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
)

const (
	maxMentions = 4  // of one name, in the code and in the styles each
	reach       = 40 // how many bytes around a mention are kept
	// A place is the same as another if this many bytes around them agree, and by a margin more than elsewhere.
	leastShared = 12
	margin      = 4
)

// Mention is one place of a name, with the text around it. White space is left out of that.
type Mention struct {
	Style  bool   `json:"style,omitempty"`
	Before string `json:"before"`
	After  string `json:"after"`
}

var (
	space = regexp.MustCompile(`\s+`)
	name  = regexp.MustCompile(`[\w-]+`)
)

func isNamePart(c byte) bool {
	return c == '-' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Of returns the first places where a name or a text stands by itself.
func Of(sources page.Sources, wanted string) []Mention {
	return append(in(sources.Code, wanted, false), in(sources.Styles, wanted, true)...)
}

func in(text, wanted string, style bool) (all []Mention) {
	for at := 0; wanted != "" && len(all) < maxMentions; {
		i := strings.Index(text[at:], wanted)
		if i < 0 {
			break
		}
		from := at + i
		at = from + len(wanted)
		if (from == 0 || !isNamePart(text[from-1])) && (at == len(text) || !isNamePart(text[at])) {
			before, after := text[max(from-4*reach, 0):from], text[at:min(at+4*reach, len(text))]
			before, after = space.ReplaceAllString(before, ""), space.ReplaceAllString(after, "")
			all = append(all, Mention{
				Style:  style,
				Before: strings.ToValidUTF8(before[max(len(before)-reach, 0):], ""),
				After:  strings.ToValidUTF8(after[:min(len(after), reach)], ""),
			})
		}
	}
	return all
}

// InCode reports whether one of the mentions is in markup or a script.
func InCode(all []Mention) bool {
	return slices.ContainsFunc(all, func(m Mention) bool { return !m.Style })
}

// Gone reports whether a name that had some mentions can no longer be on an element: the code has dropped it, or the
// styles have, where the code never had it.
func Gone(was, now []Mention) bool {
	if InCode(was) {
		return !InCode(now)
	}
	return len(was) > 0 && len(now) == 0
}

// SamePlace reports whether one name stands where another stood.
func SamePlace(was, now []Mention) bool {
	return slices.ContainsFunc(was, func(a Mention) bool {
		return slices.ContainsFunc(now, func(b Mention) bool {
			return a.Style == b.Style && a.shared(b.Before, b.After) >= leastShared
		})
	})
}

// Successor returns the name that stands where a gone one stood, or "" if that is unclear.
func Successor(sources page.Sources, gone string, was []Mention) (successor string) {
	scores := map[string]int{}
	for style, text := range map[bool]string{false: sources.Code, true: sources.Styles} {
		own := slices.DeleteFunc(slices.Clone(was), func(m Mention) bool { return m.Style != style })
		if len(own) == 0 {
			continue
		}
		for _, at := range name.FindAllStringIndex(text, -1) {
			for _, m := range own {
				if found, n := text[at[0]:at[1]], m.shared(text[:at[0]], text[at[1]:]); n >= leastShared-margin {
					scores[found] = max(scores[found], n)
				}
			}
		}
	}
	delete(scores, gone) // a style may outlive its element
	best, second := 0, 0
	for found, n := range scores {
		if second = max(second, min(n, best)); n > best {
			best, successor = n, found
		}
	}
	if best < leastShared || best < second+margin {
		return ""
	}
	return successor
}

// shared counts the bytes that agree on both sides of a place, from there outwards. Both sides have to begin alike.
func (m Mention) shared(before, after string) int {
	isSpace := func(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
	left, right := 0, 0
	for i := len(before) - 1; i >= 0 && left < len(m.Before); i-- {
		if before[i] == m.Before[len(m.Before)-1-left] {
			left++
		} else if !isSpace(before[i]) {
			break
		}
	}
	for i := 0; i < len(after) && right < len(m.After); i++ {
		if after[i] == m.After[right] {
			right++
		} else if !isSpace(after[i]) {
			break
		}
	}
	if left == 0 || right == 0 {
		return 0
	}
	return left + right
}

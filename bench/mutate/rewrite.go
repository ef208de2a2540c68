package main

import (
	"regexp"
	"strings"
)

// A reach says which occurrences of a name a rename changes. A name with a hyphen is changed wherever it stands. One
// without may also be a word or a variable, so it is changed only where its surroundings show it to be the name.
type reach string

const (
	// reachMarkup covers selectors, attributes and the arguments of the DOM's methods.
	reachMarkup reach = ""
	// reachStrings also covers a string that holds only the name.
	reachStrings reach = "strings"
	// reachPrefix covers every name that starts with the old one, for apps that put their names together.
	reachPrefix reach = "prefix"
)

// A syntax is the kind of text in which names are changed.
type syntax int

const (
	// syntaxCode is HTML or JavaScript, each of which can hold the other.
	syntaxCode syntax = iota
	// syntaxSelectors is a style sheet or a test's selector.
	syntaxSelectors
)

var (
	styleElement = regexp.MustCompile(`(?s)<style\b.*?</style>`)
	fileEnding   = regexp.MustCompile(`^(\.min)?\.(js|css|html|json|png|jpg|gif|svg|woff2?|ttf|eot)\b`)
	// These match the text before and after a name in a string that is a selector.
	selectorStart = regexp.MustCompile("[\"'`][\\w .#>-]*$")
	selectorEnd   = regexp.MustCompile("^[\\w .#>:-]*[\"'`\\[]")
	// These match the text before a name in an attribute or an argument.
	valueStart = map[string]*regexp.Regexp{
		kindClass: regexp.MustCompile(`(class|className|Class|ClassName|classList\.\w+)\s*[=:(,]\s*\\?["'][\w -]*$`),
		kindID: regexp.MustCompile(
			`(\bid|\bfor|htmlFor|aria-(labelledby|describedby|controls)|ById)\s*[=:(]\s*\\?["'][\w -]*$`),
		kindTestID: regexp.MustCompile(`(?i)test-?id["']?\s*[=:(,]\s*\\?["']$`),
	}
	sigils = map[string]string{kindClass: ".", kindID: "#"}
)

// renameInHTML applies the renames among some mutations to a page, its style elements included.
func renameInHTML(page string, all []mutation) string {
	page = styleElement.ReplaceAllStringFunc(page, func(s string) string { return rename(s, syntaxSelectors, all) })
	return rename(page, syntaxCode, all)
}

// rename applies the renames among some mutations to a text.
func rename(text string, in syntax, all []mutation) string {
	var renames []mutation
	for _, m := range all {
		if m.isRename() && strings.Contains(text, m.From) {
			renames = append(renames, m)
		}
	}
	if len(renames) == 0 {
		return text
	}
	var out strings.Builder
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		if end == start {
			out.WriteByte(text[start])
			start++
			continue
		}
		before, after := text[max(0, start-120):start], text[end:min(len(text), end+120)]
		out.WriteString(renamed(before, text[start:end], after, in, renames))
		start = end
	}
	return out.String()
}

func isNameByte(b byte) bool {
	return b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// renamed returns what one word becomes. The rename of a whole name wins over that of its prefix.
func renamed(before, word, after string, in syntax, renames []mutation) string {
	result := word
	for _, m := range renames {
		if m.Reach == reachPrefix && strings.HasPrefix(word, m.From) {
			result = m.To + word[len(m.From):]
		} else if word == m.From && isName(before, after, in, m) {
			result = m.To
			break
		}
	}
	if result != word && fileEnding.MatchString(after) {
		return word
	}
	return result
}

// isName reports whether the word between two texts is the name that a rename is about.
func isName(before, after string, in syntax, m mutation) bool {
	if strings.Contains(m.From, "-") || valueStart[m.Kind].MatchString(before) {
		return true
	}
	if sigil := sigils[m.Kind]; sigil != "" && strings.HasSuffix(before, sigil) {
		return in == syntaxSelectors || selectorStart.MatchString(before) && selectorEnd.MatchString(after)
	}
	if m.Reach != reachStrings || in != syntaxCode || before == "" || after == "" {
		return false
	}
	return strings.Contains("\"'`", after[:1]) && strings.HasSuffix(before, after[:1])
}

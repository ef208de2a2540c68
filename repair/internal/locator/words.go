package locator

import (
	"regexp"
	"strings"
)

const quoted = `"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'`

// wordsInSelector finds text that a person reads: in text pseudo-classes, in attributes that hold
// wording, in role selectors and in XPath comparisons. Exactly one group of a match holds it.
var wordsInSelector = regexp.MustCompile(
	`(?::(?:has-text|text|text-is|text-matches|contains)\(\s*` +
		`|\[\s*(?:aria-label|title|alt|placeholder|value)\s*[*^$~|]?=\s*` +
		`|role=[\w-]+(?:\[[^\]]*\])*?\[name\s*=\s*` +
		`|(?:text\(\)|normalize-space\(\.?\)|string\(\.?\)|[\[( ]\.|@(?:aria-label|title|alt|placeholder|` +
		`value))\)?\s*[=,]\s*` +
		`)(?:` + quoted + `)` +
		`|\[\s*(?:aria-label|title|alt|placeholder|value)\s*[*^$~|]?=\s*([^\]\s"']+)` +
		`|:contains\(\s*(` + bareText + `)` +
		`|(?:^|>>)\s*(?:text\s*=\s*)?(?:` + quoted + `)\s*(?:$|>>)` +
		`|(?:^|>>)\s*text\s*=\s*((?:[^>]|>[^>])*[^>\s])`)

// Words returns the wording that the chain looks for on the screen: names, labels and text, as
// opposed to ids, classes and structure. In an asserted locator these are expected values.
func (c Chain) Words() []Value {
	var words []Value
	for _, l := range c {
		switch l.Method {
		case "getByText", "getByLabel", "getByPlaceholder", "getByAltText", "getByTitle", "getByDisplayValue":
			words = append(words, l.Arg)
		case "locator": // nobody reads a frame's title
			outline, native := l.Outline()
			for _, w := range outline.Words {
				words = append(words, w.Value)
			}
			if !native {
				words = append(words, selectorWords(l.Arg.Text)...)
			}
		}
		words = append(words, l.Arg.Chain.Words()...)
		for _, o := range l.Options {
			switch o.Name {
			case "name", "description", "hasText", "hasNotText":
				words = append(words, o.Value)
			default:
				words = append(words, o.Value.Chain.Words()...)
			}
		}
	}
	return words
}

func selectorWords(selector string) []Value {
	var words []Value
	// Each part gets a separator of its own, since a match takes those on both its sides.
	selector = partEnd.ReplaceAllStringFunc(selector, func(s string) string {
		if s == ">>" {
			return ">> >>"
		}
		return s
	})
	for _, m := range wordsInSelector.FindAllStringSubmatch(selector, -1) {
		text := strings.Join(m[1:], "")
		if end := strings.LastIndex(text, "/"); m[len(m)-1] != "" && strings.HasPrefix(text, "/") && end > 0 {
			words = append(words, Value{Kind: Regexp, Text: text[1:end], Flags: text[end+1:]})
		} else if strings.HasPrefix(m[0], ":text-matches") {
			words = append(words, Value{Kind: Regexp, Text: unescape(text)})
		} else if text != "" {
			words = append(words, Text(unescape(text)))
		}
	}
	return words
}

var escaped = regexp.MustCompile(`\\(.)`)

func unescape(s string) string { return escaped.ReplaceAllString(s, "$1") }

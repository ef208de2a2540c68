package patch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// summary holds what the guard compares between two chains.
type summary struct {
	words        []word
	names        []string // ids, classes, roles and the like
	states       []string // such as checked=true
	all          string   // every argument
	positions    int
	alternatives int
	catchAll     bool
	hidden       bool
	opaque       bool // darn cannot read it
}

var (
	quotedPattern   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	stepPattern     = regexp.MustCompile(`(?s)(?:"(?:[^"\\]|\\.)*"|.)+?(?:>>|$)`)
	textPattern     = regexp.MustCompile(`(?s)^text\s*=.*`)
	namePattern     = regexp.MustCompile(`[\pL_][\pL\pN_-]*`)
	positionPattern = regexp.MustCompile(`nth\s*=|:nth-|:(?:first|last|eq|lt|gt|even|odd)\b|\[\s*(?:\d+\s*\]|last\(\)|position\(\))`)
	functionPattern = regexp.MustCompile(
		`(?:contains|starts-with|concat|translate|substring[a-z-]*|:nth-match|:text-matches|:near)\((?:[^()]|\([^()]*\))*\)`)
	choicePattern   = regexp.MustCompile(`,|\|[^=]|\sor\s`)
	catchAllPattern = regexp.MustCompile(`^(?:css=|xpath=)?[\s./>]*(?:\*|div|span|:scope|:visible|)(?::visible)?\s*$`)
	rootPattern     = regexp.MustCompile(`^(?:css=|xpath=)?[\s./>]*(?:html|body|:root)(?::[\w-]+(?:\([^()]*\))?)*$`)
	// figurePattern matches an attribute that holds a figure, which is as much an expected value as its text.
	figurePattern = regexp.MustCompile(
		`(?:data|aria)-[\w-]*(?:count|total|value|valuenow|amount|price|qty|quantity)\s*=\s*["']?([^"'\]]+)`)
	statePattern = regexp.MustCompile(`(:not\(\s*)?(?::(checked|disabled|enabled|focus|invalid|valid|empty)\b|` +
		`\[\s*@?(?:aria-)?(checked|disabled|expanded|pressed|selected|invalid|current|busy|open|data-state|` +
		`data-status)\s*(?:=\s*["']?([\w-]+)["']?\s*)?\])`)
	// looseStart matches the end of what precedes a word that may be only a part of the element's text.
	looseStart = regexp.MustCompile(`(?:(?::has-text\(|:contains\(|:text\(|:text-matches\(|[*^$~|]=|,)\s*["']?|^text\s*=\s*)$`)
)

func summarize(chain locator.Chain) summary {
	var s summary
	s.add(chain, false)
	framed := false
	for _, link := range chain {
		if outline, native := link.Outline(); native {
			s.catchAll = !outline.Specific
		} else if link.Method == "locator" {
			// The body of a frame is a thing in itself, as in a rich text editor.
			s.catchAll = rootPattern.MatchString(link.Arg.Text) && !framed ||
				len(s.words) == 0 && catchAllPattern.MatchString(link.Arg.Text)
		} else if link.Method != "filter" {
			s.catchAll = s.catchAll && link.Arg.Kind != locator.String && link.Arg.Kind != locator.Regexp
		}
		framed = link.Method == "frameLocator" || link.Method == "contentFrame"
	}
	return s
}

func (s *summary) add(chain locator.Chain, negated bool) {
	for _, link := range chain {
		switch link.Method {
		case "first", "last", "nth":
			s.positions++
		case "or":
			s.alternatives++
		case "not":
			s.addSelector(":not("+link.Arg.Text+")", negated)
		case "locator", "frameLocator":
			if outline, native := link.Outline(); native {
				s.addOutline(outline)
				break
			}
			words := len(s.words)
			for _, step := range stepPattern.FindAllString(link.Arg.Text, -1) {
				s.addSelector(strings.TrimSpace(strings.TrimSuffix(step, ">>")), negated)
			}
			if link.Method == "frameLocator" {
				s.words = s.words[:words] // a frame's title is not shown, so it is no expected value
			}
		case "getByTestId", "getByRole":
			s.names = append(s.names, namePattern.FindAllString(link.Arg.Text, -1)...)
			if link.Arg.Kind == locator.Regexp && newWord(link.Arg, false).shape != "" {
				s.alternatives++
			}
		}
		for _, slot := range link.Slots() {
			s.all += slot.Value.Text
			s.add(slot.Value.Chain, negated != (slot.Name == "hasNot"))
			s.addSlot(link, slot, negated)
		}
	}
}

func (s *summary) addOutline(o locator.Outline) {
	for _, outlined := range o.Words {
		w := newWord(outlined.Value, outlined.Start && outlined.End)
		if outlined.Kind == locator.String {
			w.start, w.end = outlined.Start, outlined.End
		}
		s.words = append(s.words, w)
	}
	for _, name := range o.Names {
		s.names = append(s.names, namePattern.FindAllString(name, -1)...)
	}
	s.states = append(s.states, o.States...)
	s.opaque = s.opaque || o.Opaque
	s.positions, s.alternatives = s.positions+o.Positions, s.alternatives+o.Alternatives
}

func (s *summary) addSlot(link locator.Link, slot locator.Option, negated bool) {
	switch slot.Name {
	case "checked", "disabled", "expanded", "pressed", "selected":
		s.states = append(s.states, slot.Name+"="+slot.Value.Text)
	case "includeHidden", "hidden":
		s.hidden = s.hidden || slot.Value.Text != "false"
	}
	if slot.Value.Kind == locator.Nested ||
		slot.Name == "" && (link.Method == "locator" || link.Method == "frameLocator") {
		return
	}
	alone := locator.Link{Method: link.Method, Arg: slot.Value}
	if slot.Name != "" {
		alone = locator.Link{Options: []locator.Option{slot}}
	}
	for _, v := range (locator.Chain{alone}).Words() {
		w := newWord(v, link.Exact())
		w.negated = negated != (slot.Name == "hasNotText")
		s.words = append(s.words, w)
	}
}

func (s *summary) addSelector(selector string, negated bool) {
	rest := selector
	for _, v := range (locator.Chain{{Method: "locator", Arg: locator.Text(selector)}}).Words() {
		before, after, _ := strings.Cut(selector, v.Text)
		for _, quote := range []string{`"`, `'`, "="} {
			if i := strings.Index(selector, quote+v.Text); i >= 0 {
				before, after = selector[:i+1], selector[i+1+len(v.Text):]
				break
			}
		}
		caseless := strings.HasPrefix(strings.TrimLeft(after, `"' `), "i]")
		w := newWord(v, !looseStart.MatchString(before) && !caseless)
		w.negated = negated != insideNot(before)
		s.words = append(s.words, w)
		rest = before[:min(len(before), len(rest))] +
			strings.Replace(rest[min(len(before), len(rest)):], v.Text, strings.Repeat(" ", len(v.Text)), 1)
	}
	s.names = append(s.names, namePattern.FindAllString(rest, -1)...)
	for _, m := range statePattern.FindAllStringSubmatch(selector, -1) {
		value := m[4]
		if value == "" {
			value = fmt.Sprint(m[1] == "")
		} else if m[1] != "" {
			value = "not " + value
		}
		s.states = append(s.states, m[2]+m[3]+"="+value)
	}
	for _, m := range figurePattern.FindAllStringSubmatch(selector, -1) {
		s.states = append(s.states, "value="+m[1])
	}
	structure := textPattern.ReplaceAllString(quotedPattern.ReplaceAllString(selector, `""`), "")
	s.positions += len(positionPattern.FindAllString(structure, -1))
	s.alternatives += len(choicePattern.FindAllString(functionPattern.ReplaceAllString(structure, ""), -1))
}

// insideNot reports whether a selector that starts so is within an unclosed not(...).
func insideNot(start string) bool {
	start = quotedPattern.ReplaceAllString(start, "")
	i := strings.LastIndex(start, "not(")
	return i >= 0 && strings.Count(start[i:], "(") > strings.Count(start[i:], ")")
}

// word is wording that a locator or an assertion looks for.
type word struct {
	text    string // of a pattern, its literal stretches with a wildcard character between them
	shape   string // of a pattern, all that is not literal, apart from anchors
	flags   string
	pattern string
	start   bool // it must be at the start of the element's text
	end     bool
	exact   bool // both, and in this case
	negated bool
}

// wildcard is an unknown that stands for a piece of pattern syntax.
const wildcard = "\U000FFFFD"

var patternSyntax = regexp.MustCompile(`\[(?:[^\]\\]|\\.)*\]|\{\d*,?\d*\}|\(\?<?[:=!]|\\.|[.*+?|()^$]`)

func newWord(v locator.Value, exact bool) word {
	if v.Kind != locator.Regexp {
		return word{text: strings.Join(strings.Fields(v.Text), " "), start: exact, end: exact, exact: exact}
	}
	w := word{pattern: source.Plain(v), flags: v.Flags}
	text, start := strings.CutPrefix(w.pattern, "^")
	end := strings.HasSuffix(text, "$") && !strings.HasSuffix(text, `\$`)
	if end {
		text = text[:len(text)-1]
	}
	w.start, w.end, w.exact = start, end, start && end && !strings.Contains(v.Flags, "i")
	w.text = patternSyntax.ReplaceAllStringFunc(text, func(piece string) string {
		if piece[0] == '\\' && !isWordChar(firstRune(piece[1:])) {
			return piece[1:]
		}
		w.shape += piece
		return wildcard
	})
	return w
}

func (w word) loosenedTo(to word) error {
	looserFlags := w.pattern != "" &&
		strings.ContainsFunc(to.flags, func(r rune) bool { return !strings.ContainsRune(w.flags, r) })
	// A value that is known only at run time could be anything once it is read as a pattern.
	becomesPattern := w.pattern == "" && to.pattern != "" && strings.ContainsFunc(to.text, source.IsUnknown)
	// A quantifier or an alternative applies to its neighbours, so other text there is another pattern.
	bareSyntax := w.text != to.text && (strings.Contains(w.shape, "|") || strings.Contains(w.shape, "(?"))
	if w.shape != to.shape || looserFlags || becomesPattern || bareSyntax || w.start && !to.start || w.end && !to.end ||
		w.exact && !to.exact {
		return fmt.Errorf("%s may not be matched more loosely than before", show(w.text))
	}
	return nil
}

// overlaps reports whether looking for the word comes to looking for an expected value.
func (w word) overlaps(expected string) bool {
	if w.shape != "" {
		re, err := regexp.Compile("(?i)" + w.pattern)
		return err != nil || re.MatchString(expected)
	}
	return containsWords(w.text, expected) || containsWords(expected, w.text) ||
		strings.ContainsFunc(w.text, source.IsUnknown)
}

// containsWords reports whether the words of part occur in a row in text, in any case.
func containsWords(text, part string) bool {
	all, wanted := tokens(strings.ToLower(text)), tokens(strings.ToLower(part))
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(all); i++ {
		if slices.Equal(all[i:i+len(wanted)], wanted) {
			return true
		}
	}
	return false
}

// optional matches the syntax by which a pattern can do without a part of itself.
var optional = regexp.MustCompile(`[|?({]|(?:^|[^\\])[\pL\pN]\*`)

// repunctuated reports whether a pattern asks for the words that another did, in their order, and differs only in what
// lies between them.
func (w word) repunctuated(to word) bool {
	return w.pattern != "" && to.pattern != "" && w.flags == to.flags && w.start == to.start && w.end == to.end &&
		!optional.MatchString(to.pattern) && len(tokens(w.text)) > 0 && slices.Equal(tokens(w.text), tokens(to.text))
}

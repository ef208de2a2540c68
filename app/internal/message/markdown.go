package message

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/internal/terminal"
)

// The lengths, in characters, to which untrusted text is cut.
const (
	maxText = 400
	maxCode = 200
	maxLink = 1000
	// maxBlockLines is the most lines that a code block shows of one text.
	maxBlockLines = 15
)

// punctuation holds what Markdown may act on anywhere in a line.
const punctuation = "\\`*_[]<>|~&$"

var (
	blockStart = regexp.MustCompile(`^(\d*)([#+=.)-])`)
	// live matches the start of what GitHub makes a mention, reference, link or emoji of, even when it
	// is escaped. The two groups are parted by a space of no width.
	live = regexp.MustCompile(`(?i)(@)([a-z0-9])|(#)(\d)|(\bgh-)(\d)|(:)(//|[a-z0-9+\\_-]+:)|(www)(\.)`)
	// mathEnd matches an escaped dollar sign that could end a formula, which only an element around it prevents.
	mathEnd = regexp.MustCompile(`\\\$(\D|$)`)
)

// printable returns one line of untrusted text without terminal codes, control characters and the
// invisible ones that reorder text, cut to limit characters.
func printable(s string, limit int) string {
	var runes []rune
	for _, r := range terminal.StripCodes(s) {
		switch {
		case r == '\t':
		case unicode.IsSpace(r):
			r = ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			continue
		}
		if len(runes) == limit {
			return string(runes[:limit-1]) + "…"
		}
		runes = append(runes, r)
	}
	return string(runes)
}

func oneLine(s string, limit int) string {
	return strings.TrimSpace(printable(strings.Join(strings.Fields(s), " "), limit))
}

// text returns Markdown that shows s as it is, on one line, and does nothing else.
func text(s string) string {
	var escaped strings.Builder
	for _, r := range oneLine(s, maxText) {
		if strings.ContainsRune(punctuation, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	s = escaped.String()
	if strings.ContainsAny(s, "@#-:.") { // each match has one of these, and the search is slow
		s = replaceEvery(live, s, "$1$3$5$7$9\u200b$2$4$6$8$10")
	}
	s = replaceEvery(mathEnd, s, "<span>$$</span>$1")
	return blockStart.ReplaceAllString(s, `$1\$2`)
}

// replaceEvery replaces matches that overlap too, as those in ":a:b:" do.
func replaceEvery(pattern *regexp.Regexp, s, replacement string) string {
	for before := ""; before != s; {
		before, s = s, pattern.ReplaceAllString(s, replacement)
	}
	return s
}

// code returns a code span that shows s on one line.
func code(s string) string {
	s = oneLine(s, maxCode)
	if s == "" {
		return "` `"
	}
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	fence := fenceFor(s, 1)
	return fence + " " + s + " " + fence
}

// block returns a fenced code block of lines that blockLines returned.
func block(language string, lines []string) string {
	content := strings.Join(lines, "\n")
	fence := fenceFor(content, 3)
	return fence + language + "\n" + content + "\n" + fence
}

// blockLines returns up to limit lines of s, each after prefix.
func blockLines(prefix, s string, limit int) []string {
	var lines []string
	for line := range strings.Lines(s) {
		if len(lines) == min(limit, maxBlockLines) {
			return append(lines, prefix+"…")
		}
		lines = append(lines, strings.TrimRight(prefix+printable(line, maxText), " "))
	}
	return lines
}

// fenceFor returns a run of backticks that is longer than any in s.
func fenceFor(s string, atLeast int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		atLeast = max(atLeast, len(run)+1)
	}
	return strings.Repeat("`", atLeast)
}

var unsafeInLink = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`",
	"%60", "|", "%7C")

// link returns label, which is Markdown, as a link. For a target that is not a web address it returns
// the label alone.
func link(label, target string) string {
	if len(target) > maxLink {
		return label
	}
	u, err := url.Parse(target)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return label
	}
	return fmt.Sprintf("[%s](%s)", label, unsafeInLink.Replace(u.String()))
}

// image returns a picture with a description, or nothing for a source that is not a web address.
func image(description, source string) string {
	if linked := link(description, source); linked != description {
		return "!" + linked
	}
	return ""
}

// table returns a table whose first row is its head. Cells are Markdown with no bare "|".
func table(rows ...[]string) string {
	rule := slices.Repeat([]string{"---"}, len(rows[0]))
	var lines []string
	for _, row := range slices.Insert(rows, 1, rule) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

// shellWord quotes s for a POSIX shell where it needs it.
func shellWord(s string) string {
	if s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	}) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Count returns "1 test" or "2 tests".
func Count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, pick(n, noun, noun+"s"))
}

func pick(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// firstOf renders up to limit items, and then says how many are left out.
func firstOf[T any](items []T, limit int, more string, render func(T) string) []string {
	var out []string
	for _, item := range items[:min(limit, len(items))] {
		out = append(out, render(item))
	}
	if len(items) > limit {
		out = append(out, fmt.Sprintf(more, len(items)-limit))
	}
	return out
}

// paragraphs joins the blocks that are not empty.
func paragraphs(blocks ...string) string {
	var kept []string
	for _, b := range blocks {
		if b != "" {
			kept = append(kept, b)
		}
	}
	return strings.Join(kept, "\n\n")
}

// section returns a heading and its blocks, or nothing if there are none.
func section(heading string, blocks ...string) string {
	if body := paragraphs(blocks...); body != "" {
		return "### " + heading + "\n\n" + body
	}
	return ""
}

// bullets returns a list of the items that are not empty.
func bullets(items ...string) string {
	var lines []string
	for _, item := range items {
		if item != "" {
			lines = append(lines, "- "+strings.ReplaceAll(item, "\n", "\n  "))
		}
	}
	return strings.Join(lines, "\n")
}

// folded hides body, if there is one, behind a summary that is HTML.
func folded(summary, body string) string {
	if body == "" {
		return ""
	}
	return "<details>\n<summary>" + summary + "</summary>\n\n" + body + "\n\n</details>"
}

// maxBody is the size in bytes to which a body is held. GitHub refuses one over 65,536 characters.
const maxBody = 60_000

// fit renders with lists of ever fewer items until the text is short enough for GitHub.
func fit(render func(limit int) string) string {
	for limit := 30; ; limit /= 2 {
		if body := render(limit); len(body) <= maxBody || limit == 0 {
			return body
		}
	}
}

package script

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source"
)

// Text is a string, by where each piece of it comes from.
type Text []Piece

// Piece is a part of a text.
type Piece struct {
	// Value is empty for an Unknown piece, until the text is bound.
	Value string
	// Literal spells the piece out, from an offset in its value. It is nil for a number and for what is Unknown.
	Literal *Literal
	From    int
	// Unknown is the code of a piece that is known only at run time.
	Unknown string
	// Hole is set if a caller or a loop puts the piece into a template.
	Hole bool

	passed bool // it came as an argument
}

// Passed reports whether a caller or a loop gives the piece.
func (p Piece) Passed() bool { return p.Hole || p.passed }

func plain(s string) Text { return Text{{Value: s}} }

// Static returns the text with a character for each unknown piece; see source.IsUnknown.
func (t Text) Static() string {
	var b strings.Builder
	for _, p := range t {
		if p.Unknown != "" {
			b.WriteRune(source.Unknown(crc32.ChecksumIEEE([]byte(p.Unknown))))
		} else {
			b.WriteString(p.Value)
		}
	}
	return b.String()
}

// String returns the pieces' values in a row.
func (t Text) String() string {
	var b strings.Builder
	for _, p := range t {
		b.WriteString(p.Value)
	}
	return b.String()
}

// Known reports whether no piece depends on the run.
func (t Text) Known() bool {
	return !slices.ContainsFunc(t, func(p Piece) bool { return p.Unknown != "" })
}

// Spelled reports whether some piece is a literal.
func (t Text) Spelled() bool {
	return slices.ContainsFunc(t, func(p Piece) bool { return p.Literal != nil })
}

// Bind returns the text with the values that its unknown pieces had, if it can have been value.
func (t Text) Bind(value string) (Text, bool) {
	if t.Known() {
		return t, t.String() == value
	}
	pattern := "(?s)^"
	for _, p := range t {
		if p.Unknown != "" {
			pattern += "(.*?)"
		} else {
			pattern += "(" + regexp.QuoteMeta(p.Value) + ")"
		}
	}
	matcher, err := regexp.Compile(pattern + "$")
	if err != nil {
		return nil, false
	}
	values := matcher.FindStringSubmatch(value)
	bound := slices.Clone(t)
	for i := range bound[:max(len(values)-1, 0)] {
		bound[i].Value = values[i+1]
	}
	return bound, values != nil
}

// Like returns the text with the values that the unknown pieces of another, bound one have.
func (t Text) Like(bound Text) Text {
	t = slices.Clone(t)
	for i, p := range t {
		if at := slices.IndexFunc(bound, func(b Piece) bool { return b.Unknown == p.Unknown }); p.Unknown != "" && at >= 0 {
			t[i].Value = bound[at].Value
		}
	}
	return t
}

// slice returns the part of a known text between two offsets.
func (t Text) slice(from, to int) (part Text) {
	at := 0
	for _, p := range t {
		start, end := max(from-at, 0), min(to-at, len(p.Value))
		at += len(p.Value)
		if start < end {
			p.Value, p.From = p.Value[start:end], p.From+start
			part = append(part, p)
		}
	}
	return part
}

// Rewrite returns the edits that turn a bound text into another. With holes set it changes one value that a
// caller gives, and otherwise only what stands around those. It reports false if that cannot be done.
func (t Text) Rewrite(to string, holes bool) ([]source.Edit, bool) {
	if t.String() == to {
		return nil, true
	}
	// The last piece goes first: what comes before it is more likely to be shared.
	for i, p := range slices.Backward(t) {
		rest, starts := strings.CutPrefix(to, t[:i].String())
		rest, ends := strings.CutSuffix(rest, t[i+1:].String())
		spills := p.Hole && strings.ContainsAny(rest, `"'[]>`) && !strings.ContainsAny(p.Value, `"'[]>`)
		if starts && ends && p.Literal != nil && p.Hole == holes && rest != "" && !spills && !t.glues(i, rest) {
			edit, ok := p.Literal.change(p.From, p.From+len(p.Value), rest)
			return []source.Edit{edit}, ok
		}
	}
	// Otherwise the text changes on both sides of a value, which stays.
	at := slices.IndexFunc(t, func(p Piece) bool { return (p.Hole || p.Literal == nil) && p.Value != "" })
	if holes || at < 0 || strings.Count(to, t[at].Value) != 1 {
		return nil, false
	}
	before, after, _ := strings.Cut(to, t[at].Value)
	first, ok := t[:at].Rewrite(before, false)
	second, also := t[at+1:].Rewrite(after, false)
	return append(first, second...), ok && also
}

var wordEnd, wordStart = regexp.MustCompile(`[\pL\pN] ?$`), regexp.MustCompile(`^ ?[\pL\pN]`)

// glues reports whether a new value for piece i would only lengthen the words of a caller's value beside it.
func (t Text) glues(i int, value string) bool {
	return i > 0 && t[i-1].Hole && wordStart.MatchString(value) && !wordStart.MatchString(t[i].Value) ||
		i+1 < len(t) && t[i+1].Hole && wordEnd.MatchString(value) && !wordEnd.MatchString(t[i].Value)
}

// Requoted returns a value for the text with the other sort of quotes, if its own would need escapes there.
func (t Text) Requoted(value string) string {
	i := slices.IndexFunc(t, func(p Piece) bool { return p.Literal != nil && !p.Hole })
	if i < 0 {
		return value
	}
	own, other := string(t[i].Literal.quote), map[byte]string{'"': "'", '\'': `"`}[t[i].Literal.quote]
	if other == "" || strings.Contains(value, other) || strings.Contains(t.String(), own) || !strings.Contains(value, "]") {
		return value
	}
	return strings.ReplaceAll(value, own, other)
}

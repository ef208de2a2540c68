package script

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/source"
)

// Literal is text that is spelled out in a file, or the name of a strategy, as in By.ID.
// Its span leaves out any quotes.
type Literal struct {
	Span
	Value string

	// offsets holds the place in the file of each byte of Value, and of its end.
	offsets []int
	// encode writes a part of the value, which stands between two others. It reports false if it cannot.
	encode func(before, part, after string) (string, bool)
	// strategies is set for a strategy, and has the word for each.
	strategies map[string]string
	quote      byte
}

// decoded adds a literal to a file. first returns what the start of its argument stands for, and its length.
func (f *File) decoded(start, end int, first func(string) (string, int)) *Literal {
	l := &Literal{Span: Span{f, start, end}}
	var value strings.Builder
	for at := start; at < end; {
		text, size := first(f.Source[at:end])
		value.WriteString(text)
		l.offsets = append(l.offsets, slices.Repeat([]int{at}, len(text))...)
		at += size
	}
	l.Value = value.String()
	l.offsets = append(l.offsets, end)
	f.Literals = append(f.Literals, l)
	return l
}

// strategy adds a literal for a word that names a strategy, or returns nil if it names none.
func (f *File) strategy(start, end int, words map[string]string) *Literal {
	for by, word := range words {
		if word == f.Source[start:end] {
			l := &Literal{Span: Span{f, start, end}, Value: by, strategies: words}
			f.Literals = append(f.Literals, l)
			return l
		}
	}
	return nil
}

// change returns the smallest edit that puts a text in place of Value[from:to].
func (l *Literal) change(from, to int, text string) (source.Edit, bool) {
	if l.strategies != nil {
		return source.Edit{Path: l.File.Path, Offset: l.Start, Old: l.Code(), New: l.strategies[text]}, l.strategies[text] != ""
	}
	// Whole words are replaced, so that the edit reads well and cuts no character in two.
	boundary := func(c byte) bool {
		return c < utf8.RuneSelf && c != ' ' && c != '\\' && !unicode.IsLetter(rune(c)) && !strings.Contains("$@&%{", string(c))
	}
	old := l.Value[from:to]
	head, tail := 0, 0
	for i := 0; i < min(len(old), len(text)) && old[i] == text[i]; i++ {
		if boundary(old[i]) {
			head = i + 1
		}
	}
	for i := 1; i <= min(len(old), len(text))-head && old[len(old)-i] == text[len(text)-i]; i++ {
		if boundary(old[len(old)-i]) {
			tail = i
		}
	}
	from, to = from+head, to-tail
	encoded, ok := l.encode(l.Value[:from], text[head:len(text)-tail], l.Value[to:])
	start, end := l.offsets[from], l.offsets[to]
	edit := source.Edit{Path: l.File.Path, Offset: start, Old: l.File.Source[start:end], New: encoded}
	return edit, ok && !strings.ContainsFunc(text, unicode.IsControl)
}

// verbatim is the decoder of text with no escapes.
func verbatim(raw string) (string, int) {
	if strings.HasPrefix(raw, "\r\n") {
		return "\n", 2
	}
	_, size := utf8.DecodeRuneInString(raw)
	return raw[:size], size
}

// backslashed returns the decoder of C-like strings. With keep set, an unknown escape keeps its backslash, as in Python.
func backslashed(keep bool) func(string) (string, int) {
	return func(raw string) (string, int) {
		if raw[0] != '\\' || len(raw) == 1 {
			return verbatim(raw)
		}
		if strings.HasPrefix(raw[1:], "\r\n") {
			return "", 3
		}
		if i := strings.IndexByte("nrt\\'\"\n", raw[1]); i >= 0 {
			return []string{"\n", "\r", "\t", `\`, "'", `"`, ""}[i], 2
		}
		r, size := codePoint(raw)
		if low, more := codePoint(raw[size:]); size > 0 && utf16.IsSurrogate(r) {
			return string(utf16.DecodeRune(r, low)), size + more
		}
		switch text, n := verbatim(raw[1:]); {
		case size > 0:
			return string(r), size
		case keep:
			return `\`, 1
		default:
			return text, 1 + n
		}
	}
}

// codePoint reads \xNN, \uNNNN or \UNNNNNNNN. The size is 0 if raw starts with none of them.
func codePoint(raw string) (r rune, size int) {
	if len(raw) > 2 && raw[0] == '\\' {
		size = map[byte]int{'x': 4, 'u': 6, 'U': 10}[raw[1]]
	}
	if size == 0 || size > len(raw) {
		return 0, 0
	}
	n, err := strconv.ParseInt(raw[2:size], 16, 32)
	if err != nil {
		return 0, 0
	}
	return rune(n), size
}

// escaping returns an encoder that replaces the given pairs.
func escaping(pairs ...string) func(_, part, _ string) (string, bool) {
	replacer := strings.NewReplacer(pairs...)
	return func(_, part, _ string) (string, bool) { return replacer.Replace(part), true }
}

// quoted adds the literal for the inside of a C-like string.
func (f *File) quoted(start, end int, quote byte, first func(string) (string, int), more ...string) *Literal {
	l := f.decoded(start, end, first)
	l.quote = quote
	l.encode = escaping(append([]string{`\`, `\\`, string(quote), `\` + string(quote)}, more...)...)
	return l
}

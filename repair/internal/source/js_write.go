package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// Draft is a link to be written.
type Draft struct {
	Method string
	Slots  []DraftSlot
}

// DraftSlot is a draft's argument, whose Name is empty, or one of its options. With neither Form nor
// Chain, it stays as it is written. The holes of Form must be in scope at the call.
type DraftSlot struct {
	Name  string
	Form  *Form
	Chain []Draft
}

// writer writes code in the manner of the code around it.
type writer struct {
	at    *node
	quote byte
	pad   string // inside braces
	edits []Edit
}

func newWriter(at *node) *writer {
	w := &writer{at: at, quote: '\'', pad: " "}
	var double, tight int
	at.File.Root.Walk(func(n *node) bool {
		switch text := n.Text(); {
		case n.Is("string") && !strings.ContainsAny(stringValue(n), `"'`):
			double += vote(text[0] == '"')
		case n.Is("object", "object_pattern", "named_imports") && len(text) > 2 && n.Line() == n.LastLine():
			tight += vote(text[1] != ' ')
		}
		return true
	})
	if double > 0 {
		w.quote = '"'
	}
	if tight > 0 {
		w.pad = ""
	}
	return w
}

func vote(yes bool) int {
	if yes {
		return 1
	}
	return -1
}

func (w *writer) between(start, end int) string { return w.at.File.Source[start:end] }

func (w *writer) replace(start, end int, text string) {
	if old := w.between(start, end); old != text {
		w.edits = append(w.edits, Edit{w.at.File.Path, start, old, text})
	}
}

// Rewrite returns the edits that turn the form into another, whose holes are among its own.
func (f *Form) Rewrite(to *Form) ([]Edit, error) {
	if path.Ext(f.node.File.Path) == ".json" && to.Kind != f.Kind {
		return nil, errors.New("a JSON file cannot hold a regular expression")
	}
	w := newWriter(f.node)
	w.form(f, to)
	return w.edits, nil
}

func (w *writer) form(from, to *Form) {
	mark := len(w.edits)
	sameHoles := slices.EqualFunc(from.Holes(), to.Holes(), func(a, b *Text) bool { return a.Code() == b.Code() })
	inPlace := sameHoles && from.Kind == to.Kind && from.Flags == to.Flags && (len(to.Holes()) == 0 || literalOf(to.Parts) != "")
	for i, run := range runs(from) {
		inPlace = inPlace && w.run(run, literalOf(runs(to)[i]))
	}
	if !inPlace {
		w.edits = w.edits[:mark]
		w.replace(from.node.Start, from.node.End, w.code(to))
	}
}

// runs returns the literal parts before, between and after the holes.
func runs(f *Form) [][]Part {
	all := [][]Part{nil}
	for _, part := range f.Parts {
		if part.Hole != nil {
			all = append(all, nil)
		} else {
			all[len(all)-1] = append(all[len(all)-1], part)
		}
	}
	return all
}

func literalOf(run []Part) string {
	var b strings.Builder
	for _, part := range run {
		b.WriteString(part.Literal)
	}
	return b.String()
}

// run makes adjacent literals spell a text by changing one of them, if that can be done.
func (w *writer) run(run []Part, text string) bool {
	if literalOf(run) == text {
		return true
	}
	for i, part := range run {
		rest, starts := strings.CutPrefix(text, literalOf(run[:i]))
		if rest, ends := strings.CutSuffix(rest, literalOf(run[i+1:])); starts && ends {
			w.replace(part.start, part.end, w.respell(part, rest))
			return true
		}
	}
	return false
}

// respell returns the source of a literal part with another text. Its unchanged ends keep their escapes.
func (w *writer) respell(part Part, text string) string {
	switch {
	case part.node.Is("regex"):
		return literalPattern(text)
	case !part.node.Is("string", "template_string"):
		return text
	}
	var units []string
	for raw := w.between(part.start, part.end); raw != ""; {
		_, size := decodeFirst(raw)
		units = append(units, raw[:size])
		raw = raw[size:]
	}
	// These could join their new neighbours to mean something else.
	loose := func(unit string) bool { return unit == "$" || unit == "{" || unit == `\0` || unit == "\r" }
	var head, tail string
	for ; len(units) > 0 && strings.HasPrefix(text, decode(units[0])) && !loose(units[0]); units = units[1:] {
		head, text = head+units[0], text[len(decode(units[0])):]
	}
	for i := len(units) - 1; i >= 0 && strings.HasSuffix(text, decode(units[i])) && !loose(units[i]); i-- {
		tail, text = units[i]+tail, text[:len(text)-len(decode(units[i]))]
	}
	return head + w.escape(text, part.node.Text()[0]) + tail
}

func (w *writer) escape(text string, quote byte) string {
	if path.Ext(w.at.File.Path) != ".json" {
		return locator.Escape(text, rune(quote))
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return b.String()[1 : b.Len()-2]
}

// bare returns the hole that is all of a form, unless it may be a number that has to become a string.
func bare(f *Form) *Text {
	holes := f.Holes()
	if len(holes) != 1 || literalOf(f.Parts) != "" {
		return nil
	}
	_, err := strconv.ParseFloat(holes[0].Value, 64)
	mayBeNumber := err == nil && f.Kind == locator.String && formAround(holes[0].expr) != nil
	if holes[0].Kind != f.Kind || holes[0].Flags != f.Flags || mayBeNumber {
		return nil
	}
	return holes[0]
}

func (w *writer) code(f *Form) string {
	text := literalOf(f.Parts)
	switch {
	case bare(f) != nil:
		return bare(f).Code()
	case f.Kind == locator.Literal:
		return text
	case f.Kind == locator.Regexp && len(f.Holes()) == 0:
		return "/" + literalPattern(text) + "/" + f.Flags
	case f.Kind == locator.Regexp:
		args := w.code(&Form{Kind: locator.String, Parts: f.Parts})
		if f.Flags != "" {
			args += ", " + w.string(f.Flags)
		}
		return "new RegExp(" + args + ")"
	case len(f.Holes()) == 0:
		return w.string(text)
	}
	var b strings.Builder
	for i, run := range runs(f) {
		b.WriteString(w.escape(literalOf(run), '`'))
		if i < len(f.Holes()) {
			b.WriteString("${" + f.Holes()[i].Code() + "}")
		}
	}
	return "`" + b.String() + "`"
}

func (w *writer) string(text string) string {
	quote, other := w.quote, '"'+'\''-w.quote
	if strings.IndexByte(text, quote) >= 0 && strings.IndexByte(text, other) < 0 {
		quote = other
	}
	return string(quote) + w.escape(text, quote) + string(quote)
}

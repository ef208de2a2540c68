package outline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/darn-ci/darn/repair/internal/source"
)

// Edits returns the smallest edits that make a change in the old file, whose comments, layout and quotes they keep.
// It reports false if the change cannot be written so.
func (c Change) Edits() (edits []source.Edit, ok bool) {
	var file *File
	switch beside := firstOf(c.Next, c.Previous); {
	case c.Own:
		file, edits = c.Before[0].file, c.Before[0].editsTo(c.After[0])
	case len(c.After) == 0 && len(c.Before) == 1:
		return []source.Edit{c.Before[0].removal()}, true
	case len(c.Before) == 0 && beside != nil && len(c.After[0].Blocks) == 0:
		file, edits = beside.file, []source.Edit{beside.insertion(c.After[0], beside == c.Previous)}
	default:
		return nil, false
	}
	return edits, len(edits) == 0 || file.gains(edits, c.After[0])
}

func firstOf(a, b *Statement) *Statement {
	if a != nil {
		return a
	}
	return b
}

// gains reports whether some edits give the file one more statement that reads as s does.
func (f *File) gains(edits []source.Edit, s *Statement) bool {
	text, err := source.Splice(f.Source, source.ByFile(edits)[f.Path])
	if err != nil {
		return false
	}
	edited, err := Read(f.Path, []byte(text))
	key := s.ownKey()
	count := func(f *File) (n int) {
		Walk(f.Statements, func(other *Statement) bool {
			if len(other.Tokens) == len(s.Tokens) && other.ownKey() == key {
				n++
			}
			return true
		})
		return n
	}
	return err == nil && count(edited) > count(f)
}

func (f *File) edit(start, end int, text string) source.Edit {
	return source.Edit{Path: f.Path, Offset: start, Old: f.Source[start:end], New: text}
}

func (f *File) lineStart(offset int) int { return strings.LastIndexByte(f.Source[:offset], '\n') + 1 }

// lineEnd returns the offset after the line break that follows an offset.
func (f *File) lineEnd(offset int) int {
	if i := strings.IndexByte(f.Source[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(f.Source)
}

func (s *Statement) removal() source.Edit {
	f := s.file
	start, end := f.lineStart(s.start), f.lineEnd(s.end)
	if strings.TrimSpace(f.Source[start:s.start]+f.Source[s.end:end]) != "" {
		start, end = s.start, s.end
	}
	return f.edit(start, end, "")
}

// insertion writes another statement on a line of its own, before or after this one.
func (s *Statement) insertion(added *Statement, after bool) source.Edit {
	f, newline := s.file, "\n"
	if strings.Contains(f.Source, "\r\n") {
		newline = "\r\n"
	}
	at := f.lineStart(s.start)
	indent := f.Source[at:s.start]
	line := indent[:len(indent)-len(strings.TrimLeft(indent, " \t"))] + strings.TrimSpace(write(added.Tokens))
	if strings.HasSuffix(added.Code(), ";") {
		line += ";"
	}
	if after {
		at = f.lineEnd(s.end)
	}
	if at > 0 && f.Source[at-1] != '\n' {
		return f.edit(at, at, newline+line)
	}
	return f.edit(at, at, line+newline)
}

func write(tokens []Token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.gap + t.Code)
	}
	return b.String()
}

// editsTo returns those that give the statement the tokens of another.
func (s *Statement) editsTo(other *Statement) (edits []source.Edit) {
	for _, d := range lcs.DiffLines(values(s.Tokens), values(other.Tokens)) {
		old, now := s.Tokens[d.Start:d.End], other.Tokens[d.ReplStart:d.ReplEnd]
		switch {
		case slices.ContainsFunc(slices.Concat(old, now), isBlock): // gains finds that this is left out
		case len(old) == len(now):
			for i := range old {
				edits = append(edits, s.file.retoken(old[i], now[i]))
			}
		case len(old) > 0 && len(now) > 0:
			edits = append(edits, s.file.edit(old[0].start, old[len(old)-1].end, strings.TrimLeft(write(now), " ")))
		case len(old) > 0:
			edits = append(edits, s.file.edit(old[0].start, old[len(old)-1].end, ""))
		case d.Start > 0:
			at := s.Tokens[d.Start-1].end
			edits = append(edits, s.file.edit(at, at, write(now)))
		default:
			edits = append(edits, s.file.edit(s.start, s.start, write(now)+" "))
		}
	}
	return edits
}

// retoken replaces one token with another. A text keeps its quotes, and only what differs in it is replaced.
func (f *File) retoken(old, now Token) source.Edit {
	code := now.Code
	if old.Kind != Text || now.Kind != Text {
		return f.edit(old.start, old.end, code)
	}
	if old.quote != now.quote && len(old.quote) == 1 && !now.holes && strings.HasPrefix(now.Value, `"`) {
		code = old.quote + strings.ReplaceAll(now.Value[1:len(now.Value)-1], old.quote, `\`+old.quote) + old.quote
	}
	return Narrow(f.edit(old.start, old.end, code))
}

// Narrow returns an edit without the characters that it leaves as they are at its two ends.
func Narrow(e source.Edit) source.Edit {
	for e.Old != "" {
		_, size := utf8.DecodeRuneInString(e.Old)
		if !strings.HasPrefix(e.New, e.Old[:size]) {
			break
		}
		e.Offset, e.Old, e.New = e.Offset+size, e.Old[size:], e.New[size:]
	}
	for e.Old != "" {
		_, size := utf8.DecodeLastRuneInString(e.Old)
		if !strings.HasSuffix(e.New, e.Old[len(e.Old)-size:]) {
			break
		}
		e.Old, e.New = e.Old[:len(e.Old)-size], e.New[:len(e.New)-size]
	}
	return e
}

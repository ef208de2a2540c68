package script

import (
	"sort"
	"strings"
)

// Every language is read into one small kind of tree, which holds only what bears on locators and texts.

type op int

const (
	opOther    op = iota // anything else; the kids are evaluated
	opLiteral            // literal
	opPattern            // literal, with the flags in name
	opConstant           // name: a number, a truth value or null
	opJoin               // the kids' texts in a row
	opName               // name
	opMember             // kids[0].name
	opIndex              // kids[0][kids[1]]
	opCall               // kids[0](kids[1:])
	opNamed              // name=kids[0]; as a parameter, the default may be missing
	opSpread             // *kids[0]; as a parameter, name takes the rest
	opList               // kids
	opDict               // kids, each opNamed
	opFunction           // name; kids are the parameters, the body and the decorators
	opClass              // name; kids are the bases, the body and the decorators
	opAssign             // kids[0] = kids[1]
	opDeclare            // the same, for a new variable
	opReturn             // kids[0]
	opAssert             // kids[0]
	opNot                // kids[0]
	opCompare            // kids[0] name kids[1], where name is ==, !=, in, not in or any other operator
	opEither             // one of the kids
	opIf                 // kids[0] decides which of the others runs
	opEach               // kids[2] runs with kids[0] set to each of kids[1]
	opTry                // kids[0], then the handlers; name is "swallows" or "expects" if an error may pass
	opBlock              // statements
	opImport             // name is bound to the member kids[1].name of the module kids[0].name
)

type node struct {
	op      op
	name    string
	kids    []*node
	literal *Literal
	// typ is the declared type of a parameter or a field.
	typ string
	Span
}

func (n *node) kid(i int) *node {
	if n == nil || i >= len(n.kids) {
		return nil
	}
	return n.kids[i]
}

// Span is a range of bytes in a file.
type Span struct {
	File       *File
	Start, End int
}

// Lines returns the first and the last line of the span.
func (s Span) Lines() (first, last int) {
	return s.File.Line(s.Start), s.File.Line(max(s.Start, s.End-1))
}

// Covers reports whether a line of a file is one of the span's.
func (s Span) Covers(file string, line int) bool {
	if s.File == nil || s.File.Path != file {
		return false
	}
	first, last := s.Lines()
	return first <= line && line <= last
}

// Contains reports whether another span lies within this one.
func (s Span) Contains(other Span) bool {
	return s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Code returns the span's source.
func (s Span) Code() string {
	if s.File == nil {
		return ""
	}
	return s.File.Source[s.Start:s.End]
}

// File is a source file that has been read.
type File struct {
	Path, Source string
	// Literals are all its texts and strategies, in order.
	Literals []*Literal
	// Broken is set if it has a syntax error.
	Broken bool

	language *language
	root     *node
	lines    []int
	comments []Span
}

func newFile(path, source string) *File {
	f := &File{Path: path, Source: source, lines: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			f.lines = append(f.lines, i+1)
		}
	}
	return f
}

// Line returns the line of an offset, from 1.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lines, offset+1) }

func (f *File) lineStart(offset int) int { return f.lines[f.Line(offset)-1] }

// before returns the text between the start of an offset's line and the offset.
func (f *File) before(offset int) string {
	return strings.TrimPrefix(f.Source[f.lineStart(offset):offset], byteOrderMark)
}

// lineEnd returns the offset after the line break that follows an offset.
func (f *File) lineEnd(offset int) int {
	if line := f.Line(offset); line < len(f.lines) {
		return f.lines[line]
	}
	return len(f.Source)
}

const (
	byteOrderMark = "\ufeff"
	ignoreMark    = "darn:ignore"
)

// Ignored reports whether a darn:ignore comment covers a line. The comment stands in the same statement,
// or alone above the statement or one that contains it.
func (f *File) Ignored(line int) bool {
	for _, c := range f.comments {
		if !strings.Contains(strings.ToLower(c.Code()), ignoreMark) {
			continue
		}
		at, alone := f.Line(c.Start), strings.TrimSpace(f.before(c.Start)) == ""
		marked := c
		f.root.statements(func(s *node) {
			if first, _ := s.Lines(); alone && first > at && (marked == c || s.Start < marked.Start) || !alone && s.Covers(f.Path, at) {
				marked = s.Span
			}
		})
		if marked.Covers(f.Path, line) {
			return true
		}
	}
	return false
}

// statements visits each statement under the node, the outer ones first.
func (n *node) statements(visit func(*node)) {
	for i := 0; n != nil && i < len(n.kids); i++ {
		if kid := n.kids[i]; n.op == opBlock && kid != nil && kid.File != nil {
			visit(kid)
		}
		n.kids[i].statements(visit)
	}
}

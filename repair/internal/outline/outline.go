// Package outline reads source as nested statements of tokens, in any language that darn knows, and tells which
// statements differ between two versions. Comments, layout and the style of quotes are no difference.
package outline

import (
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/script"
)

// Kind is the sort of a Token.
type Kind int

// The kinds of Token.
const (
	Mark     Kind = iota // punctuation or an operator
	Word                 // a keyword, or the name of a member
	Variable             // a name that may stand for a value
	Number
	Text  // a string, a pattern, or an argument in Robot Framework
	Block // stands for the next of its statement's Blocks
)

// Token is the smallest piece of a statement.
type Token struct {
	Kind Kind
	// Value is the same for two tokens that mean the same. Code is how this one is written.
	Value, Code string
	// Word is the token as a name, in lower case with no spaces or underscores. It is empty for a quoted text
	// that names nothing.
	Word string

	start, end int
	gap        string // what parts it from the token before, on one line
	quote      string // the mark at both ends of a text, if it has one
	holes      bool   // it is a text with expressions in it
}

// Statement is a statement, a member of a class or an entry of a table of constants.
type Statement struct {
	Tokens []Token
	Blocks [][]*Statement
	// Title is set if it declares a test, or with Group a set of tests.
	Title string
	Group bool
	// Name is set if it gives a variable or an entry its value.
	Name string
	// Line and LastLine count from 1.
	Line, LastLine int
	// Inlined holds the new declarations whose values stand in the place of their names among the Tokens.
	Inlined []*Statement

	file       *File
	start, end int
	value      []Token // of a variable that it declares
	key        string
}

// File is a source file.
type File struct {
	Path, Source string
	Statements   []*Statement
	// Broken is set if it has a syntax error.
	Broken bool
}

// Read fails for a file in another language, and for one that is too large.
func Read(name string, source []byte) (*File, error) {
	f := &File{Path: name, Source: string(source)}
	if slices.Contains([]string{".robot", ".resource"}, strings.ToLower(path.Ext(name))) {
		rows, err := script.RobotRows(name, source)
		f.Statements = f.sections(rows)
		return f, err
	}
	return f, f.parse()
}

// Code returns the statement as it is written.
func (s *Statement) Code() string { return s.file.Source[s.start:s.end] }

// Head returns the statement as it is written, up to its first block.
func (s *Statement) Head() string {
	if i := slices.IndexFunc(s.Tokens, isBlock); i >= 0 {
		return strings.TrimSpace(s.file.Source[s.start:s.Tokens[i].start])
	}
	return s.Code()
}

// Offset returns where the statement starts, in bytes.
func (s *Statement) Offset() int { return s.start }

// Walk visits some statements and, where visit returns true, those in their blocks.
func Walk(statements []*Statement, visit func(*Statement) bool) {
	for _, s := range statements {
		if visit(s) {
			for _, block := range s.Blocks {
				Walk(block, visit)
			}
		}
	}
}

// Tests returns the declarations of tests among some statements and in their blocks.
func Tests(statements []*Statement) (tests []*Statement) {
	Walk(statements, func(s *Statement) bool {
		if s.IsTest() {
			tests = append(tests, s)
		}
		return !s.IsTest()
	})
	return tests
}

// IsTest reports whether the statement declares one test.
func (s *Statement) IsTest() bool { return s.Title != "" && !s.Group }

// Key is the same for two statements that mean the same.
func (s *Statement) Key() string {
	if s.key == "" {
		key := s.ownKey()
		for _, block := range s.Blocks {
			key += "\x01"
			for _, inner := range block {
				key += inner.Key()
			}
		}
		s.key = key + "\x02"
	}
	return s.key
}

// ownKey is Key without the statements in the blocks.
func (s *Statement) ownKey() string { return strings.Join(values(s.Tokens), "\x00") }

func values(tokens []Token) []string {
	all := make([]string, len(tokens))
	for i, t := range tokens {
		all[i] = t.Value
	}
	return all
}

func isBlock(t Token) bool { return t.Kind == Block }

func fold(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(name))
}

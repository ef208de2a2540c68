package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/script"
)

var (
	robotVariable = regexp.MustCompile(`^([$@&]\{[^{}]+\}) ?=?$`)
	robotNumber   = regexp.MustCompile(`^\d+(\.\d+)?$`)
	robotDuration = regexp.MustCompile(`(?i)^\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?)$`)
	robotOption   = regexp.MustCompile(`^(timeout|force)=.`)
	// robotRunner matches the keywords whose arguments name other keywords, and the settings that do.
	robotRunner = regexp.MustCompile(`^(runkeyword|waituntilkeyword|if$|\[|.*(setup|teardown|tags)$)`)
)

// sections reads the rows of a Robot Framework file. A test or a keyword has its steps as a block.
func (f *File) sections(rows []script.Row) (statements []*Statement) {
	section := ""
	for len(rows) > 0 {
		row, size := rows[0], 1
		first := row.Cells[0].Code()
		switch {
		case strings.HasPrefix(first, "*") && !row.Indented:
			section = strings.TrimSuffix(fold(strings.Trim(first, "*")), "s")
		case section == "testcase", section == "task", section == "keyword":
			for size < len(rows) && rows[size].Indented {
				size++
			}
			s := f.row(script.Row{Cells: row.Cells[:1]})
			steps := rows[1:size]
			if len(row.Cells) > 1 {
				steps = append([]script.Row{{Cells: row.Cells[1:]}}, steps...)
			}
			body, _ := f.steps(steps, false)
			s.addBlock(body)
			s.Tokens[0] = Token{Kind: Text, Value: section + " " + first, Code: first, start: s.start, end: row.Cells[0].End}
			if section != "keyword" {
				s.Title = first
			}
			statements = append(statements, s)
		case section == "setting" && fold(first) != "documentation", section == "variable":
			s := f.row(row)
			if section == "variable" {
				s.Name, s.value = s.Tokens[0].Value, s.Tokens[1:]
			}
			statements = append(statements, s)
		}
		rows = rows[size:]
	}
	return statements
}

// steps reads rows up to their end or, if nested, up to an END. It returns the rest, from that END on.
func (f *File) steps(rows []script.Row, nested bool) (steps []*Statement, rest []script.Row) {
	for len(rows) > 0 && (!nested || rows[0].Cells[0].Code() != "END") {
		s, opens := f.row(rows[0]), rows[0].OpensBlock
		rows = rows[1:]
		if opens {
			var body []*Statement
			body, rows = f.steps(rows, true)
			s.addBlock(body)
			rows = rows[min(len(rows), 1):]
		}
		if s.Tokens[0].Word == "var" && len(s.Tokens) == 3 {
			s.Name, s.value = s.Tokens[1].Value, s.Tokens[2:]
		}
		if s.Tokens[0].Word != "[documentation]" {
			steps = append(steps, s)
		}
	}
	return steps, rows
}

func (s *Statement) addBlock(body []*Statement) {
	start := s.end
	if len(body) > 0 {
		s.end, s.LastLine = body[len(body)-1].end, body[len(body)-1].LastLine
	}
	s.Tokens = append(s.Tokens, Token{Kind: Block, Value: "{…}", start: start, end: s.end})
	s.Blocks = append(s.Blocks, body)
}

func (f *File) row(r script.Row) *Statement {
	first, last := r.Cells[0], r.Cells[len(r.Cells)-1]
	s := &Statement{file: f, start: first.Start, end: last.End}
	s.Line, _ = first.Lines()
	_, s.LastLine = last.Lines()
	for _, cell := range r.Cells {
		t := Token{Kind: Text, Code: cell.Code(), start: cell.Start, end: cell.End, gap: "    "}
		if m := robotOption.FindStringSubmatch(t.Code); m != nil {
			name := m[1] + "="
			s.Tokens = append(s.Tokens, Token{
				Kind: Word, Value: name, Code: name, Word: m[1], start: t.start, end: t.start + len(name), gap: t.gap,
			})
			t.Code, t.start, t.gap = t.Code[len(name):], t.start+len(name), ""
		}
		s.Tokens = append(s.Tokens, s.cell(t))
	}
	return s
}

// cell completes the token that comes next in a row.
func (s *Statement) cell(t Token) Token {
	keyword := slices.IndexFunc(s.Tokens, func(t Token) bool { return t.Kind == Word })
	t.Value, t.holes = t.Code, strings.Contains(t.Code, "{")
	switch m := robotVariable.FindStringSubmatch(t.Code); {
	case m != nil:
		t.Kind, t.Value, t.Word = Variable, fold(m[1]), fold(m[1])
	case robotNumber.MatchString(t.Code):
		t.Kind = Number
	case robotDuration.MatchString(t.Code):
		t.Kind, t.Word = Number, "timeout"
	case keyword < 0 && (len(s.Tokens) == 0 || s.start > s.file.lineStart(s.start)):
		t.Kind, t.Word = Word, fold(t.Code)
	case keyword >= 0 && robotRunner.MatchString(s.Tokens[keyword].Word), t.gap == "":
		t.Word = fold(t.Code)
	}
	return t
}

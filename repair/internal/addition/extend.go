package addition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// End is the end of an existing test.
type End struct {
	// Line is the last line of the test's body.
	Line int
	// Taken holds the names that new variables must not have.
	Taken []string

	file, source, indent string
	offset               int
	// needs are what steps need besides: the page among the fixtures, and expect among the imports.
	page, expect []patch.Edit
}

// End finds where steps can be added to a test.
func (s Suite) End(t runner.Test) (*End, error) {
	source, err := syntax.Read(s.Files, t.File)
	if err != nil {
		return nil, err
	}
	e := &End{file: t.File, source: string(source)}
	find := e.inPlaywright
	if s.Framework.Language == framework.RobotLanguage {
		find = e.inRobot
	}
	if err := find(t); err != nil {
		return nil, fmt.Errorf("no steps can be added to %q in %s, since %w; leave out --test to get a new test",
			t.Title, t.File, err)
	}
	e.Line = strings.Count(e.source[:e.offset], "\n")
	return e, nil
}

// Edits returns the insertions that put a body at the end.
func (e *End) Edits(body compose.Body) []patch.Edit {
	lineEnd := "\n"
	if strings.Contains(e.source, "\r\n") {
		lineEnd = "\r\n"
	}
	opened := func(offset int) string {
		if strings.HasSuffix(e.source[:offset], "\n") {
			return ""
		}
		return lineEnd
	}
	code := body.Indented(e.indent, lineEnd)
	edits := append(slices.Clone(e.page), patch.Edit{Path: e.file, Offset: e.offset, New: opened(e.offset) + code})
	if strings.Contains(code, "expect") {
		edits = append(edits, e.expect...)
	}
	keywords := slices.DeleteFunc(slices.Clone(body.Keywords), func(k string) bool {
		name, _, _ := strings.Cut(k, "\n")
		return strings.Contains(e.source, "\n"+name+lineEnd)
	})
	if len(keywords) == 0 {
		return edits
	}
	text := "\n" + strings.Join(keywords, "\n")
	headers := section.FindAllString(e.source, -1)
	if !strings.Contains(strings.ToLower(headers[len(headers)-1]), "keyword") {
		text = "\n*** Keywords ***" + text
	}
	text = strings.ReplaceAll(text, "\n", lineEnd)
	if e.offset == len(e.source) {
		edits[len(edits)-1].New += text
		return edits
	}
	return append(edits, patch.Edit{Path: e.file, Offset: len(e.source), New: opened(len(e.source)) + text})
}

var (
	section   = regexp.MustCompile(`(?m)^\x{FEFF}?\*.*`)
	template  = regexp.MustCompile(`(?im)^test template\s`)
	variables = regexp.MustCompile(`[$@&]\{([\w ]+)\}`)
)

func (e *End) inRobot(t runner.Test) error {
	lines := strings.SplitAfter(e.source, "\n")
	if t.Line < 1 || t.Line > len(lines) || !section.MatchString(e.source) || strings.HasPrefix(lines[t.Line-1], "|") {
		return errors.New("it is not written in plain rows")
	}
	at := len(strings.Join(lines[:t.Line], ""))
	e.offset, e.indent = at, "    "
	tearsDown := false
	for _, line := range lines[t.Line:] {
		row := strings.TrimLeft(line, " \t")
		lower := strings.ToLower(row)
		at += len(line)
		if strings.TrimSpace(row) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if row == line && !strings.HasPrefix(row, "...") {
			break
		}
		if strings.HasPrefix(lower, "[template]") {
			return errTemplate
		}
		tearsDown = strings.HasPrefix(lower, "[teardown]") || tearsDown && strings.HasPrefix(row, "...")
		if !tearsDown {
			e.offset = at
			if !strings.HasPrefix(row, "...") {
				e.indent = line[:len(line)-len(row)]
			}
		}
	}
	if template.MatchString(e.source) {
		return errTemplate
	}
	for _, m := range variables.FindAllStringSubmatch(e.source, -1) {
		e.Taken = append(e.Taken, strings.ReplaceAll(m[1], " ", ""))
	}
	return nil
}

var errTemplate = errors.New("its rows are data for a template")

func (e *End) inPlaywright(t runner.Test) error {
	file, err := syntax.Parse(t.File, []byte(e.source))
	if err != nil {
		return err
	}
	var function, testName *syntax.Node
	file.Root.Walk(func(n *syntax.Node) bool {
		items := n.Get("arguments").Items()
		if n.Is("call_expression") && n.Line() == t.Line && function == nil && len(items) > 1 &&
			n.Get("function").Text() == "test" {
			function = items[len(items)-1]
		}
		if n.Is("identifier", "shorthand_property_identifier_pattern") {
			e.Taken = append(e.Taken, n.Text())
		}
		if n.Text() == "test" && n.Is("import_specifier", "shorthand_property_identifier_pattern") {
			testName = n
		}
		return true
	})
	body := function.Get("body")
	statements := body.Items()
	switch {
	case !body.Is("statement_block") || body.Broken || !strings.HasPrefix(function.Text(), "async"):
		return errors.New("it is not written as test(title, async (…) => { … })")
	case len(statements) > 0 && statements[len(statements)-1].Is("return_statement"):
		return errors.New("it ends in a return")
	}
	closing := file.Before(body.End - 1)
	if strings.TrimSpace(closing) != "" {
		return errors.New("its closing brace is not on a line of its own")
	}
	e.offset, e.indent = body.End-1-len(closing), closing+"  "
	if len(statements) > 0 && strings.TrimSpace(file.Before(statements[0].Start)) == "" {
		e.indent = file.Before(statements[0].Start)
	}
	if !slices.Contains(e.Taken, "expect") && testName != nil {
		e.expect = []patch.Edit{{Path: e.file, Offset: testName.Start, New: "expect, "}}
	}
	return e.needPage(function.Get("parameters").Item(0))
}

// needPage adds the page to a test's fixtures, unless it is among them.
func (e *End) needPage(parameter *syntax.Node) error {
	if pattern := parameter.Get("pattern"); pattern != nil {
		parameter = pattern
	}
	fixtures := parameter.Items()
	if !parameter.Is("object_pattern") || len(fixtures) == 0 {
		return errors.New("it takes no page")
	}
	if !slices.ContainsFunc(fixtures, func(n *syntax.Node) bool { return n.Text() == "page" }) {
		e.page = []patch.Edit{{Path: e.file, Offset: fixtures[0].Start, New: "page, "}}
	}
	return nil
}

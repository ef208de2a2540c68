package compose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// File is a new file of tests.
type File struct {
	Framework framework.Framework
	Tests     []Test
	// Module is what Playwright's test and expect are taken from; the default is @playwright/test. CommonJS takes them
	// with require.
	Module   string
	CommonJS bool
	// BaseURL is Robot Framework's address for when neither the command line nor the environment gives a BASE_URL.
	BaseURL string
}

// Body is the inside of one test.
type Body struct {
	// Lines have no line ends, and no indentation but their own.
	Lines []string
	// Keywords are the definitions that Robot Framework needs for the lines. The first line of each is its name.
	Keywords []string
}

// Body writes the test's variables and steps. Its variables avoid the names that are taken.
func (t Test) Body(f framework.Framework, taken ...string) (Body, error) {
	if !f.Writable {
		return Body{},
			fmt.Errorf("darn writes tests for Playwright Test, and for Robot Framework with SeleniumLibrary or Browser, "+
				"but not for %s", f)
	}
	if err := t.validate(); err != nil {
		return Body{}, err
	}
	if f.Language == framework.JavaScript {
		p := playwright{Test: t, names: t.names(slices.Concat(reserved, taken), func(name string) string { return name })}
		return Body{Lines: p.body()}, nil
	}
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	r := robot{Test: t, library: inSelenium, names: t.names(slices.Concat(robotsOwn, taken), fold)}
	if f.Dialect == locator.Browser {
		r.library = inBrowser
	}
	return r.body()
}

// names returns what the code calls each variable. Names that fold to the same are the same to the language.
func (t Test) names(taken []string, fold func(string) string) map[string]string {
	names := map[string]string{}
	for _, v := range t.Variables {
		name := v.Name
		for n := 2; slices.ContainsFunc(taken, func(other string) bool { return fold(other) == fold(name) }); n++ {
			name = fmt.Sprint(v.Name, n)
		}
		names[v.Name], taken = name, append(taken, name)
	}
	return names
}

// Source returns the file's content.
func (f File) Source() (string, error) {
	var tests, keywords []string
	for _, t := range f.Tests {
		body, err := t.Body(f.Framework)
		if err != nil {
			return "", fmt.Errorf("write the test %q: %w", t.Title, err)
		}
		title := Title(f.Framework, t.Title)
		if f.Framework.Language == framework.JavaScript {
			tests = append(tests, "test("+quoted(title)+", async ({ page }) => {\n"+body.Indented("  ", "\n")+"});\n")
		} else {
			tests = append(tests, title+"\n"+body.Indented(gap, "\n"))
		}
		keywords = append(keywords, body.Keywords...)
	}
	text := f.head() + strings.Join(tests, "\n")
	slices.Sort(keywords)
	if len(keywords) > 0 {
		text += "\n*** Keywords ***\n" + strings.Join(slices.Compact(keywords), "\n")
	}
	return text, nil
}

func (f File) head() string {
	module := quoted(cmp.Or(f.Module, "@playwright/test"))
	switch {
	case f.Framework.Language == framework.JavaScript && f.CommonJS:
		return "const { expect, test } = require(" + module + ");\n\n"
	case f.Framework.Language == framework.JavaScript:
		return "import { expect, test } from " + module + ";\n\n"
	}
	settings := "Library          SeleniumLibrary\nTest Setup       Open Browser    about:blank    headlesschrome\n" +
		"Test Teardown    Close Browser\n"
	if f.Framework.Dialect == locator.Browser {
		settings = "Library       Browser\nTest Setup    New Page\n"
	}
	address := strings.NewReplacer("{", "%7B", "}", "%7D").Replace(strings.TrimSuffix(f.BaseURL, "/"))
	return "*** Settings ***\n" + settings + "\n*** Variables ***\n${BASE_URL}    %{BASE_URL=" + escaped(address) +
		"}\n\n*** Test Cases ***\n"
}

// Indented returns the lines as source.
func (b Body) Indented(indent, lineEnd string) string {
	var text strings.Builder
	for _, line := range b.Lines {
		if line != "" {
			text.WriteString(indent + line)
		}
		text.WriteString(lineEnd)
	}
	return text.String()
}

var robotSyntax = regexp.MustCompile(`^[#*|. ]+|[\\{}]`)

// Title returns a title as the framework will report it. Robot Framework's cannot hold every character.
func Title(f framework.Framework, title string) string {
	title = oneLine(title)
	if f.Language == framework.RobotLanguage {
		title = oneLine(robotSyntax.ReplaceAllString(robotSyntax.ReplaceAllString(title, ""), ""))
	}
	return cmp.Or(title, "untitled")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// commented adds a step's comment to the lines before it.
func commented(lines []string, mark string, s Step) []string {
	if oneLine(s.Comment) == "" {
		return lines
	}
	if len(lines) > 0 && mark == "//" {
		lines = append(lines, "")
	}
	return append(lines, mark+" "+oneLine(s.Comment))
}

// holding cuts a text of a step's locator around the value of a variable that the step uses.
func (t Test) holding(s Step, text string) (before string, v Variable, after string, found bool) {
	for _, name := range s.Uses {
		v, _ = t.variable(name) // the test is valid
		before, after, found = source.CutValue(text, v.Value)
		if found && v.Value != "" {
			return before, v, after, true
		}
	}
	return "", Variable{}, "", false
}

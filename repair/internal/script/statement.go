package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// Statement is one that stands on lines of its own, so that others can be written beside it.
type Statement struct {
	Frame
	framework framework.Framework
}

var lineRest = regexp.MustCompile(`^[\s|]*((#|//).*)?\s*$`)

func (p *Project) statementOf(f Frame) (Statement, bool) {
	s := f.statement
	if s == nil || s.File == nil {
		return Statement{}, false
	}
	source := s.File.Source
	alone := strings.Trim(source[s.File.lineStart(s.Start):s.Start], " \t|") == "" && lineRest.MatchString(source[s.End:s.File.lineEnd(s.End-1)])
	return Statement{f, p.Framework}, alone
}

// Statements returns those in a file that lead to a locator's use.
func (p *Project) Statements(file string) (statements []Statement) {
	trace, _ := p.Trace() // a suite that cannot be followed has no statements
	if trace == nil {
		return nil
	}
	seen := map[*node]bool{}
	for _, e := range trace.Events {
		for _, f := range e.Stack {
			if s, ok := p.statementOf(f); ok && e.Kind == Finds && s.statement.File.Path == file && !seen[s.statement] {
				statements, seen[s.statement] = append(statements, s), true
			}
		}
	}
	return statements
}

// Statement returns the innermost one that makes a call at a site.
func (p *Project) Statement(site locator.Site) (Statement, error) {
	around := slices.DeleteFunc(p.Statements(site.File), func(s Statement) bool { return !s.statement.Covers(site.File, site.Line) })
	if len(around) == 0 {
		return Statement{}, fmt.Errorf("the call at %s is not a statement on lines of its own", site)
	}
	return slices.MinFunc(around, func(a, b Statement) int { return len(a.statement.Code()) - len(b.statement.Code()) }), nil
}

// Whole returns the statement's lines.
func (s Statement) Whole() Span {
	f := s.statement.File
	return Span{f, f.lineStart(s.statement.Start), f.lineEnd(s.statement.End - 1)}
}

// Plain reports whether the statement only makes a call: it stores nothing, returns nothing and holds no others.
func (s Statement) Plain() bool {
	n := s.statement
	if n.op == opEither && len(n.kids) == 1 {
		n = n.kids[0]
	}
	return n != nil && n.op == opCall
}

// Sole reports whether its block would be empty without it.
func (s Statement) Sole() bool { return len(s.block.kids) == 1 }

// Holds reports whether an event comes of the statement.
func (s Statement) Holds(e *Event) bool { return e.Within(s.Whole()) }

// Within reports whether one of the calls that lead to the event starts in a span.
func (e *Event) Within(span Span) bool {
	return slices.ContainsFunc(e.Stack, func(f Frame) bool {
		return f.File != nil && f.File.Path == span.File.Path && span.Start <= f.Start && f.Start < span.End
	})
}

// Insert returns the edit that writes actions before or after the statement, in the style of its file.
func (s Statement) Insert(actions []locator.Action, after bool) (Edit, error) {
	whole := s.Whole()
	if after && !s.Plain() {
		return Edit{}, fmt.Errorf("no step can follow the statement at %s", s.Site())
	}
	indent, newline := whole.File.Source[whole.Start:s.statement.Start], "\n"
	if strings.Contains(whole.File.Source, "\r\n") {
		newline = "\r\n"
	}
	edit := Edit{Path: whole.File.Path, Offset: whole.Start}
	for _, a := range actions {
		line, err := s.write(a)
		if err != nil {
			return Edit{}, err
		}
		edit.New += indent + line + newline
	}
	if after {
		if edit.Offset = whole.End; !strings.HasSuffix(whole.Code(), "\n") {
			edit.New = newline + strings.TrimSuffix(edit.New, newline)
		}
	}
	return edit, nil
}

var (
	robotSteps = map[locator.Method]string{
		locator.Click: "Click Element", locator.DoubleClick: "Double Click Element", locator.Hover: "Mouse Over", locator.Check: "Select Checkbox",
		locator.Reveal: "Scroll Element Into View", locator.Fill: "Input Text", locator.Select: "Select From List By Label",
	}
	webdriverIOSteps = map[locator.Method]string{
		locator.Click: "click", locator.DoubleClick: "doubleClick", locator.Hover: "moveTo", locator.Check: "click",
		locator.Fill: "setValue", locator.Select: "selectByVisibleText",
	}
	seleniumSteps = map[locator.Method]string{locator.Click: "click", locator.Check: "click", locator.Fill: "sendKeys"}

	driverName = regexp.MustCompile(`\b((?:self|this)\.)?_?(?:driver|browser|webDriver|selenium)\b`)
	importsBy  = regexp.MustCompile(`(?m)^.*(import|require).*\bBy\b|\bBy\b.*(require|from)\b|^import org\.openqa\.selenium\.\*`)
)

func (s Statement) write(a locator.Action) (string, error) {
	var w locator.Written
	ok := len(a.Chain) == 1
	if ok {
		w, ok = a.Chain[0].Written()
	}
	name := map[locator.Dialect]map[locator.Method]string{locator.Robot: robotSteps, locator.WebdriverIO: webdriverIOSteps, locator.Selenium: seleniumSteps}[s.framework.Dialect()][a.Method]
	if !ok || name == "" {
		return "", fmt.Errorf("darn cannot write the step %s for %s", a.Method, s.framework)
	}
	types := a.Method == locator.Fill || a.Method == locator.Select
	if s.framework == framework.Robot {
		return s.robotRow(name, w.Value, a.Value, types)
	}
	source := s.statement.File.Source
	quote := map[bool]string{true: "'", false: `"`}[s.framework != framework.SeleniumJava && strings.Count(source, "('") > strings.Count(source, `("`)]
	text := func(value string) string {
		if other := map[string]string{"'": `"`, `"`: "'"}[quote]; s.framework != framework.SeleniumJava && strings.Contains(value, quote) && !strings.Contains(value, other) {
			return other + strings.ReplaceAll(value, `\`, `\\`) + other
		}
		return quote + strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`, "\r", `\r`).Replace(value) + quote
	}
	call, end := name+"()", map[bool]string{true: ";"}[strings.HasSuffix(s.statement.Code(), ";")]
	if types {
		call = name + "(" + text(a.Value) + ")"
	}
	if s.framework == framework.WebdriverIO {
		return s.awaited("$(" + text(w.Value) + ")." + call + end)
	}
	driver, err := s.driver()
	hasBy := importsBy.MatchString(source)
	switch {
	case err != nil:
		return "", err
	case s.framework == framework.SeleniumJava:
		return fmt.Sprintf("%s.findElement(%sBy.%s(%s)).%s;", driver, map[bool]string{false: "org.openqa.selenium."}[hasBy], javaStrategies["By"][w.By], text(w.Value), call), nil
	case s.framework == framework.SeleniumPython:
		by := map[bool]string{true: "By." + pythonStrategies["By"][w.By], false: text(w.By)}[hasBy]
		return fmt.Sprintf("%s.find_element(%s, %s).%s", driver, by, text(w.Value), strings.Replace(call, "sendKeys", "send_keys", 1)), nil
	case hasBy:
		return s.awaited(fmt.Sprintf("%s.findElement(By.%s(%s)).%s%s", driver, scriptStrategies[w.By], text(w.Value), call, end))
	}
	return s.awaited(fmt.Sprintf("%s.findElement({ %s: %s }).%s%s", driver, scriptStrategies[w.By], text(w.Value), call, end))
}

func (s Statement) awaited(code string) (string, error) {
	if head, _, _ := strings.Cut(s.function.Code(), "("); !strings.Contains(head, "async") {
		return "", fmt.Errorf("the function at %s is not async", s.Site())
	}
	return "await " + code, nil
}

// driver returns what the statement's function calls the driver, or else the field that its class keeps it in.
func (s Statement) driver() (string, error) {
	if s.function == nil {
		return "", errors.New("the step is outside any function")
	}
	if name := driverName.FindString(s.function.Code()); name != "" && !strings.Contains(s.function.Code(), "."+name) {
		return name, nil
	}
	for _, m := range driverName.FindAllStringSubmatch(s.statement.File.Source, -1) {
		line := s.statement.File.Source[s.statement.File.lineStart(strings.Index(s.statement.File.Source, m[0])):]
		if m[1] != "" || s.framework != framework.SeleniumPython && m[0] != "selenium" && !strings.HasPrefix(line, "import") {
			return m[0], nil
		}
	}
	return "", fmt.Errorf("no driver is in sight at %s", s.Site())
}

func (s Statement) robotRow(keyword, target, value string, types bool) (string, error) {
	gap := "    "
	if own := spaceSeparator.FindString(strings.SplitN(s.statement.Code(), "\n", 2)[0]); own == "\t" || own == "  " {
		gap = own
	}
	if strings.HasPrefix(s.Whole().Code(), "| ") {
		gap = " | "
	}
	cells := []string{target}
	if types {
		cells = append(cells, value)
	}
	for _, cell := range cells {
		encoded, ok := robotEncoder(true, true)("", cell, "")
		if keyword += gap + encoded; !ok || cell == "" || strings.ContainsAny(cell, "\n\r\t") {
			return "", fmt.Errorf("%q cannot be written as an argument", cell)
		}
	}
	return keyword, nil
}

// Action returns the step that a find and its one use amount to, if its texts are all spelled out.
func (e *Event) Action(dialect locator.Dialect) (locator.Action, bool) {
	if e.Kind != Finds || len(e.Uses) != 1 || e.Uses[0].Purpose != Act || !e.Text.Known() || !e.By.Known() {
		return locator.Action{}, false
	}
	a := locator.Action{Chain: locator.Chain{dialect.Link(Written(e.By.String(), e.Text.String()))}, Method: locator.Method(e.Uses[0].Action)}
	if typed := e.Uses[0].Text; typed != nil {
		a.Value = typed.Text.String()
	}
	return a, true
}

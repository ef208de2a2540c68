package script

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// How each framework writes a step that darn adds.

var (
	robotSteps = map[locator.Method]string{
		locator.Click: "Click Element", locator.DoubleClick: "Double Click Element", locator.Hover: "Mouse Over",
		locator.Check:  "Select Checkbox",
		locator.Reveal: "Scroll Element Into View", locator.Fill: "Input Text", locator.Select: "Select From List By Label",
	}
	browserSteps = map[locator.Method]string{
		locator.Click: "Click", locator.Hover: "Hover", locator.Check: "Check Checkbox", locator.Reveal: "Scroll To Element",
		locator.Fill: "Fill Text",
	}
	webdriverIOSteps = map[locator.Method]string{
		locator.Click: "click", locator.DoubleClick: "doubleClick", locator.Hover: "moveTo", locator.Check: "click",
		locator.Fill: "setValue", locator.Select: "selectByVisibleText",
	}
	seleniumSteps = map[locator.Method]string{locator.Click: "click", locator.Check: "click", locator.Fill: "sendKeys"}

	stepNames = map[locator.Dialect]map[locator.Method]string{
		locator.Robot: robotSteps, locator.Browser: browserSteps, locator.WebdriverIO: webdriverIOSteps,
		locator.Selenium: seleniumSteps,
	}

	driverName = regexp.MustCompile(`\b((?:self|this)\.)?_?(?:driver|browser|webDriver|selenium)\b`)
	importsBy  = regexp.MustCompile(
		`(?m)^.*(import|require).*\bBy\b|\bBy\b.*(require|from)\b|^\x{FEFF}?import org\.openqa\.selenium\.\*`)
)

// write returns the line of code for a step, without its indentation.
func (s Statement) write(a locator.Action) (string, error) {
	if s.framework.Dialect == locator.Playwright {
		return s.playwrightStep(a)
	}
	if s.framework.Dialect == locator.Cypress {
		return s.cypressStep(a)
	}
	if s.framework.Mobile() {
		return s.appiumStep(a)
	}
	name := stepNames[s.framework.Dialect][a.Method]
	if len(a.Chain) != 1 || name == "" {
		return "", s.cannotWrite(a)
	}
	w, ok := a.Chain[0].Written()
	if !ok {
		return "", s.cannotWrite(a)
	}
	types, quote := a.Method == locator.Fill || a.Method == locator.Select, s.statement.File.quote
	switch {
	case s.framework.Language == framework.RobotLanguage && types:
		return s.robotRow(name, w.Value, a.Value)
	case s.framework.Language == framework.RobotLanguage:
		return s.robotRow(name, w.Value)
	case s.framework.Language == framework.Python:
		name = snake(name)
	}
	call := name + "()"
	if types {
		call = name + "(" + quote(a.Value) + ")"
	}
	if lang := s.framework.Language; lang == framework.Java ||
		lang == framework.JavaScript && strings.HasSuffix(s.statement.Code(), ";") {
		call += ";"
	}
	if s.framework.Dialect == locator.WebdriverIO {
		return s.awaited("$(" + quote(w.Value) + ")." + call)
	}
	driver, err := s.driver()
	if err != nil {
		return "", err
	}
	step := driver + "." + s.seleniumFind(w) + "." + call
	if s.framework.Language == framework.JavaScript {
		return s.awaited(step)
	}
	return step, nil
}

func (s Statement) cannotWrite(a locator.Action) error {
	return fmt.Errorf("darn cannot write the step %s for %s", a.Method, s.framework)
}

// seleniumFind returns the driver's call that finds an element, in a form that needs no new import.
func (s Statement) seleniumFind(w locator.Written) string {
	f := s.statement.File
	value, hasBy := f.quote(w.Value), importsBy.MatchString(f.Source)
	switch {
	case f.language == java && hasBy:
		return fmt.Sprintf("findElement(By.%s(%s))", javaStrategies["By"][w.By], value)
	case f.language == java:
		return fmt.Sprintf("findElement(org.openqa.selenium.By.%s(%s))", javaStrategies["By"][w.By], value)
	case f.language == python && hasBy:
		return fmt.Sprintf("find_element(By.%s, %s)", pythonStrategies["By"][w.By], value)
	case f.language == python:
		return fmt.Sprintf("find_element(%s, %s)", f.quote(w.By), value)
	case hasBy:
		return fmt.Sprintf("findElement(By.%s(%s))", scriptStrategies[w.By], value)
	}
	return fmt.Sprintf("findElement({ %s: %s })", scriptStrategies[w.By], value)
}

// quote returns a text as a literal, in the quotes that the file mostly has.
func (f *File) quote(value string) string {
	quote, other := `"`, "'"
	if f.language != java && strings.Count(f.Source, "('") > strings.Count(f.Source, `("`) {
		quote, other = other, quote
	}
	if f.language != java && strings.Contains(value, quote) && !strings.Contains(value, other) {
		quote = other
	}
	return quote + strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`, "\r", `\r`).Replace(value) + quote
}

var pageInSight = regexp.MustCompile(`(?:^|[^.\w])((?:self\.)?_?page)\b`)

func (s Statement) playwrightStep(a locator.Action) (string, error) {
	if s.function == nil {
		return "", errors.New("the step is outside any function")
	}
	f, method := s.statement.File, snake(string(a.Method))
	page := pageInSight.FindStringSubmatch(s.function.Code())
	field := pageInSight.FindStringSubmatch(regexp.MustCompile(`self\._?page\b`).FindString(f.Source))
	if page == nil && strings.Contains(s.function.Code(), "(self") {
		page = field
	}
	chain, ok := f.pythonCalls(a.Chain, func(int, locator.Option) string { return "" })
	switch {
	case !ok || typing[method]+pointing[method] == "":
		return "", s.cannotWrite(a)
	case page == nil:
		return "", fmt.Errorf("no page is in sight at %s", s.Site())
	}
	step := fmt.Sprintf("%s.%s.%s()", page[1], chain, method)
	if typing[method] != "" {
		step = fmt.Sprintf("%s.%s.%s(%s)", page[1], chain, method, f.quote(a.Value))
	}
	if strings.HasPrefix(s.function.Code(), "async") {
		return "await " + step, nil
	}
	return step, nil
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
		if m[1] != "" || s.framework.Language != framework.Python &&
			m[0] != "selenium" && !strings.HasPrefix(line, "import") {
			return m[0], nil
		}
	}
	return "", fmt.Errorf("no driver is in sight at %s", s.Site())
}

func (s Statement) robotRow(keyword string, cells ...string) (string, error) {
	gap := "    "
	if own := spaceSeparator.FindString(strings.SplitN(s.statement.Code(), "\n", 2)[0]); own == "\t" || own == "  " {
		gap = own
	}
	if strings.HasPrefix(s.Whole().Code(), "| ") {
		gap = " | "
	}
	for _, cell := range cells {
		encoded, ok := robotEncoder(true, true)("", cell, "")
		keyword += gap + encoded
		if !ok || cell == "" || strings.ContainsAny(cell, "\n\r\t") {
			return "", fmt.Errorf("%q cannot be written as an argument", cell)
		}
	}
	return keyword, nil
}

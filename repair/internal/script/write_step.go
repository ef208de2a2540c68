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
		locator.Click: "Click Element", locator.DoubleClick: "Double Click Element", locator.Hover: "Mouse Over", locator.Check: "Select Checkbox",
		locator.Reveal: "Scroll Element Into View", locator.Fill: "Input Text", locator.Select: "Select From List By Label",
	}
	browserSteps = map[locator.Method]string{
		locator.Click: "Click", locator.Hover: "Hover", locator.Check: "Check Checkbox", locator.Reveal: "Scroll To Element", locator.Fill: "Fill Text",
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
	if s.framework == framework.PlaywrightPython {
		return s.playwrightStep(a)
	}
	if s.framework.Mobile() {
		return s.appiumStep(a)
	}
	var w locator.Written
	ok := len(a.Chain) == 1
	if ok {
		w, ok = a.Chain[0].Written()
	}
	name := map[locator.Dialect]map[locator.Method]string{locator.Robot: robotSteps, locator.WebdriverIO: webdriverIOSteps, locator.Selenium: seleniumSteps, locator.Browser: browserSteps}[s.framework.Dialect()][a.Method]
	if !ok || name == "" {
		return "", fmt.Errorf("darn cannot write the step %s for %s", a.Method, s.framework)
	}
	types := a.Method == locator.Fill || a.Method == locator.Select
	if s.framework.IsRobot() {
		return s.robotRow(name, []string{w.Value, a.Value}[:map[bool]int{true: 2, false: 1}[types]]...)
	}
	source := s.statement.File.Source
	text := s.statement.File.quote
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
	if field := pageInSight.FindStringSubmatch(regexp.MustCompile(`self\._?page\b`).FindString(f.Source)); page == nil && strings.Contains(s.function.Code(), "(self") {
		page = field
	}
	chain, ok := f.Python(a.Chain, func(int, locator.Option) string { return "" })
	switch {
	case !ok || typing[method]+pointing[method] == "":
		return "", fmt.Errorf("darn cannot write the step %s for %s", a.Method, s.framework)
	case page == nil:
		return "", fmt.Errorf("no page is in sight at %s", s.Site())
	case typing[method] != "":
		return fmt.Sprintf("%s.%s.%s(%s)", page[1], chain, method, f.quote(a.Value)), nil
	}
	return fmt.Sprintf("%s.%s.%s()", page[1], chain, method), nil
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
		if m[1] != "" || !s.framework.InPython() && m[0] != "selenium" && !strings.HasPrefix(line, "import") {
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
		if keyword += gap + encoded; !ok || cell == "" || strings.ContainsAny(cell, "\n\r\t") {
			return "", fmt.Errorf("%q cannot be written as an argument", cell)
		}
	}
	return keyword, nil
}

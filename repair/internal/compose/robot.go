package compose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/repair/internal/locator"
)

const (
	gap = "    "
	// SeleniumLibrary waits only where a keyword says so.
	shown = "Wait Until Element Is Visible|<target>\n"
	retry = "Wait Until Keyword Succeeds|5s|200ms|"
)

// The indexes into each pair of texts for the two libraries.
const (
	inSelenium = iota
	inBrowser
)

// rows holds each step for both libraries, with a bar between the cells.
var rows = map[locator.Method][2]string{
	locator.Goto:        {"Go To|<address>", "Go To|<address>"},
	locator.Click:       {shown + "Click Element|<target>", "Click|<target>"},
	locator.DoubleClick: {shown + "Double Click Element|<target>", "Click With Options|<target>|clickCount=2"},
	locator.Fill:        {shown + "Input Text|<target>|<value>", "Fill Text|<target>|<value>"},
	locator.Select: {shown + "Select From List By Label|<target>|<value>",
		"Select Options By|<target>|label|<value>"},
	locator.Check:   {shown + "Select Checkbox|<target>", "Check Checkbox|<target>"},
	locator.Uncheck: {shown + "Unselect Checkbox|<target>", "Uncheck Checkbox|<target>"},
	locator.Press:   {shown + "Press Keys|<target>|<value>", "Press Keys|<target>|<value>"},
	locator.Hover:   {shown + "Mouse Over|<target>", "Hover|<target>"},
	locator.ScrollTo: {"Wait Until Keyword Succeeds|30s|100ms|Scroll Unless Shown|<within>|<target>",
		"Wait Until Keyword Succeeds|30s|100ms|Scroll Unless Shown|<within>|<target>"},
	locator.Back:     {"Go Back", "Go Back"},
	locator.Remember: {shown + "<value> =|Get Text|<target>", "<value> =|Get Text|<target>"},
	Visible:          {strings.TrimSpace(shown), "Wait For Elements State|<target>|visible"},
	Hidden:           {"Wait Until Element Is Not Visible|<target>", "Wait For Elements State|<target>|hidden"},
	Checked:          {retry + "Checkbox Should Be Selected|<target>", "Get Checkbox State|<target>|==|checked"},
	Unchecked:        {retry + "Checkbox Should Not Be Selected|<target>", "Get Checkbox State|<target>|==|unchecked"},
	Enabled:          {"Wait Until Element Is Enabled|<target>", "Wait For Elements State|<target>|enabled"},
	Disabled:         {retry + "Element Should Be Disabled|<target>", "Wait For Elements State|<target>|disabled"},
	Text:             {retry + "Element Text Should Be|<target>|<value>", "Get Text|<target>|==|<value>"},
	Contains:         {"Wait Until Element Contains|<target>|<value>", "Get Text|<target>|contains|<value>"},
	FieldValue: {retry + "Element Attribute Value Should Be|<target>|value|<value>",
		"Get Property|<target>|value|==|<value>"},
	Count: {"Wait Until Page Contains Element|<target>|limit=<value>",
		"Get Element Count|<target>|==|<value>"},
	Number: {retry + "Number Should Be|<target>|<compare>|<value><point>",
		retry + "Number Should Be|<target>|<compare>|<value><point>"},
	URL:         {"Wait Until Location Is|<address>", "Get Url|==|<address>"},
	URLContains: {"Wait Until Location Contains|<value>", "Get Url|contains|<value>"},
}

const numberKeyword = `Number Should Be
    [Arguments]    ${locator}    ${comparison}    ${expected}    ${point}=.
    ${text} =    Get Text    ${locator}
    ${shown} =    Number In    ${text}    ${point}
    ${wanted} =    Number In    ${expected}    ${point}
    Should Be True    ${shown} ${comparison} ${wanted}
`

const numberInKeyword = `Number In
    [Arguments]    ${text}    ${point}
    ${number} =    Evaluate    re.search('-?[$€£]?[0-9]([0-9.,]*[0-9])?', $text).group()
    RETURN    ${{float(re.sub('[^-0-9' + $point + ']', '', $number).replace(',', '.'))}}
`

var scrollKeywords = [2]string{`Scroll Unless Shown
    [Arguments]    ${list}    ${locator}
    ${shown} =    Run Keyword And Return Status    Element Should Be Visible    ${locator}
    IF    ${shown}    RETURN
    ${element} =    Get WebElement    ${list}
    Execute Javascript    const [e] = arguments; (e.matches('html') ? window : e).scrollBy(0, e.clientHeight)    ARGUMENTS    ${element}
    Fail    ${locator} is not shown
`, `Scroll Unless Shown
    [Arguments]    ${list}    ${locator}
    ${found} =    Get Element Count    ${locator} >> visible=true
    IF    ${found}    RETURN
    Evaluate JavaScript    ${list}    (e) => (e.matches('html') ? window : e).scrollBy(0, e.clientHeight)
    Fail    ${locator} is not shown
`}

var (
	robotsOwn = strings.Fields("BASE_URL dialog EMPTY SPACE True False None null CURDIR TEMPDIR EXECDIR OPTIONS")
	humps     = regexp.MustCompile(`([a-z])([A-Z])`)
)

// robot writes a valid test for SeleniumLibrary or for Browser.
type robot struct {
	Test
	library int // inSelenium or inBrowser
	names   map[string]string
	Body
}

func (r *robot) body() (Body, error) {
	for _, v := range r.used() {
		if v.Source == Constant {
			r.Lines = append(r.Lines, r.reference(v)+" ="+gap+"Set Variable"+gap+cell(escaped(v.Value)))
		}
	}
	for _, s := range r.Steps {
		if _, known := rows[s.Kind]; !known {
			return Body{}, fmt.Errorf("darn writes no %s step for Robot Framework", s.Kind)
		}
		r.Lines = commented(r.Lines, "#", s)
		if err := r.step(s); err != nil {
			return Body{}, err
		}
	}
	slices.Sort(r.Keywords)
	return Body{r.Lines, slices.Compact(r.Keywords)}, nil
}

func (r *robot) reference(v Variable) string {
	if v.Source == Environment {
		return "%{" + v.Name + "}"
	}
	return "${" + r.names[v.Name] + "}"
}

func (r *robot) step(s Step) error {
	library := r.library
	row, value, point := rows[s.Kind][library], s.Value, ""
	v, variable := r.variable(s.Variable)
	switch {
	case s.Kind == locator.Fill && v.Secret && v.Source == Environment:
		row = [2]string{shown + "Input Password|<target>|<value>", "Fill Secret|<target>|%" + v.Name}[library]
	case s.Kind == locator.Press:
		if library == inSelenium && len(value) > 1 {
			value = strings.ToUpper(humps.ReplaceAllString(value, "${1}_$2"))
		}
		if len(s.Target) == 0 {
			row = [2]string{"Press Keys|${None}|<value>", "Keyboard Key|press|<value>"}[library]
		}
	case s.Kind == locator.ScrollTo:
		r.Keywords = append(r.Keywords, scrollKeywords[library])
	case s.Kind == Number:
		r.Keywords = append(r.Keywords, numberKeyword, numberInKeyword)
		if s.DecimalComma {
			value, point = strings.Replace(value, ".", ",", 1), gap+"point=,"
		}
	}
	if s.Dialog != "" {
		row = [2]string{
			row + "\nHandle Alert|" + strings.ToUpper(string(s.Dialog)),
			"${dialog} =|Promise To|Wait For Alert|action=" + string(s.Dialog) + "\n" + row + "\nWait For|${dialog}",
		}[library]
	}
	address := "${BASE_URL}" + escaped("/"+strings.TrimPrefix(strings.TrimPrefix(value, "./"), "/"))
	if s.Kind == locator.Goto && address == "${BASE_URL}/" {
		address = "${BASE_URL}"
	}
	value = cell(escaped(value))
	if variable {
		value, address = r.reference(v), "${BASE_URL}"+r.reference(v)
	}
	target, err := r.locator(s, s.Target)
	if err != nil {
		return err
	}
	within, err := r.locator(s, s.Within)
	cells := strings.NewReplacer("|", gap, "<target>", target, "<value>", value, "<address>", address, "<compare>",
		string(s.Compare), "<point>", point,
		"<within>", cmp.Or(within, [2]string{"tag:html", "html"}[library]))
	r.Lines = append(r.Lines, strings.Split(cells.Replace(row), "\n")...)
	return err
}

func (r *robot) locator(s Step, chain locator.Chain) (string, error) {
	if len(chain) == 0 {
		return "", nil
	}
	w, ok := chain[0].Written()
	if !ok || len(chain) > 1 || chain[0].Dialect != [2]locator.Dialect{locator.Robot, locator.Browser}[r.library] {
		return "", fmt.Errorf("the locator %s cannot be written for Robot Framework", chain)
	}
	text := escaped(w.Value)
	// A link's text follows its prefix with no quotes.
	var prefix string
	if strings.HasPrefix(w.Value, "link:") {
		prefix = "link:"
	}
	if before, v, after, found := r.holding(s, strings.TrimPrefix(w.Value, prefix)); found {
		text = escaped(prefix+before) + r.reference(v) + escaped(after)
	}
	if strings.HasPrefix(text, "xpath=") {
		return text, nil
	}
	return cell(text), nil
}

var (
	variableStart = regexp.MustCompile(`[$@&%]\{`)
	// misread finds the start of a cell that would be a comment, a continuation or a marker, and named one that would name
	// an argument.
	misread = regexp.MustCompile(`^(#|\.\.\.$|(AND|ELSE|ELSE IF|END)$)`)
	named   = regexp.MustCompile(`^([\w ]*)=`)
)

// escaped returns a text as a part of a cell.
func escaped(text string) string {
	var b strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		switch {
		case r == '\\':
			b.WriteString(`\\`)
		case r == ' ' && (i == 0 || i == len(runes)-1 || runes[i-1] == ' '):
			b.WriteString(`\x20`)
		case !unicode.IsPrint(r) && r > 0xFFFF:
			fmt.Fprintf(&b, `\U%08x`, r)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return variableStart.ReplaceAllString(b.String(), `\$0`)
}

// cell makes an escaped text a whole argument.
func cell(text string) string {
	if misread.MatchString(text) {
		return `\` + text
	}
	return cmp.Or(named.ReplaceAllString(text, `$1\=`), "${EMPTY}")
}

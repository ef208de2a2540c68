package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// What Appium's clients have beyond Selenium's.

var (
	appiumConstants = map[string]string{
		locator.ByID: "ID", locator.ByName: "NAME", locator.ByClass: "CLASS_NAME", locator.ByXPath: "XPATH", locator.ByAccessibilityID: "ACCESSIBILITY_ID",
		locator.ByUISelector: "ANDROID_UIAUTOMATOR", locator.ByPredicate: "IOS_PREDICATE", locator.ByClassChain: "IOS_CLASS_CHAIN",
	}
	appiumMethods = map[string]string{
		locator.ByID: "id", locator.ByName: "name", locator.ByClass: "className", locator.ByXPath: "xpath", locator.ByAccessibilityID: "accessibilityId",
		locator.ByUISelector: "androidUIAutomator", locator.ByPredicate: "iOSNsPredicateString", locator.ByClassChain: "iOSClassChain",
	}
	androidFindBy = map[string]string{
		locator.ByID: "id", locator.ByClass: "className", locator.ByXPath: "xpath", locator.ByAccessibilityID: "accessibility", locator.ByUISelector: "uiAutomator",
	}
	iosFindBy = map[string]string{
		locator.ByID: "id", locator.ByClass: "className", locator.ByXPath: "xpath", locator.ByAccessibilityID: "accessibility",
		locator.ByPredicate: "iOSNsPredicate", locator.ByClassChain: "iOSClassChain",
	}
)

// appiumKeywords is keywords for AppiumLibrary.
var appiumKeywords = table(map[string]string{
	"clickelement tap tapwithnumberoftaps longpress clicktext": "act click", "inputtext inputvalue inputpassword": "act fill <text", "cleartext": "act clear",

	"elementtextshouldbe elementshouldcontaintext elementshouldnotcontaintext": "assert to.have.text =expected",
	"elementshouldbevisible textshouldbevisible":                               "assert to.be.visible", "waituntilelementisvisible": "assert to.be.visible timeout",
	"elementshouldbeenabled": "assert to.be.enabled", "elementshouldbedisabled": "assert to.be.disabled",
	"pageshouldcontaintext pageshouldcontainelement getwebelement": "assert to.be.attached",
	"waituntilpagecontains waituntilpagecontainselement":           "assert to.be.attached timeout",
	"gettext": "assert innerText", "getelementattribute getelementlocation getelementsize getelementrect": "assert evaluate",
	"elementattributeshouldmatch": "assert to.hold", "expectelement expecttext": "assert to.be.visible state",

	"getwebelements": "glance count", "pageshouldnotcontaintext pageshouldnotcontainelement": "absence waitFor",
	"waituntilpagedoesnotcontain waituntilpagedoesnotcontainelement": "absence waitFor timeout",
})

func appiumKeyword(name string, arg func(at int, name string) string) (Keyword, bool) {
	k, ok := keywordIn(appiumKeywords[name], "locator")
	if !ok {
		return k, false
	}
	k.For = locator.ForElement
	k.Waits = strings.HasPrefix(name, "waituntil") || strings.HasPrefix(name, "expect")
	if k.Expected > 0 {
		k.Partial, k.Negated = strings.Contains(name, "contain"), strings.Contains(name, "not")
	}
	switch {
	case name == "clicktext", name == "textshouldbevisible", name == "expecttext":
		k.For, k.Params[0] = locator.ForText, "text"
		k.Params = append(k.Params, "exactmatch")
		if strings.EqualFold(strings.Trim(arg(len(k.Params)-1, "exactmatch"), "${}"), "true") {
			k.For = locator.ForExactText
		}
	case strings.Contains(name, "page") && !strings.HasSuffix(name, "element"):
		k.For, k.Params[0] = locator.ForText, "text"
	}
	if strings.HasPrefix(name, "expect") {
		if state := arg(1, "state"); state == "not visible" {
			k.Purpose, k.Action = Absence, "waitFor"
		} else if state != "visible" && state != "" {
			k.Action = "to.hold"
		}
	}
	return k, true
}

// gesture notes a call that goes back or scrolls on, and reports whether it is one.
func (m *machine) gesture(name string, n *node, args arguments) bool {
	switch {
	case name == "back" || name == "goback":
		m.emit(&Event{Kind: Other, Gesture: &locator.Action{Method: locator.Back}})
	case name == "executescript" && texts(args.get(0))[0].String() == "mobile: scroll" && strings.Contains(n.Code(), "down"):
		m.emit(&Event{Kind: Other, Gesture: &locator.Action{Method: locator.Wheel, Value: "1"}})
		m.escape(args.all())
	default:
		return false
	}
	return true
}

var importsAppiumBy = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(from appium\S* import .*\bAppiumBy\s*(,|$)|import io\.appium\.java_client\.(AppiumBy|\*);)`)

func (s Statement) appiumStep(a locator.Action) (string, error) {
	var w locator.Written
	ok := len(a.Chain) == 0 && (a.Method == locator.Back || a.Method == locator.Wheel && a.Value == "1")
	if len(a.Chain) == 1 && slices.Contains([]locator.Method{locator.Click, locator.Check, locator.Fill, locator.Reveal}, a.Method) {
		w, ok = a.Chain[0].Written()
	}
	if !ok || a.Method == locator.Reveal && !a.Chain[0].Scrolls() {
		return "", s.cannotWrite(a)
	}
	if s.framework.Language == framework.RobotLanguage {
		row := map[locator.Method][]string{
			locator.Click: {"Click Element", w.Value}, locator.Check: {"Click Element", w.Value}, locator.Fill: {"Input Text", w.Value, a.Value},
			locator.Reveal: {"Wait Until Page Contains Element", w.Value}, locator.Back: {"Go Back"}, locator.Wheel: {"Execute Script", "mobile: scroll", "direction=down"},
		}[a.Method]
		return s.robotRow(row[0], row[1:]...)
	}
	driver, err := s.driver()
	text, imported := s.statement.File.quote, importsAppiumBy.MatchString(s.statement.File.Source)
	if s.framework.Language == framework.Java {
		class := "io.appium.java_client.AppiumBy"
		if imported {
			class = "AppiumBy"
		}
		find := fmt.Sprintf(".findElement(%s.%s(%s))", class, appiumMethods[w.By], text(w.Value))
		return driver + map[locator.Method]string{
			locator.Click: find + ".click()", locator.Check: find + ".click()", locator.Fill: find + ".sendKeys(" + text(a.Value) + ")", locator.Reveal: find,
			locator.Back: ".navigate().back()", locator.Wheel: `.executeScript("mobile: scroll", java.util.Map.of("direction", "down"))`,
		}[a.Method] + ";", err
	}
	by := text(w.By)
	if imported {
		by = "AppiumBy." + appiumConstants[w.By]
	}
	find := fmt.Sprintf(".find_element(%s, %s)", by, text(w.Value))
	return driver + map[locator.Method]string{
		locator.Click: find + ".click()", locator.Check: find + ".click()", locator.Fill: find + ".send_keys(" + text(a.Value) + ")", locator.Reveal: find,
		locator.Back: ".back()", locator.Wheel: fmt.Sprintf(".execute_script(%s, {%s: %s})", text("mobile: scroll"), text("direction"), text("down")),
	}[a.Method], err
}

package locator

import "testing"

// FuzzDialects reads a locator as a framework would with one of its strategies, and looks for a panic or a hang.
func FuzzDialects(f *testing.F) {
	dialects := []Dialect{Selenium, Robot, WebdriverIO, Browser, Appium, AppiumLibrary}
	strategies := []string{
		"", ByID, ByName, ByClass, ByTag, ByCSS, ByXPath, ByLink, ByPartialLink, ForElement, ForButton, ForLink, ForText, ForExactText,
		ByAccessibilityID, ByUISelector, ByPredicate, ByClassChain,
	}
	for _, seed := range []struct {
		dialect, by uint8
		value       string
	}{
		{0, 5, `#\31 a`}, {0, 6, `(//a[@b="c"])[2]`}, {1, 9, "css:.a >> xpath:.//b >> id=c"}, {1, 10, "data:id:a"}, {2, 0, "h1*=Shop"}, {2, 0, "aria/Save"},
		{3, 9, `internal:role=button[name="Save"i] >> nth=1`}, {5, 9, "accessibility_id=Save"}, {4, 17, "**/XCUIElementTypeCell[`label == 'a'`][2]/*"},
		{4, 15, `new UiScrollable(new UiSelector().resourceId("p:id/list")).scrollIntoView(new UiSelector().text("a\"").instance(1))`},
		{4, 16, `type == "XCUIElementTypeButton" && (label BEGINSWITH[c] 'save' OR NOT name = 'a')`},
	} {
		f.Add(seed.dialect, seed.by, seed.value)
	}
	f.Fuzz(func(_ *testing.T, dialect, by uint8, value string) {
		link := dialects[int(dialect)%len(dialects)].Link(Written{strategies[int(by)%len(strategies)], value})
		link.Written()
		link.Element()
		Query{ByCSS, value}.Readings()
		for _, chain := range []Chain{{link}, FromSelector(value)} {
			chain.Queries()
			chain.Words()
			_ = chain.String()
		}
		for _, token := range (Chain{link}).Tokens() {
			link.Renamed(token, "new")
		}
	})
}

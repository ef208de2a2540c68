package locator

import "testing"

// FuzzDialects reads a locator as each framework and strategy would, and looks for a panic or a hang.
func FuzzDialects(f *testing.F) {
	for _, seed := range []string{
		"id:a", "css:.a >> xpath:.//b >> id=c", "data:id:a", "h1*=Shop", "aria/Save", `#\31 a`, `(//a[@b="c"])[2]`, `internal:role=button[name="Save"i] >> nth=1`,
		`new UiScrollable(new UiSelector().resourceId("p:id/list")).scrollIntoView(new UiSelector().text("a\"").instance(1))`,
		`type == "XCUIElementTypeButton" && (label BEGINSWITH[c] 'save' OR NOT name = 'a')`, "**/XCUIElementTypeCell[`label == 'a'`][2]/*",
	} {
		f.Add(seed)
	}
	strategies := []string{
		"", ByID, ByName, ByClass, ByTag, ByCSS, ByXPath, ByLink, ByPartialLink, ForElement, ForButton, ForLink, ForText, ForExactText,
		ByAccessibilityID, ByUISelector, ByPredicate, ByClassChain,
	}
	f.Fuzz(func(_ *testing.T, value string) {
		chains := []Chain{FromSelector(value)}
		for _, dialect := range []Dialect{Selenium, Robot, WebdriverIO, Browser, Appium, AppiumLibrary} {
			for _, by := range strategies {
				chains = append(chains, Chain{dialect.Link(Written{by, value})})
			}
		}
		Query{ByCSS, value}.Readings()
		for _, chain := range chains {
			chain.Queries()
			for _, link := range chain {
				link.Written()
				link.Element()
			}
			for _, token := range chain.Tokens() {
				chain[0].Renamed(token, "new")
			}
			chain.Words()
			_ = chain.String()
		}
	})
}

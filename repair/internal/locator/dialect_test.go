package locator

import (
	"slices"
	"testing"
)

func TestDialectsWriteBackWhatTheyRead(t *testing.T) {
	for dialect, all := range map[Dialect][]Written{
		Robot: {
			{ForElement, "id:a"}, {ForElement, "id=a.b"}, {ForElement, "ID = a"}, {ForElement, "name:a[0]"}, {ForElement, "identifier:a"}, {ForElement, "a"},
			{ForElement, "default:a"}, {ForElement, "class:a"}, {ForElement, "tag:h1"}, {ForElement, "css:#a"}, {ForElement, "css=a > b"}, {ForElement, "xpath://a"},
			{ForElement, "//a[@b='c']"}, {ForElement, "(//a)[2]"}, {ForElement, "link:Ann's page"}, {ForElement, "partial link=Ann"}, {ForElement, "data:id:a"},
			{ForElement, "jquery:a:visible"}, {ForElement, "sizzle:a.b"}, {ForElement, "dom:document.images[5]"}, {ForElement, "css:.a >> xpath:.//b >> id=c"},
			{ForButton, "Save changes"}, {ForButton, "save"}, {ForLink, "/cart"}, {ForText, "id: 12"},
		},
		Selenium: {
			{ByID, "a"}, {ByID, "a:b"}, {ByName, "a"}, {ByClass, "a"}, {ByClass, "a.b"}, {ByTag, "h1"}, {ByCSS, "#a"}, {ByCSS, `[a="b"] c`}, {ByXPath, "//a"},
			{ByLink, `Say "hi"`}, {ByPartialLink, "Ann's"},
		},
		WebdriverIO: {{"", "#a"}, {"", "=Home"}, {"", "*=Ho"}, {"", "h1=Shop"}, {"", ".note*=saved"}, {"", "aria/Save"}, {"", "//a"}, {"", `[name="a"]`}, {"", "a[href=b]"}},
	} {
		for _, w := range all {
			link := dialect.Link(w)
			if got, ok := link.Written(); got != w || !ok {
				t.Errorf("%s %v is written as %v, %v", dialect, w, got, ok)
			}
			if _, ok := (Chain{link}).Queries(); !ok {
				t.Errorf("%s %v cannot be looked up", dialect, w)
			}
		}
	}
}

func TestTextInADialectCountsAsWords(t *testing.T) {
	for _, link := range []Link{
		Robot.Link(Written{ForLink, "link:Paid up"}), Robot.Link(Written{ForButton, "Paid up"}), Robot.Link(Written{ForText, "Paid up"}),
		Selenium.Link(Written{ByXPath, "//b[text()='Paid up']"}), WebdriverIO.Link(Written{Value: "b*=Paid up"}), WebdriverIO.Link(Written{Value: "aria/Paid up"}),
	} {
		if words := (Chain{link}).Words(); len(words) != 1 || words[0].Text != "Paid up" {
			t.Errorf("%s has the words %v", link, words)
		}
	}
}

func TestReadingsUndoWhatClientsSend(t *testing.T) {
	for sent, want := range map[string]Written{
		`[id="a.b"]`: {ByID, "a.b"}, `*[id="a"]`: {ByID, "a"}, `#a\-b`: {ByID, "a-b"}, `#\31 a`: {ByID, "1a"}, `*[name='a']`: {ByName, "a"}, `.a\-b`: {ByClass, "a-b"}, "h1": {ByTag, "h1"},
	} {
		if got := (Query{ByCSS, sent}).Readings(); !slices.Contains(got, want) {
			t.Errorf("%s reads as %v", sent, got)
		}
	}
}

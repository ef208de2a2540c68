package locator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/page"
)

const (
	androidViews = `<hierarchy><a.Frame class="a.Frame" package="p" bounds="[0,0][100,900]">
<a.Row class="a.Row" resource-id="p:id/row" package="p" index="0"><a.Text class="a.Text" text="Tom's &quot;café&quot;" index="0"/><a.Box class="a.Box" checked="true" index="1"/></a.Row>
<a.Row class="a.Row" resource-id="p:id/row" package="p" index="1"><a.Text class="a.Text" text="Second" content-desc="The second" resource-id="android:id/title" package="p" index="0"/></a.Row>
</a.Frame></hierarchy>`
	iosViews = `<AppiumAUT><XCUIElementTypeApplication type="XCUIElementTypeApplication"><XCUIElementTypeWindow type="XCUIElementTypeWindow">
<XCUIElementTypeCell type="XCUIElementTypeCell"><XCUIElementTypeButton type="XCUIElementTypeButton" name="save" label="Save draft" enabled="true"/></XCUIElementTypeCell>
<XCUIElementTypeCell type="XCUIElementTypeCell"><XCUIElementTypeButton type="XCUIElementTypeButton" name="Send" label="Send" enabled="false"/></XCUIElementTypeCell>
</XCUIElementTypeWindow></XCUIElementTypeApplication></AppiumAUT>`
)

func TestEachStrategyFindsInThePageSource(t *testing.T) {
	for _, c := range []struct{ source, by, value, finds, words string }{
		{androidViews, ByID, "row", "[2 5]", ""},
		{androidViews, ByID, "title", "[]", ""},
		{androidViews, ByID, "android:id/title", "[6]", ""},
		{androidViews, ByAccessibilityID, "The second", "[6]", "The second"},
		{androidViews, ByClass, "a.Text", "[3 6]", ""},
		{androidViews, ByXPath, "(//a.Row)[2]/a.Text[@text='Second']", "[6]", "Second"},
		{androidViews, ByUISelector, `new UiSelector().text("Tom's \"café\"")`, "[3]", `Tom's "café"`},
		{androidViews, ByUISelector, `new UiSelector().className("a.Text").instance(1);`, "[6]", ""},
		{androidViews, ByUISelector, `resourceIdMatches(".*row").index(0).childSelector(new UiSelector().checked(true))`, "[4]", ""},
		{androidViews, ByUISelector, `new UiSelector().textStartsWith("tom").fromParent(new UiSelector().className("a.Box"))`, "[4]", "tom"},
		{androidViews, ByUISelector, `new UiScrollable(new UiSelector().resourceId("p:id/list")).setMaxSearchSwipes(5).scrollIntoView(new UiSelector().descriptionContains("second"))`, "[6]", "second"},
		{androidViews, ByUISelector, `new UiScrollable(new UiSelector().scrollable(true)).flingToEnd(3)`, "the device's", ""},
		{androidViews, "-image", "iVBOR", "the device's", ""},
		{iosViews, ByAccessibilityID, "save", "[4]", ""},
		{iosViews, ByPredicate, `type == "XCUIElementTypeButton" && (label BEGINSWITH[c] 'save' OR wdName = 'none')`, "[4]", "save"},
		{iosViews, ByPredicate, `label LIKE 'S*d' AND isEnabled == 0`, "[6]", "S*d"},
		{iosViews, ByPredicate, `name IN {'save', 'Send'}`, "the device's", ""},
		{iosViews, ByClassChain, "**/XCUIElementTypeButton[-1]", "[6]", ""},
		{iosViews, ByClassChain, "XCUIElementTypeWindow/XCUIElementTypeCell[2]/*", "[6]", ""},
		{iosViews, ByClassChain, "**/XCUIElementTypeCell[$name == 'save'$]/XCUIElementTypeButton[`label CONTAINS \"draft\"`]", "[4]", "draft"},
	} {
		h, err := page.ReadHierarchy([]byte(c.source))
		if err != nil {
			t.Fatal(err)
		}
		link, finds := Appium.Link(Written{c.by, c.value}), "the device's"
		if path := (Query{c.by, c.value}).Path(); path != "" {
			found, err := h.Select(path, -1)
			finds = strings.TrimSuffix(fmt.Sprint(found, err), " <nil>")
		}
		var words []string
		for _, w := range (Chain{link}).Words() {
			words = append(words, w.Text)
		}
		if written, _ := link.At(3).Written(); finds != c.finds || strings.Join(words, "|") != c.words || written.Value != c.value {
			t.Errorf("%s finds %s, has the words %q and is written %s; want %s and %q", c.value, finds, words, written, c.finds, c.words)
		}
	}
}

func TestAppiumLibraryKeepsItsPrefixWhereThatCanSayIt(t *testing.T) {
	for old, want := range map[string]string{"p:id/fab": "p:id/add", "ID = p:id/fab": "ID = p:id/add", "//*[@resource-id='p:id/fab']": "//*[@resource-id='p:id/add']"} {
		if got := AppiumLibrary.Link(Written{ForElement, old}).Renamed("fab", "add").String(); got != want {
			t.Errorf("%s becomes %s, want %s", old, got, want)
		}
	}
}

func FuzzNativeLocators(f *testing.F) {
	for _, seed := range []string{`new UiSelector().text("a").instance(`, "**/A[`b == 'c'`][$", `label == "a" AND (`, "//a.B[@text='c'][2]", " >> nth=1", "a:id/"} {
		f.Add(seed)
	}
	h, _ := page.ReadHierarchy([]byte(androidViews))
	f.Fuzz(func(_ *testing.T, value string) {
		for _, by := range []string{ByID, ByXPath, ByUISelector, ByPredicate, ByClassChain} {
			link := Appium.Link(Written{by, value})
			_, _ = h.Select(Query{by, value}.Path(), -1)
			Propose(link, Goal{Screen: h.Screen, Elements: []int{6}})
		}
	})
}

package patch_test

import (
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
)

func TestPythonCallsAreWrittenAnew(t *testing.T) {
	s := playwrightPython
	for _, c := range []struct{ call, old, to, want string }{
		{"name=SAVE", `internal:role=button[name="Save"i]`, `internal:role=button[name="Store"i]`, `SAVE = "Store"`},
		{"name=SAVE", `internal:role=button[name="Save"i]`, `form >> internal:role=link[name="Save"s]`, `page.locator("form").get_by_role("link", name=SAVE, exact=True)`},
		{"name=SAVE", `internal:role=button[name="Save"i]`, `#save`, "lose a parameter"},
		{"(tab).click", `internal:text="Billing"i`, `internal:role=tab[name="Billing"i]`, `get_by_role("tab", name=tab).click()`},
		{".nth(2)", "nth=2", "nth=3", ".nth(3).click()"},
		{"re.compile", "internal:label=/note/i", "internal:label=/remark/i", `re.compile("remark", re.I)`},
		{"#total", "#total", `internal:testid=[data-testid="it's \"x\""s]`, `get_by_test_id("it's \"x\"")`},
		{"#total", "#total", `.total >> nth=0`, "picking by position"},
		{"#total", "#total", `internal:text="12 items"i`, "the value that is expected"},
		{`"Paid"`, `internal:text="Paid"s`, `internal:role=status`, "may not be dropped"},
		{`"Paid"`, `internal:text="Paid"s`, `internal:text="Paid"i`, "more loosely"},
	} {
		site, _ := s.at(t, c.call)
		old := locator.FromSelector(c.old)[0]
		old.Stack = []locator.Site{site}
		edits, err := s.Relink(old, locator.FromSelector(c.to), false)
		if err == nil {
			err = s.Guard(edits, nil, patch.Allow{})
		}
		files, _ := patch.Apply(s.FS(), edits)
		got := string(files[site.File])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s to %s: want %q in\n%s", c.old, c.to, c.want, got)
		}
	}
}

func TestAPythonCallGainsNoCode(t *testing.T) {
	const old = `get_by_role("tab")`
	site, offset := playwrightPython.at(t, old)
	for text, allowed := range map[string]bool{
		`get_by_role("link")`: true, `locator("nav").get_by_role("tab")`: true,
		`get_by_role(SAVE)`: false, `get_by_role(exit())`: false, `get_by_role("tab").click() or page.get_by_role("tab")`: false,
		`get_by_role(f"{exit()}")`: false, `get_by_role("tab").or_(page.locator("a"))`: false, `get_by_role("tab", **SAVE)`: false,
	} {
		err := playwrightPython.Guard([]patch.Edit{{Path: site.File, Offset: offset, Old: old, New: text}}, nil, patch.Allow{})
		if (err == nil) != allowed {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestPythonStepsGoBesideTheUseOfAStoredLocator(t *testing.T) {
	s := playwrightPython
	for call, want := range map[string]string{"order.save.click": "    page.", "(tab).click": "        self.page."} {
		site, _ := s.at(t, call)
		added, err := s.AddSteps(site, patch.Before, []locator.Action{{Chain: locator.FromSelector(`internal:label="Size"i`), Method: locator.Fill, Value: "M"}})
		if err != nil || added[0].New != want+`get_by_label("Size").fill("M")`+"\n" || s.Guard(added, nil, patch.Allow{}) != nil {
			t.Errorf("%s: got %v, %v", call, added, err)
		}
	}
	site, _ := s.at(t, "order.save.click")
	if dropped, err := s.DropStep(site); err != nil || s.Guard(dropped, nil, patch.Allow{}) != nil {
		t.Errorf("the click cannot be dropped: %v", s.Guard(dropped, nil, patch.Allow{}))
	}
}

package patch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
)

const appiumSuite = `from appium.webdriver.common.appiumby import AppiumBy


def test_orders(driver):
    driver.find_elements(AppiumBy.CLASS_NAME, "a.Button")[1].click()
    rows = driver.find_elements(AppiumBy.ID, "row")
    rows[4].click()
    rows[5].click()
    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "Pay").click()
    driver.find_element(AppiumBy.ID, "qty").send_keys("12")
    assert driver.find_element(AppiumBy.ID, "total").text == "Twelve"
    assert driver.find_element(AppiumBy.ANDROID_UIAUTOMATOR, 'new UiSelector().text("Payment complete").enabled(true)').is_displayed()
    assert driver.find_element(AppiumBy.IOS_PREDICATE, "name == 'badge' AND label == '3 left'").is_displayed()
    assert driver.find_element(AppiumBy.XPATH, "//a.Text[@resource-id='p:id/success_banner']").is_displayed()
`

func TestGuardOnAppiumLocators(t *testing.T) {
	s := openSuite(framework.AppiumPython, map[string]string{"test_a.py": appiumSuite})
	for _, c := range []struct {
		changes []string
		refusal string
	}{
		{[]string{`")[1]`, `")[2]`}, ""},
		{[]string{"elements(AppiumBy.CLASS", "element(AppiumBy.CLASS", "a.Button", "a.Pin", `[1].click`, `.click`}, ""},
		{[]string{"elements(AppiumBy.CLASS", "element(AppiumBy.CLASS", `[1].click`, `.click`}, "only with a new locator"},
		{[]string{"a.Button", "a.Pin", `[1].click`, `.click`}, "only a locator"},
		{[]string{`")[1]`, `")[exit()]`}, "only a locator"},
		{[]string{"rows[5]", "rows[0]"}, "only a locator"},
		{[]string{`"12"`, `"1"`}, "may not change"},
		{[]string{"ACCESSIBILITY_ID", "XPATH", `"Pay"`, `"(//a.Button)[1]"`}, "by position"},
		{[]string{"ACCESSIBILITY_ID", "IOS_PREDICATE", `"Pay"`, `"name == 'a' OR name == 'b'"`}, "alternative"},
		{[]string{`"total"`, `"sum"`}, ""},
		{[]string{`ID, "total"`, `ACCESSIBILITY_ID, "total"`, `total"`, `Twelve"`}, "the value that is expected"},
		{[]string{"Payment complete", "Payment failed"}, "may not become"},
		{[]string{`.text("Payment`, `.textContains("Payment`}, "more loosely"},
		{[]string{".enabled(true)", ""}, "the state"},
		{[]string{"3 left", "2 left"}, "may not become"},
		{[]string{" AND label == '3 left'", ""}, "may not be dropped"},
		{[]string{"name == 'badge'", "name IN {'badge'}"}, "read all of it"},
		{[]string{"success_banner", "error_banner"}, "may not turn"},
		{[]string{"[@resource-id='p:id/success_banner']", ""}, "matches any page"},
	} {
		var edits []patch.Edit
		for pair := range slices.Chunk(c.changes, 2) {
			edits = append(edits, s.edit(t, pair[0], pair[1])...)
		}
		if err := s.Guard(edits, nil, patch.Allow{}); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: want the refusal %q, got %v", c.changes, c.refusal, err)
		}
	}
}

func TestGuardOnAddedAppiumSteps(t *testing.T) {
	s := openSuite(framework.AppiumPython, map[string]string{"test_a.py": appiumSuite})
	_, offset := s.at(t, `    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "Pay")`)
	for line, allowed := range map[string]bool{
		`driver.back()`: true,
		`driver.execute_script("mobile: scroll", {"direction": "down"})`:                 true,
		`driver.execute_script("mobile: scroll", {"direction": "down", "x": exit()})`:    false,
		`driver.execute_script("mobile: shell", {"direction": "down"})`:                  false,
		`driver.find_element(AppiumBy.ID, "toast")`:                                      false,
		`driver.find_elements(AppiumBy.ID, "menu")[0].click()`:                           false,
		`driver.find_element(AppiumBy.ANDROID_UIAUTOMATOR, "instance(2)").click()`:       false,
		`driver.find_element(AppiumBy.ID, "com.example:id/qty").send_keys("1")`:          false,
		`driver.find_element(AppiumBy.ID, "com.example:id/nickname").send_keys("Field")`: true,
	} {
		if err := s.Guard([]patch.Edit{{Path: "test_a.py", Offset: offset, New: "    " + line + "\n"}}, nil, patch.Allow{}); (err == nil) != allowed {
			t.Errorf("%s: allowed should be %v, got %v", line, allowed, err)
		}
	}
}

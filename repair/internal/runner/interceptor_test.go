package runner

import (
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

const seleniumTest = `from selenium.webdriver.common.by import By
def test_order(driver):
    driver.find_element(By.ID, "save").click()
    driver.find_element(By.ID, "name").send_keys("Ada")
    assert driver.find_element(By.ID, "status").text == "Saved"
    assert len(driver.find_elements(By.ID, "error")) == 0
`

func TestAFindTakesItsPurposeFromTheSource(t *testing.T) {
	files := fstest.MapFS{"test_order.py": {Data: []byte(seleniumTest)}}
	d := &driven{framework: framework.SeleniumPython}
	d.Script = script.Open(files, d.framework)
	interceptor := newInterceptor(&drivenRun{driven: d})
	for _, c := range []struct {
		line    int
		id      string
		kind    Kind
		wording string
	}{
		{3, "save", Act, ""}, {4, "name", Act, ""}, {5, "status", Assert, "Saved"}, {6, "error", Absence, ""},
		{40, "unseen", Glance, ""},
	} {
		stack := []locator.Site{{File: "test_order.py", Line: c.line}}
		written := locator.Written{By: locator.ByID, Value: c.id}
		step := interceptor.identify(new(webdriver.Session), nil, stack, c.kind == Absence, written).step
		if step.Kind != c.kind || step.Wording != c.wording || (step.Typed != "") != (c.id == "name") {
			t.Errorf("%s: got %+v", c.id, step)
		}
	}
}

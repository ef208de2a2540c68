package patch_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/script"
)

type suite struct {
	patch.Code
	files     map[string]string
	framework framework.Framework
}

func openSuite(f framework.Framework, files map[string]string) suite {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return suite{patch.Script(script.Open(fsys, f)), files, f}
}

// at returns the place of a text, in whichever file has it.
func (s suite) at(t *testing.T, text string) (locator.Site, int) {
	t.Helper()
	for name, source := range s.files {
		if i := strings.Index(source, text); i >= 0 {
			return locator.Site{File: name, Line: 1 + strings.Count(source[:i], "\n")}, i
		}
	}
	t.Fatalf("no file has %q", text)
	return locator.Site{}, 0
}

// edit replaces a text, by an edit of only what differs.
func (s suite) edit(t *testing.T, old, text string) []patch.Edit {
	site, offset := s.at(t, old)
	for old != "" && text != "" && old[0] == text[0] && !strings.HasSuffix(text, "\n") {
		offset, old, text = offset+1, old[1:], text[1:]
	}
	for old != "" && text != "" && old[len(old)-1] == text[len(text)-1] {
		old, text = old[:len(old)-1], text[:len(text)-1]
	}
	return []patch.Edit{{Path: site.File, Offset: offset, Old: old, New: text}}
}

func (s suite) relink(t *testing.T, call string, old, to locator.Written) (string, error) {
	t.Helper()
	site, _ := s.at(t, call)
	link := s.framework.Dialect.Link(old)
	link.Stack = []locator.Site{site}
	edits, err := s.Relink(link, locator.Chain{s.framework.Dialect.Link(to)}, true)
	if err != nil {
		edits, err = s.Relink(link, locator.Chain{s.framework.Dialect.Link(to)}, false)
	}
	if err == nil {
		err = s.Guard(edits, nil, patch.Allow{})
	}
	if err != nil {
		return "", err
	}
	files, err := patch.Apply(s.FS(), edits)
	return string(files[edits[0].Path]), err
}

const robotSuite = `*** Settings ***
Library    SeleniumLibrary

*** Variables ***
${SAVE}      id:save
${FORM}      css:form.order
${NAME}      ${FORM} input
${BOTH}      tea
&{PAGE}      help=link:Help    quit=id:quit

*** Test Cases ***
Orders
    Input Text    ${NAME}    12 cups
    Input Text    id:search    ${BOTH}
    Click Element    ${BOTH}
    Open Tab    Billing
    Click Link    ${PAGE}[help]
    Click Button
    ...    ${SAVE}
    Element Text Should Be    id:total    12 items
    Wait Until Page Contains    Upload complete    timeout=2s
    Page Should Not Contain Element    css:.error
    Click Element    id:legal    # DARN:IGNORE

*** Keywords ***
Open Tab
    [Arguments]    ${title}
    Click Element    //nav//a[text()='${title}']
`

const pythonSuite = `from selenium.webdriver.common.by import By

SAVE = (By.ID, "save")


def by_id(driver, name):
    return driver.find_element(By.ID, name)


def test_orders(driver):
    by_id(driver, "first").send_keys("12 cups")
    by_id(driver, "second").click()
    driver.find_element(*SAVE).click()
    driver.find_element("css selector", '.next').click()
    assert driver.find_element(By.ID, "total").text == "12 items"
    assert driver.find_element(By.LINK_TEXT, "Paid").is_displayed()
    assert not driver.find_elements(By.CSS_SELECTOR, ".error")
`

const javaSuite = `import org.openqa.selenium.*;
import org.testng.annotations.Test;

public class OrderTest {
  WebDriver driver;
  @FindBy(id = "save") WebElement save;

  @Test
  public void orders() {
    driver.findElement(By.name("qty")).sendKeys("12");
    save.click();
    Assert.assertEquals(driver.findElement(By.id("total")).getText(), "12 items");
  }
}
`

const webdriverIOSuite = `describe('order', () => {
  it('orders', async () => {
    await $('#qty').setValue('12');
    await $('button=Save').click();
    await expect($('#total')).toHaveText('12 items');
    await expect($('.error')).not.toBeDisplayed();
  });
});
`

const browserSuite = `*** Settings ***
Library    Browser

*** Test Cases ***
Orders
    Fill Text    id=qty    12 cups
    Click    text=Save
    Get Text    id=total    ==    12 items
    Get Element Count    .row    ==    3
    Get Element Count    .error    ==    0
    Wait For Elements State    text=Upload complete    visible    timeout=2s
`

const playwrightPythonSuite = `import re
from playwright.sync_api import expect

SAVE = "Save"


class Order:
    def __init__(self, page):
        self.page = page
        self.save = page.get_by_role("button", name=SAVE)
        self.paid = page.get_by_text("Paid", exact=True)

    def open(self, tab):
        self.page.get_by_text(tab).click()


def test_orders(page):
    order = Order(page)
    order.open("Billing")
    page.fill("#qty", "12 cups")
    page.get_by_role("tab").nth(2).click()
    page.get_by_label(re.compile("note", re.I)).click()
    order.save.click()
    expect(page.locator("#total")).to_have_text("12 items")
    expect(page.locator(".error")).not_to_be_visible()
    expect(order.paid).to_be_visible()


def test_opens(page):
    Order(page)
    page.locator("#legal").click()  # darn:ignore
`

var (
	browser          = openSuite(framework.RobotBrowser, map[string]string{"order.robot": browserSuite})
	playwrightPython = openSuite(framework.PlaywrightPython, map[string]string{"test_order.py": playwrightPythonSuite})
	robot            = openSuite(framework.Robot, map[string]string{"order.robot": robotSuite})
	python           = openSuite(framework.SeleniumPython, map[string]string{"test_order.py": pythonSuite})
	java             = openSuite(framework.SeleniumJava, map[string]string{"src/test/java/OrderTest.java": javaSuite})
	webdriverIO      = openSuite(framework.WebdriverIO, map[string]string{"test/order.js": webdriverIOSuite})
)

func TestScriptsAreEditedAtTheDefinition(t *testing.T) {
	type w = locator.Written
	for _, c := range []struct {
		suite
		call    string
		old, to w
		want    string
	}{
		{robot, "Click Button", w{By: "button", Value: "id:save"}, w{By: "button", Value: "css:#a  .b"}, `${SAVE}      css:#a \ .b`},
		{robot, "Click Button", w{By: "button", Value: "id:save"}, w{By: "button", Value: "css:[title='${x}']"}, `css:[title='\${x}']`},
		{robot, "Input Text    ${NAME}", w{By: "element", Value: "css:form.order input"}, w{By: "element", Value: "css:form.basket input"}, "${FORM}      css:form.basket\n"},
		{robot, "Click Link", w{By: "link", Value: "link:Help"}, w{By: "link", Value: "link:Support"}, "help=link:Support    quit"},
		{robot, "Click Element    //nav", w{By: "element", Value: "//nav//a[text()='Billing']"}, w{By: "element", Value: "//nav//a[text()='Payments']"}, "Open Tab    Payments"},
		{robot, "Click Element    //nav", w{By: "element", Value: "//nav//a[text()='Billing']"}, w{By: "element", Value: "//nav//button[text()='Billing']"}, "//button[text()='${title}']"},
		{robot, "Click Element    //nav", w{By: "element", Value: "//nav//a[text()='Billing']"}, w{By: "element", Value: "id:tab-2"}, "lose a parameter"},
		{robot, "Click Element    ${BOTH}", w{By: "element", Value: "tea"}, w{By: "element", Value: "jam"}, "it is typed"},
		{robot, "Click Element    id:legal", w{By: "element", Value: "id:legal"}, w{By: "element", Value: "id:terms"}, "darn:ignore"},
		{python, "*SAVE", w{By: "id", Value: "save"}, w{By: "css selector", Value: `[data-testid="save"]`}, `SAVE = (By.CSS_SELECTOR, "[data-testid='save']")`},
		{python, `"css selector"`, w{By: "css selector", Value: ".next"}, w{By: "link text", Value: "Ann's"}, `("link text", 'Ann\'s')`},
		{python, "return driver", w{By: "id", Value: "second"}, w{By: "id", Value: "other"}, `by_id(driver, "other")`},
		{python, "return driver", w{By: "id", Value: "second"}, w{By: "name", Value: "other"}, "also serves"},
		{java, "save.click", w{By: "id", Value: "save"}, w{By: "xpath", Value: "//button[.='Save']"}, `@FindBy(xpath = "//button[.='Save']")`},
		{java, `By.name`, w{By: "name", Value: "qty"}, w{By: "css selector", Value: "form .qty"}, `By.cssSelector("form .qty")`},
		{webdriverIO, "button=Save", w{Value: "button=Save"}, w{Value: "[aria-label='Save']"}, `$('[aria-label="Save"]')`},
	} {
		got, err := c.relink(t, c.call, c.old, c.to)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s to %s: want %q in\n%s", c.old, c.to, c.want, got)
		}
	}
}

func TestGuardRefusesEachWayToWeakenAScript(t *testing.T) {
	const save, total = "    Click Link    ${PAGE}[help]\n", "    Element Text Should Be    id:total    12 items\n"
	for s, changes := range map[*suite][][2]string{
		&robot: {
			{"12 cups", "1 cups"}, {"12 items", "13 items"}, {"Upload complete", "Upload failed"}, {"timeout=2s", "timeout=60s"}, {"css:.error", "css:.error.x"},
			{total, ""}, {"    Input Text    ${NAME}    12 cups\n", ""}, {"Element Text Should Be", "Element Should Contain"}, {"id:total", "tag:body"},
			{"    Element Text", "    Run Keyword And Ignore Error    Element Text"}, {"    Element Text", "    # Element Text"},
			{"id:total    ", "id:total    ${EMPTY}    "}, {"id:total", "xpath://*[text()='12 items']"}, {"id:save", "css:#save, #cancel"}, {"id:save", "xpath:(//button)[1]"},
			{total, "    Sleep    5s\n" + total}, {total, "    Skip\n" + total}, {total, "    Pass Execution    fine\n" + total},
			{total, "    [Tags]    robot:skip-on-failure\n" + total}, {total, "    Set Selenium Timeout    60s\n" + total}, {total, "    RETURN\n" + total},
			{save, "    Input Text    id:search    jam\n" + save}, {save, "    Click Element    ${SAVE}\n" + save}, {save, "    Execute Javascript    save()\n" + save},
			{"    Element Text", "    Wait Until Keyword Succeeds    9x    1s    Element Text"}, {"id:save", "id:save    modifier=CTRL"}, {"Billing", "${{os.remove('x')}}"},
		},
		&python: {
			{"12 cups", "1 cups"}, {"12 items", "13 items"}, {`"Paid"`, `"Overdue"`}, {`".error"`, `".error.x"`}, {"== ", "!= "}, {"assert not", "assert"},
			{`"save"`, `"save" + os.system("x") + ""`}, {"def test_orders", "@pytest.mark.skip\ndef test_orders"}, {"    driver.find_element(*", "    time.sleep(5)\n    driver.find_element(*"},
			{`    assert driver.find_element(By.ID, "total").text == "12 items"` + "\n", ""}, {`    by_id(driver, "first").send_keys("12 cups")` + "\n", ""},
			{"    driver.find_element(*", "    driver.find_element(By.ID, \"x\").click(); return\n    driver.find_element(*"},
		},
		&browser: {
			{"12 cups", "1 cups"}, {"12 items", "13 items"}, {"==    12", "contains    12"}, {"==    3", "==    2"}, {"==    3", ">    3"}, {".error", ".error.x"},
			{"Upload complete", "Upload failed"}, {"visible", "attached"}, {"2s", "60s"}, {"id=total", "body"}, {"text=Save", "text=Save >> nth=0"},
		},
		&playwrightPython: {
			{"12 cups", "1 cups"}, {"12 items", "13 items"}, {`"Paid"`, `"Overdue"`}, {".error", ".error.x"}, {"not_to_be", "to_be"}, {"to_have_text", "to_contain_text"},
			{"#total", "body"}, {"#legal", "#terms"}, {"order.save.click()", "order.save.click(force=True)"}, {"order.save.click", "order.save.first.click"},
			{"    expect(order.paid).to_be_visible()\n", ""}, {`    page.fill("#qty", "12 cups")` + "\n", ""}, {"    order.save", "    page.wait_for_timeout(5000)\n    order.save"},
		},
		&java:        {{`"12"`, `"1"`}, {"12 items", "13 items"}, {"@Test", "@Test(enabled = false)"}, {`"qty"`, `"qty" + exit() + ""`}, {"assertEquals", "assertNotEquals"}},
		&webdriverIO: {{`'12'`, `'1'`}, {"12 items", "13 items"}, {"it(", "it.skip("}, {".error", ".error.x"}, {".not.", "."}, {"'#total'", "'body'"}},
	} {
		for _, change := range changes {
			if err := s.Guard(s.edit(t, change[0], change[1]), nil, patch.Allow{Wording: true}); err == nil {
				t.Errorf("%q may become %q", change[0], change[1])
			}
		}
	}
}

func TestScriptWordingNeedsTheDiffOrAPerson(t *testing.T) {
	for _, s := range []suite{robot, browser, python, playwrightPython, java, webdriverIO} {
		edits := s.edit(t, "12 items", "12 products")
		if err := s.Guard(edits, nil, patch.Allow{}); !errors.Is(err, patch.ErrWording) {
			t.Errorf("%s: %v", s.framework.Dialect, err)
		}
		if err := s.Guard(edits, nil, patch.Allow{Wording: true}); err != nil {
			t.Errorf("%s: %v", s.framework.Dialect, err)
		}
	}
}

func TestScriptStepsAreWrittenInTheFilesStyle(t *testing.T) {
	for _, c := range []struct {
		suite
		call, want string
		by         locator.Written
	}{
		{robot, "Click Link", "    Click Element    id:more\n", locator.Written{By: "element", Value: "id:more"}},
		{python, "*SAVE", `    driver.find_element(By.ID, "more").click()` + "\n", locator.Written{By: "id", Value: "more"}},
		{java, "save.click", `    driver.findElement(By.id("more")).click();` + "\n", locator.Written{By: "id", Value: "more"}},
		{webdriverIO, "button=Save", "    await $('#more').click();\n", locator.Written{Value: "#more"}},
	} {
		site, _ := c.at(t, c.call)
		added, err := c.AddSteps(site, patch.Before, []locator.Action{{Chain: locator.Chain{c.framework.Dialect.Link(c.by)}, Method: locator.Click}})
		if err != nil || added[0].New != c.want {
			t.Errorf("got %v, %v; want %q", added, err, c.want)
		}
		dropped, err := c.DropStep(site)
		if err := errors.Join(err, c.Guard(added, nil, patch.Allow{}), c.Guard(dropped, nil, patch.Allow{})); err != nil {
			t.Errorf("%s: %v", c.call, err)
		}
	}
}

func TestRobotFilesReadAlikeHoweverTheyAreSaved(t *testing.T) {
	for name, text := range map[string]string{
		"no-break spaces":        strings.ReplaceAll(robotSuite, "Test Cases", "Test\u00a0Cases"),
		"other case and spacing": strings.NewReplacer("Test Cases", "test case", "...    ${SAVE}", "...  ${ s_ave }").Replace(robotSuite),
	} {
		s := openSuite(framework.Robot, map[string]string{"ORDER.ROBOT": text})
		got, err := s.relink(t, "Click Button", locator.Written{By: "button", Value: "id:save"}, locator.Written{By: "button", Value: "id:store"})
		if err != nil || got != strings.Replace(text, "id:save", "id:store", 1) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestDamagedScriptsAreRefusedWithoutAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range []suite{robot, python, java, webdriverIO, browser, playwrightPython} {
		for name, text := range s.files {
			for range 100 {
				from := random.IntN(len(text))
				damaged := text[:from] + []string{"", "${", "(", "\n", `"`, "  ", "*"}[random.IntN(7)] + text[min(from+random.IntN(20), len(text)):]
				edits := []patch.Edit{{Path: name, Offset: 0, New: "x = 1\n"}}
				if err := openSuite(s.framework, map[string]string{name: damaged}).Guard(edits, nil, patch.Allow{}); err == nil || strings.Contains(err.Error(), "please report") {
					t.Fatalf("got %v for\n%s", err, damaged)
				}
			}
		}
	}
}

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"
)

// The screens that no recording has.
const (
	stray = "stray" // after a tap that the test's authors did not make
	end   = "end"   // after their last recorded one
)

type step struct {
	By, Value, Screen, XPath string
	Index                    int
}

// recording is a test on the old release, and its authors' correction for the new one.
type recording struct {
	Old, New []step
	dir      string
}

func readRecording(dir string) (*recording, error) {
	data, err := os.ReadFile(filepath.Join(dir, "steps.json"))
	if err != nil {
		return nil, err
	}
	r := &recording{dir: dir}
	return r, json.Unmarshal(data, r)
}

// recorded returns the steps up to the first whose screen is missing.
func recorded(steps []step) []step {
	if i := slices.IndexFunc(steps, func(s step) bool { return s.Screen == "" || s.XPath == "" }); i >= 0 {
		return steps[:i]
	}
	return steps
}

func (r *recording) replayable() []step { return recorded(r.Old) }

func testName(i int) string { return fmt.Sprintf("test_to_step_%d", i+1) }

const conftest = `import json
import os

import pytest
from appium import webdriver
from appium.options.common import AppiumOptions

trails = {}


@pytest.fixture
def driver(request):
    capabilities = {"platformName": "Android", "automationName": "Replay", "app": os.environ.get("APP", "")}
    driver = webdriver.Remote(os.environ.get("APPIUM", ""), options=AppiumOptions().load_capabilities(capabilities))
    yield driver
    if "TRAILS" in os.environ:
        trails[request.node.name] = driver.execute_script("replay: trail")
        with open(os.environ["TRAILS"], "w") as file:
            json.dump(trails, file)
    driver.quit()
`

// write makes a suite and two apps of the recording.
func (r *recording) write(dir string) error {
	suite := "from appium.webdriver.common.appiumby import AppiumBy\n"
	// The tests check nothing, which keeps the answers from darn. So a report says that they all fail.
	var calls, failures string
	for i, s := range r.replayable() {
		value, _ := json.Marshal(s.Value) // which Python reads too
		find := fmt.Sprintf("find_element(AppiumBy.%s, %s)", strings.ToUpper(s.By), value)
		if s.Index > 0 || s.By == "class_name" {
			find = fmt.Sprintf("find_elements(AppiumBy.%s, %s)[%d]", strings.ToUpper(s.By), value, s.Index)
		}
		failures += fmt.Sprintf(`<testcase name=%q classname="test_steps"><failure/></testcase>`, testName(i))
		calls += fmt.Sprintf("    step_%d(driver)\n", i+1)
		suite += fmt.Sprintf("\n\ndef step_%d(driver):\n    print(%[1]d)\n    driver.%s.click()\n\n\ndef %s(driver):\n%s",
			i+1, find, testName(i), calls)
	}
	old, oldErr := r.app(r.replayable())
	now, newErr := r.app(recorded(r.New))
	err := errors.Join(oldErr, newErr)
	for name, content := range map[string]string{
		"conftest.py": conftest, "test_steps.py": suite, "old.xml": old, "new.xml": now,
		"report.xml": "<testsuite>" + failures + "</testsuite>",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return err
}

var list = regexp.MustCompile(`(ListView|RecyclerView|GridView)$`)

// target returns what takes a tap on a node: the nearest around it that is clickable or a row. It may be nil.
func target(n *xmlquery.Node) *xmlquery.Node {
	for n != nil && n.SelectAttr("clickable") != "true" && (n.Parent == nil || !list.MatchString(n.Parent.Data)) {
		n = n.Parent
	}
	return n
}

// app returns the file for the replay driver in which each step's tap leads to the next step's screen.
func (r *recording) app(steps []step) (string, error) {
	var screens, name string
	for i, s := range steps {
		source, err := os.ReadFile(filepath.Join(r.dir, s.Screen))
		if err != nil {
			return "", err
		}
		document, err := xmlquery.Parse(strings.NewReader(string(source)))
		if err != nil {
			return "", fmt.Errorf("read %s: %w", s.Screen, err)
		}
		tapped, err := xmlquery.Query(document, s.XPath)
		if tapped == nil {
			return "", errors.Join(err, fmt.Errorf("%s has no %s", s.Screen, s.XPath))
		}
		name, tapped = cmp.Or(name, tapped.SelectAttr("package")), cmp.Or(target(tapped), tapped)
		for _, n := range xmlquery.Find(document, "//*[@bounds]") {
			if target(n) == n && !covers(tapped, n) || n.Parent.Data == "hierarchy" {
				n.SetAttr("tap", stray)
			}
		}
		next := fmt.Sprint(i + 2)
		if i == len(steps)-1 {
			next = end
		}
		tapped.SetAttr("tap", next)
		screens += fmt.Sprintf(`<screen name="%d">%s</screen>`, i+1, xmlquery.FindOne(document, "/*").OutputXML(true))
	}
	return fmt.Sprintf(`<app name=%q>%s<screen name=%q/><screen name=%q/><screen name="home" package="launcher"/></app>`,
		name, screens, stray, end), nil
}

// covers reports whether n lies under the centre of the tapped node. The recording shows that it does not take that
// tap.
func covers(tapped, n *xmlquery.Node) bool {
	var t, b [4]int
	// A node with none covers nothing.
	_, _ = fmt.Sscanf(tapped.SelectAttr("bounds"), "[%d,%d][%d,%d]", &t[0], &t[1], &t[2], &t[3])
	_, _ = fmt.Sscanf(n.SelectAttr("bounds"), "[%d,%d][%d,%d]", &b[0], &b[1], &b[2], &b[3])
	x, y := (t[0]+t[2])/2, (t[1]+t[3])/2
	return b[0] <= x && x < b[2] && b[1] <= y && y < b[3]
}

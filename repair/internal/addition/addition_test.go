package addition

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
)

func suite(f framework.Framework, files map[string]string, tests ...string) Suite {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	s := Suite{Files: fsys, Framework: f}
	for _, file := range tests {
		s.Tests = append(s.Tests, runner.Test{File: file, Browser: "chromium"})
	}
	return s
}

func TestANewFileIsLikeTheSuitesOwn(t *testing.T) {
	const own = "import { test, expect } from '../fixtures';"
	for want, s := range map[string]Suite{
		"e2e/shop/add-mug-2.test.ts ../fixtures false ": suite(framework.Playwright, map[string]string{"e2e/shop/a.test.ts": own, "e2e/shop/add-mug.test.ts": ""},
			"e2e/auth.setup.ts", "e2e/auth.setup.ts", "e2e/auth.setup.ts", "e2e/b.spec.ts", "e2e/shop/a.test.ts", "e2e/shop/a.test.ts"),
		"specs/add-mug.spec.js  true ":             suite(framework.Playwright, map[string]string{"playwright.config.js": "module.exports = { testDir: './specs' }"}),
		"add-mug.spec.ts  false ":                  suite(framework.Playwright, map[string]string{"playwright.config.ts": "export default { testDir: '../out' }"}),
		"add_mug.robot  false http://localhost:81": suite(framework.Robot, map[string]string{"a.resource": "${BASE URL} =  %{URL=http://localhost:81}\r\n"}, "a.robot"),
		"t/add_mug.robot  false http://preview":    suite(framework.RobotBrowser, nil, "t/a.robot"),
	} {
		name, file := s.NewFile("Add a ../mug: it is shown", "http://preview")
		if got := fmt.Sprintln(name, file.Module, file.CommonJS, file.BaseURL); got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyTheTestsOwnEnvironmentIsKnown(t *testing.T) {
	s := suite(framework.Playwright, map[string]string{"tests/a.spec.ts": "process.env.USER_NAME; process.env['PIN']", "server.js": "process.env.DB_PASSWORD"}, "tests/a.spec.ts")
	if got := fmt.Sprint(s.Environment()); got != "[USER_NAME PIN]" {
		t.Error(got)
	}
}

func TestStepsGoAtATestsEnd(t *testing.T) {
	const cases = "*** Test Cases ***\nA\n"
	for _, c := range []struct{ file, source, want string }{
		{"a.ts", "\uFEFFimport { test } from 'x';\r\ntest('é', async ({ page }: F) => {\r\n\tgo()\r\n});", "\uFEFFimport { expect, test } from 'x';\r\ntest('é', async ({ page }: F) => {\r\n\tgo()\r\n\texpect\r\n});"},
		{"a.ts", "\ntest('a', { tag: '@b' }, async function ({ cart }) {\n});", "\ntest('a', { tag: '@b' }, async function ({ page, cart }) {\n  expect\n});"},
		{"a.ts", "\ntest('a', async ({ page }) => { go() });", "not on a line of its own"},
		{"a.ts", "\ntest('a', async ({ page }) => {\nreturn go();\n});", "ends in a return"},
		{"a.ts", "\ntest('a', body);", "not written as"},
		{"a.ts", "\ntest('a', async () => {\n});", "takes no page"},
		{"a.robot", cases + "  Go\n  ...  on", cases + "  Go\n  ...  on\n  expect\n\n*** Keywords ***\nK\n"},
		{"a.robot", cases + "\tGo\n\t[Teardown]\tStop\n\n# B\nB\n\tGo\n*** Keywords ***\nL", cases + "\tGo\n\texpect\n\t[Teardown]\tStop\n\n# B\nB\n\tGo\n*** Keywords ***\nL\n\nK\n"},
		{"a.robot", cases + "  Go\n*** Keywords ***\nK\n", cases + "  Go\n  expect\n*** Keywords ***\nK\n"},
		{"a.robot", cases + "  [Template]  Go\n  1\n", "data for a template"},
	} {
		s, body := suite(framework.Playwright, map[string]string{c.file: c.source}), compose.Body{Lines: []string{"expect"}}
		if c.file == "a.robot" {
			s.Framework, body.Keywords = framework.Robot, []string{"K\n"}
		}
		end, err := s.End(runner.Test{File: c.file, Line: 2})
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: %v", c.source, err)
			}
			continue
		}
		if files, err := patch.Apply(s.Files, end.Edits(body)); err != nil || string(files[c.file]) != c.want {
			t.Errorf("got %q, %v; want %q", files[c.file], err, c.want)
		}
	}
}

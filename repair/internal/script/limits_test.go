package script

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/framework"
)

func TestSourceThatWouldFillTheMemoryIsRefused(t *testing.T) {
	const robotTest = "*** Test Cases ***\nA\n    ${a}=    Set Variable    x\n"
	table := "*** Variables ***\n${A0}    x\n"
	for i := range 60 {
		table += fmt.Sprintf("${A%d}    ${A%d}${A%[2]d}\n", i+1, i)
	}
	for name, c := range map[string]struct {
		kind   framework.Framework
		source string
	}{
		"text.robot":     {framework.Robot, robotTest + strings.Repeat("    ${a}=    Set Variable    ${a}${a}\n", 60)},
		"table.robot":    {framework.Robot, table + robotTest + "    ${b}=    Catenate    ${A60}\n"},
		"keywords.robot": {framework.Robot, robotTest + strings.Repeat("    Run Keyword", 10_000)},
		"cell.robot":     {framework.Robot, robotTest + "    Log    " + strings.Repeat("${", 10*maxVariables)},
		"blocks.robot":   {framework.Robot, robotTest + strings.Repeat("    IF    a\n", maxBlocks+1)},
		"test_list.py":   {framework.SeleniumPython, "def test_a():\n    a = ['x']\n" + strings.Repeat("    a = [a, a]\n", 60) + "    print(a)\n"},
	} {
		project := Open(fstest.MapFS{name: {Data: []byte(c.source)}}, c.kind)
		_, err := project.file(name)
		if err == nil {
			_, err = project.Trace()
		}
		if got := fmt.Sprint(err); !strings.Contains(got, "too intricate") && !strings.Contains(got, "simplify it") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzRobotSource(f *testing.F) {
	f.Add(`*** Settings ***
Library    SeleniumLibrary
Resource    cart.robot
Test Setup    Open    ${ROW}[0]

*** Variables ***
${ADD}    css:[data-id="${NAME.lower()}"]
@{ROW}    id:a    \#b
...    ${EMPTY}
&{FIELDS}    name=id:name

*** Test Cases ***
Adds
    [Tags]    smoke
    FOR    ${i}    IN RANGE    2
        IF    ${i}    Click Button    ${ADD}    ELSE    Click Link    ${FIELDS.name}
    END
    TRY
        Given the cart has "tea"
    EXCEPT    *    type=glob
        ${a}    ${b}=    Run Keyword And Ignore Error    Get Text    @{ROW}
    END
Rows
    [Template]    Open
    a    b

*** Keywords ***
The cart has "${item:\w+}"
    VAR    ${cell}    //td[.='${item}']
    Element Text Should Be    ${cell}    ${{ 1 + 1 }}
Open
    [Arguments]    ${a}    ${b}=x    @{rest}    &{named}
    Wait Until Keyword Succeeds    3x    1s    Input Text    locator=${a}    text=${b}
    RETURN    ${a}
`)
	f.Add("| *** Test Cases *** |\r\n| A | Click | text=a >> nth=0 | # note\r\n| | Get Text | h1 | == | ${a\r\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, kind := range []framework.Framework{framework.Robot, framework.RobotBrowser} {
			// Trace turns a panic into an error.
			trace, err := Open(fstest.MapFS{"cart.robot": {Data: []byte(source)}}, kind).Trace()
			if err != nil {
				if strings.Contains(err.Error(), "please report that") {
					t.Fatal(err)
				}
				continue
			}
			for file := range trace.Files() {
				for _, l := range file.Literals {
					if l.Start < 0 || l.Start > l.End || l.End > len(file.Source) {
						t.Fatalf("a literal spans %d to %d of %d bytes", l.Start, l.End, len(file.Source))
					}
				}
			}
		}
	})
}

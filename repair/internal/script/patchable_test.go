package script

import (
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/framework"
)

func TestAPatchedRunIsReadByThePatchedLines(t *testing.T) {
	const source = "def test_saves(driver):\n    driver.find_element('id', 'save').click()\n"
	project := Open(fstest.MapFS{"test_a.py": {Data: []byte(source)}}, framework.SeleniumPython)
	view, patch := project.Patchable()
	line := func(p *Project) int {
		trace, err := p.Trace()
		if err != nil {
			t.Fatal(err)
		}
		return trace.Events[0].Stack[0].Site().Line
	}
	patch(map[string][]byte{"test_a.py": []byte("# A comment.\n" + source), "notes.md": nil})
	if patched, original := line(view), line(project); patched != 3 || original != 2 {
		t.Errorf("the find is at line %d of the view, and %d of the project", patched, original)
	}
	if patch(nil); line(view) != 2 {
		t.Error("the patch stays")
	}
}

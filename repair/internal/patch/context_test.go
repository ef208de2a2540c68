package patch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestADiffWithoutItsPrivateContextStillApplies(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(7, 7)), t.TempDir()
	var diff string
	want := map[string]string{}
	for n := range 200 {
		var before, after string
		changed := false
		for i := range 14 {
			line := fmt.Sprintf("line %d\n", i)
			switch kind := random.IntN(10); {
			case kind == 0:
				before, after, changed = before+line, after+"new "+line, true
			case kind == 1:
				after, changed = after+"added "+line, true
			case kind == 2:
				before, changed = before+line, true
			case kind < 6 && !changed:
				line = "private " + line
				fallthrough
			default:
				before, after, changed = before+line, after+line, false
			}
		}
		if n%4 == 0 && !strings.Contains(before[strings.LastIndex(before[:len(before)-1], "\n"):]+after[len(after)-16:], "private") {
			before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
		}
		name := fmt.Sprintf("%d.txt", n)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		diff, want[name] = diff+Unified(name, []byte(before), []byte(after)), after
	}
	cut := WithoutContext(diff, func(line string) bool { return strings.Contains(line, "private") })
	if !strings.Contains(diff, "private") || strings.Contains(cut, " private") {
		t.Errorf("the diff holds private context:\n%s", cut)
	}
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(cut)
	if output, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, content := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != content {
			t.Errorf("%s has become\n%s\nwant\n%s", name, got, content)
		}
	}
}

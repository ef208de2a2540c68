package vcs_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/vcs"
)

func TestTheLikelyGreenCommits(t *testing.T) {
	c := newClone(t, map[string]string{"app.js": "1"})
	names := map[string]string{}
	commit := func(name string) {
		c.commit(map[string]string{"app.js": name})
		names[strings.TrimSpace(c.git("rev-parse", "HEAD"))] = name
	}
	want := func(when, expected string) {
		t.Helper()
		all, err := vcs.LikelyGreen(t.Context(), c.dir)
		check(t, err)
		var got []string
		for _, r := range all {
			got = append(got, names[r.Commit])
		}
		if strings.Join(got, " ") != expected {
			t.Errorf("%s: got %q, want %q", when, got, expected)
		}
	}
	want("with one commit", "")
	commit("pushed")
	c.git("update-ref", "refs/remotes/origin/main", "HEAD")
	commit("parent")
	commit("fork")
	want("ahead of origin", "pushed")
	c.git("update-ref", "refs/remotes/origin/main", "HEAD")
	want("on the default branch", "parent")
	c.git("checkout", "-b", "feature")
	commit("first")
	commit("tip")
	c.write(map[string]string{"result.json": "{}"})
	want("on a branch", "fork")
	c.write(map[string]string{"app.js": "edited"})
	want("with an uncommitted change", "tip fork")
	c.git("update-ref", "refs/remotes/origin/develop", "HEAD~1")
	c.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
	want("with another default branch", "tip first")

	if all, err := vcs.LikelyGreen(t.Context(), t.TempDir()); all != nil || err != nil {
		t.Errorf("outside a repository: %v, %v", all, err)
	}
}

func TestARevisionHasEveryFileThatDiffers(t *testing.T) {
	c := newClone(t, map[string]string{"same.js": "", "yarn.lock": "old", "logo.png": "\x00old", "run.sh": "old"})
	check(t, os.Chmod(filepath.Join(c.dir, "run.sh"), 0o755))
	c.commit(nil)
	c.git("rm", "run.sh")
	c.write(map[string]string{"yarn.lock": "new", "logo.png": "\x00new", "new.js": ""})
	r, err := vcs.Revision(t.Context(), c.dir, "HEAD")
	check(t, err)
	var got string
	for _, name := range r.Changed {
		content, mode, err := r.Read(name)
		got += fmt.Sprintf("%s %q %o %v\n", name, content, mode, errors.Is(err, fs.ErrNotExist))
	}
	if want := "logo.png \"\\x00old\" 644 false\nnew.js \"\" 0 true\nrun.sh \"old\" 755 false\nyarn.lock \"old\" 644 false\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

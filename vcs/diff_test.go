package vcs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn-ci/darn/vcs"
)

type clone struct {
	t   *testing.T
	dir string
}

func newClone(t *testing.T, files map[string]string) clone {
	c := clone{t, t.TempDir()}
	c.git("init", "--initial-branch=main")
	c.commit(files)
	return c
}

func (c clone) git(args ...string) string {
	c.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (c clone) write(files map[string]string) {
	c.t.Helper()
	for name, content := range files {
		path := filepath.Join(c.dir, name)
		check(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(c.t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func (c clone) commit(files map[string]string) {
	c.write(files)
	c.git("add", "-A")
	c.git("commit", "-m", "change")
}

func (c clone) diff(ref string) string {
	c.t.Helper()
	r, err := vcs.Revision(c.t.Context(), c.dir, ref)
	check(c.t, err)
	return r.Diff
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDiffRunsFromTheMergeBaseToTheWorkingTree(t *testing.T) {
	c := newClone(t, map[string]string{
		".gitignore": "dist/\n", "app/a.html": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "app/gone.js": "gone\n", "app/old name.js": "moved\n", "web/e2e/x.ts": "x\n",
	})
	c.git("checkout", "-b", "feature")
	c.git("mv", "app/old name.js", "app/new name.js")
	c.commit(map[string]string{"app/a.html": "1\n2\n3\n4\nfive\n6\n7\n8\n9\n"})
	c.git("checkout", "main")
	c.commit(map[string]string{"later-on-main.js": "not ours\n"})
	c.git("checkout", "feature")
	c.git("rm", "app/gone.js")
	c.write(map[string]string{"app/untracked.js": "new", "dist/built.js": "ignored\n", "web/node_modules/a/index.js": "never\n", "web/.venv/a.py": "never\n"})

	r, err := vcs.Revision(t.Context(), filepath.Join(c.dir, "web", "e2e"), "main")
	check(t, err)
	diff, prefix := r.Diff, r.Folder
	want := `diff --git a/app/a.html b/app/a.html
--- a/app/a.html
+++ b/app/a.html
@@ -2,7 +2,7 @@
 2
 3
 4
-5
+five
 6
 7
 8
diff --git a/app/gone.js b/app/gone.js
deleted file mode 100644
--- a/app/gone.js
+++ /dev/null
@@ -1 +0,0 @@
-gone
diff --git a/app/old name.js b/app/new name.js
similarity index 100%
rename from app/old name.js
rename to app/new name.js
diff --git a/app/untracked.js b/app/untracked.js
new file mode 100644
--- /dev/null
+++ b/app/untracked.js
@@ -0,0 +1 @@
+new
\ No newline at end of file
`
	if d := cmp.Diff(want, diff); d != "" || prefix != "web/e2e" {
		t.Errorf("prefix %q, diff (-want +got):\n%s", prefix, d)
	}
}

func TestGitCanApplyTheDiff(t *testing.T) {
	var before, after strings.Builder
	for i := range 300 {
		fmt.Fprintf(&before, "line %d\n", i)
		switch {
		case i%23 == 0, i%29 == 0:
			fmt.Fprintf(&after, "changed %d\nadded\n", i)
		case i%37 != 0:
			fmt.Fprintf(&after, "line %d\n", i)
		}
	}
	c := newClone(t, map[string]string{"a.txt": before.String()})
	c.write(map[string]string{"a.txt": after.String()})
	headers := func(diff string) (found []string) {
		for line := range strings.Lines(diff) {
			if strings.HasPrefix(line, "@@") {
				found = append(found, line[:strings.LastIndex(line, "@@")])
			}
		}
		return found
	}
	diff := c.diff("HEAD")
	if d := cmp.Diff(headers(c.git("diff")), headers(diff)); d != "" {
		t.Errorf("hunks (-git +ours):\n%s", d)
	}
	c.write(map[string]string{"undo.patch": diff})
	c.git("apply", "--reverse", "undo.patch")
	if left := c.git("diff"); left != "" {
		t.Errorf("the diff does not undo the change:\n%s", left)
	}
}

func TestDiffLeavesOutWhatSaysNothingOfTheInterface(t *testing.T) {
	c := newClone(t, map[string]string{"crlf.js": "a\nb\n", "bom.js": "a\n", "utf16.js": "a\n", "grown.js": "a\n"})
	c.write(map[string]string{
		"crlf.js": "a\r\nb\r\n", "bom.js": "\ufeffa\n", "utf16.js": "\xff\xfea\x00\n\x00", "grown.js": strings.Repeat("a\n", 1<<20),
		"package-lock.json": "{}\n", "web/yarn.lock": "a\n", "a.min.js": "a\n", "bundle.js": strings.Repeat("a;", 5000), "logo.png": "\x89PNG\x00",
	})
	check(t, os.Symlink("crlf.js", filepath.Join(c.dir, "link.js")))
	if diff := c.diff("main"); diff != "" {
		t.Errorf("got a diff:\n%.500s", diff)
	}
}

func TestDiffIsCappedAtWholeFiles(t *testing.T) {
	c := newClone(t, map[string]string{"z.js": "old\n"})
	for i := range 6 {
		c.write(map[string]string{fmt.Sprint(i, ".txt"): strings.Repeat(fmt.Sprintf("%99d\n", i), 9000), "z.js": "new\n"})
	}
	if diff := c.diff("main"); len(diff) > 4<<20 || strings.Count(diff, "diff --git") != 5 || !strings.HasSuffix(diff, "-old\n+new\n") {
		t.Errorf("got %d bytes in %d files", len(diff), strings.Count(diff, "diff --git"))
	}
}

func TestDiffInShallowClonesAndWorktrees(t *testing.T) {
	origin := newClone(t, map[string]string{"a.js": "0\n"})
	origin.commit(map[string]string{"a.js": "1\n"})
	origin.commit(map[string]string{"a.js": "2\n"})
	origin.git("checkout", "-b", "feature")
	origin.commit(map[string]string{"feature.js": "f\n"})
	origin.git("checkout", "main")
	origin.commit(map[string]string{"main.js": "m\n"})

	for depth, fromRefItself := range map[string]bool{"1": true, "2": false} {
		c := clone{t, t.TempDir()}
		c.git("clone", "--depth="+depth, "--no-single-branch", "--branch=feature", "file://"+origin.dir, ".")
		if diff := c.diff("origin/main"); !strings.Contains(diff, "+f\n") || strings.Contains(diff, "main.js") != fromRefItself {
			t.Errorf("depth %s:\n%s", depth, diff)
		}
	}
	linked := clone{t, filepath.Join(t.TempDir(), "linked")}
	origin.git("worktree", "add", linked.dir, "feature")
	if diff := linked.diff("main"); strings.Count(diff, "diff --git") != 1 || !strings.Contains(diff, "+f\n") {
		t.Errorf("in a linked worktree:\n%s", diff)
	}
}

func TestDiffInSparseAndPartialClones(t *testing.T) {
	origin := newClone(t, map[string]string{"app/a.js": "old\n", "e2e/a.ts": "x\n"})
	origin.commit(map[string]string{"app/a.js": "new\n"})
	origin.git("config", "uploadpack.allowFilter", "true")
	partial := clone{t, t.TempDir()}
	partial.git("clone", "--filter=blob:none", "file://"+origin.dir, ".")
	if _, err := vcs.Revision(t.Context(), partial.dir, "HEAD~1"); !strings.Contains(fmt.Sprint(err), "run `git diff") {
		t.Errorf("in a partial clone: %v", err)
	}
	partial.git("diff", "HEAD~1")
	origin.git("sparse-checkout", "set", "e2e")
	for _, c := range []clone{origin, partial} {
		if diff := c.diff("HEAD~1"); !strings.HasSuffix(diff, "@@\n-old\n+new\n") {
			t.Errorf("got:\n%s", diff)
		}
	}
}

func TestDiffErrorsNameTheRemedy(t *testing.T) {
	for _, tc := range []struct{ dir, ref, want string }{
		{t.TempDir(), "main", "is not in a git repository: run darn in a clone"},
		{newClone(t, map[string]string{"a": "a"}).dir, "mian", `"mian" is not in this clone: check its spelling`},
	} {
		if _, err := vcs.Revision(t.Context(), tc.dir, tc.ref); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got %v, want %q", err, tc.want)
		}
	}
}

func TestChangesHoldTheFilesOfOneFolderBeforeAndAfter(t *testing.T) {
	c := newClone(t, map[string]string{"e2e/a.ts": "old\n", "e2e/crlf.ts": "same\n", "e2e/gone.ts": "old\n", "e2e/a.png": "\x00", "app.ts": "old\n"})
	c.git("rm", "-q", "e2e/gone.ts")
	c.write(map[string]string{"e2e/a.ts": "new\n", "e2e/crlf.ts": "same\r\n", "e2e/new.ts": "", "e2e/a.png": "\x00\x01", "app.ts": "new\n"})
	got, err := vcs.Changes(t.Context(), filepath.Join(c.dir, "e2e"), "HEAD")
	check(t, err)
	want := []vcs.Change{
		{Path: "a.png", Opaque: true}, {Path: "a.ts", Before: []byte("old\n"), After: []byte("new\n")},
		{Path: "gone.ts", Before: []byte("old\n")}, {Path: "new.ts", After: []byte{}, Created: true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCopySeesItsSurroundingsAndLeavesTheOriginalAlone(t *testing.T) {
	repo := t.TempDir()
	err := errors.Join(os.CopyFS(repo, fstest.MapFS{
		"package.json": {}, "node_modules/hoisted.js": {Data: []byte("hoisted")}, "shared/ids.ts": {Data: []byte("ids")},
		"apps/e2e/a.spec.ts": {Data: []byte("old")}, "apps/e2e/node_modules/own.js": {Data: []byte("own")},
	}), os.Symlink(filepath.Join(repo, "apps/e2e/a.spec.ts"), filepath.Join(repo, "apps/e2e/alias.ts")), os.Symlink("nowhere", filepath.Join(repo, "apps/e2e/dangling")))
	if err != nil {
		t.Fatal(err)
	}
	w, err := Copy(t.Context(), filepath.Join(repo, "apps/e2e"))
	if err != nil {
		t.Fatal(err)
	}
	holds := func(dir, name, want string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q (%v)", name, got, want, err)
		}
	}
	holds(w.Dir, "../../node_modules/hoisted.js", "hoisted")
	holds(w.Dir, "../../shared/ids.ts", "ids")
	holds(w.Dir, "node_modules/own.js", "own")

	if err := w.Overlay(map[string][]byte{"a.spec.ts": []byte("new")}); err != nil {
		t.Fatal(err)
	}
	holds(w.Dir, "alias.ts", "new")
	holds(repo, "apps/e2e/a.spec.ts", "old")
	if err := w.Overlay(map[string][]byte{"node_modules/own.js": nil}); err == nil {
		t.Error("an overlay wrote through a link")
	}
	if err := w.Overlay(nil); err != nil {
		t.Fatal(err)
	}
	holds(w.Dir, "a.spec.ts", "old")

	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(w.Scratch); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the workspace is left: %v", err)
	}
	holds(repo, "apps/e2e/node_modules/own.js", "own")
}

func TestPlugAndPlayFindsWhatWasNotCopiedWhereItIs(t *testing.T) {
	repo, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	locations := []string{"./", "./e2e/", "./e2e/pages/", "./data/", "./.yarn/cache/a.zip/", "../cache/b.zip/"}
	table := `"packageLocation": "` + strings.Join(locations, `", "packageLocation": "`) + `"`
	if err := os.CopyFS(repo, fstest.MapFS{"package.json": {}, ".pnp.cjs": {Data: []byte(table)}, "e2e/pages/a.js": {}}); err != nil {
		t.Fatal(err)
	}
	w, err := Copy(t.Context(), filepath.Join(repo, "e2e"))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	top := filepath.Dir(w.Dir)
	copied, _ := os.ReadFile(filepath.Join(top, ".pnp.cjs"))
	entries := packageLocation.FindAllStringSubmatch(string(copied), -1)
	for i, from := range []string{top, top, top, repo, repo, repo} {
		if got, want := filepath.Join(top, entries[i][1]), filepath.Join(from, locations[i]); got != want {
			t.Errorf("%s leads to %s, want %s", locations[i], got, want)
		}
	}
	if original, _ := os.ReadFile(filepath.Join(repo, ".pnp.cjs")); string(original) != table {
		t.Errorf("the original has become %s", original)
	}
}

func TestAPackageOfTheProjectsOwnIsFoundInTheCopy(t *testing.T) {
	repo := t.TempDir()
	err := errors.Join(
		os.CopyFS(repo, fstest.MapFS{"packages/pages/index.js": {}, "node_modules/@shop/other/index.js": {Data: []byte("other")}}),
		os.Symlink("../../packages/pages", filepath.Join(repo, "node_modules/@shop/pages")))
	if err != nil {
		t.Fatal(err)
	}
	w, err := Copy(t.Context(), repo)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := w.Overlay(map[string][]byte{"packages/pages/index.js": []byte("pages")}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"pages", "other"} {
		if got, err := os.ReadFile(filepath.Join(w.Dir, "node_modules/@shop", name, "index.js")); string(got) != name {
			t.Errorf("@shop/%s holds %q (%v)", name, got, err)
		}
	}
}

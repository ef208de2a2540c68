package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree writes files into a new folder. A content that starts with "-> " makes a link, where $ROOT is that folder.
func tree(t testing.TB, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(strings.ReplaceAll(target, "$ROOT", root), path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return root
}

// crowd fills a folder with more files than count as small.
func crowd(files map[string]string, folder string) {
	for i := range small.files + 1 {
		files[fmt.Sprintf("%s/deep/%d", folder, i)] = ""
	}
}

func copyOf(t *testing.T, dir string, env ...string) *Workspace {
	t.Helper()
	w, err := Copy(t.Context(), dir, Needs{Env: append(env, "PATH="+os.Getenv("PATH"))})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func shell(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, env
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func holds(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want || err != nil {
		t.Errorf("%s holds %q, want %q (%v)", name, got, want, err)
	}
}

const commit = "git add -A && git -c user.name=darn -c user.email=darn@example.com commit -qm"

func TestNothingWrittenInTheCopyReachesTheOriginal(t *testing.T) {
	root := tree(t, map[string]string{
		"outside/file.txt": "file", "outside/folder/inner.txt": "inner", "outside/folder/on.txt": "-> ../far.txt",
		"outside/far.txt": "far",

		"repo/.gitignore": ".auth\nnode_modules\n.next\nout\n", "repo/package.json": `{"dependencies": {"hoisted": "1"}}`,
		"repo/.auth/user.json": "cookie", "repo/shared/data.json": "shared", "repo/.next/BUILD_ID": "build",
		"repo/node_modules/hoisted/index.js": "hoisted", "repo/node_modules/.cache/state": "cache",

		"repo/e2e/a.spec.ts": "import 'own'", "repo/e2e/node_modules/own/index.js": "own", "repo/e2e/out/last.txt": "last",
		"repo/e2e/relative.json": "-> ../shared/data.json", "repo/e2e/absolute.txt": "-> $ROOT/outside/file.txt",
		"repo/e2e/folder": "-> ../../outside/folder", "repo/e2e/home": "-> $ROOT/repo",
		"repo/e2e/dangling.txt": "-> $ROOT/outside/unmade.txt", "repo/e2e/null": "-> /dev/null",
	})
	repo := filepath.Join(root, "repo")
	shell(t, repo, nil, "git init -q && "+commit+" first")
	before := testenv.Contents(t, root)

	w := copyOf(t, repo+"/e2e", "PWD="+repo, "STATE="+repo+"/.auth/user.json", "LOG="+repo+"/new.log", "GIT_DIR="+repo+"/.git")
	for name, content := range map[string]string{
		"../.auth/user.json": "cookie", "relative.json": "shared", "absolute.txt": "file", "folder/inner.txt": "inner",
		"folder/on.txt": "far", "home/shared/data.json": "shared", "../.next/BUILD_ID": "build", "out/last.txt": "last",
		"../node_modules/hoisted/index.js": "hoisted", "../node_modules/.cache/state": "cache",
		"node_modules/own/index.js": "own",
	} {
		holds(t, w.Dir, name, content)
	}
	if got := shell(t, w.Dir, w.Env, `git log --format=%s; git rev-parse --show-toplevel`); got != "first\n"+w.Prefix+repo {
		t.Errorf("git says %q", got)
	}
	shell(t, w.Dir, w.Env, `
		for f in ../.auth/user.json relative.json absolute.txt folder/inner.txt folder/on.txt folder/new home/new \
			dangling.txt null ../.next/BUILD_ID ../node_modules/hoisted/index.js ../node_modules/.cache/state \
			node_modules/own/index.js node_modules/new "$STATE" "$LOG"; do echo changed >>"$f"; done
		`+commit+` second; git tag made; git gc -q; rm -r ../shared`)
	testenv.Unchanged(t, root, before)
}

func TestAWorktreeGetsARepositoryOfItsOwn(t *testing.T) {
	root := tree(t, map[string]string{"main/e2e/a.spec.ts": "a"})
	shell(t, root+"/main", nil, "git init -q && "+commit+" first && git worktree add -q -b side ../side")
	before := testenv.Contents(t, root)
	w := copyOf(t, root+"/side/e2e")
	if got := shell(t, w.Dir, w.Env, "git status -sb; echo b >a.spec.ts; "+commit+" second"); got != "## side" {
		t.Errorf("git says %q", got)
	}
	testenv.Unchanged(t, root, before)
}

func TestAnOverlayIsUndoneAndCloseLeavesNothing(t *testing.T) {
	root := tree(t, map[string]string{
		"package.json": "{}", "shared/ids.ts": "ids", "e2e/a.spec.ts": "old", "e2e/alias.ts": "-> $ROOT/e2e/a.spec.ts",
		"e2e/shared": "-> ../shared",
	})
	w := copyOf(t, root+"/e2e")
	must(t, w.Overlay(map[string][]byte{"a.spec.ts": []byte("new")}))
	holds(t, w.Dir, "alias.ts", "new")
	holds(t, root, "e2e/a.spec.ts", "old")
	if err := w.Overlay(map[string][]byte{"shared/ids.ts": nil}); err == nil {
		t.Error("an overlay left the suite's folder")
	}
	must(t, w.Overlay(map[string][]byte{"a.spec.ts": nil, "new/b.ts": []byte("new")}))
	holds(t, w.Dir, "new/b.ts", "new")
	if exists(w.Dir, "a.spec.ts") {
		t.Error("a file is not removed")
	}
	must(t, w.Overlay(nil))
	holds(t, w.Dir, "a.spec.ts", "old")
	if exists(w.Dir, "new/b.ts") {
		t.Error("a new file stays")
	}

	must(t, w.Close())
	if _, err := os.Stat(w.Scratch); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the workspace is left: %v", err)
	}
	holds(t, root, "shared/ids.ts", "ids")
}

func TestWhatGitIgnoresIsCopiedIfItIsSmallOrUsed(t *testing.T) {
	files := map[string]string{
		".git/HEAD": "", ".gitignore": "dist/\n/samples\n/logs\n.next\n/tool\n", "logs/latest.txt": "",
		"e2e/a.spec.ts": "open('../samples/deep/1')", "e2e/package.json": `{"devDependencies": {"@shop/kit": "*"}}`,
		"node_modules/@shop/kit": "-> ../../packages/ui", "packages/ui/package.json": "{}", "packages/tiny/dist/a.js": "",
	}
	for _, folder := range []string{"samples", "logs", "tool", "tracked", "packages/ui/dist", "apps/web/dist", "e2e/dist", "e2e/.next"} {
		crowd(files, folder)
	}
	root := tree(t, files)
	w := copyOf(t, root+"/e2e", "TOOL="+root+"/tool/deep", "LATER="+root+"/apps/web/dist/deep")
	for name, want := range map[string]bool{
		"samples/deep/1": true, "tracked/deep/1": true, "packages/ui/dist/deep/1": true, "e2e/dist/deep/1": true,
		"packages/tiny/dist/a.js": true, "tool/deep/1": true, "logs/latest.txt": true,
		"logs/deep": false, "e2e/.next/deep": false,
	} {
		if exists(w.Prefix, root, name) != want {
			t.Errorf("%s is in the copy: want %v", name, want)
		}
	}
	if w := copyOf(t, root+"/e2e"); exists(w.Prefix, root, "apps/web/dist/deep") {
		t.Error("the build of an app that the suite does not use is copied")
	}
}

func TestNodeFindsEveryPackageAndOnlyThoseInUseAreCopied(t *testing.T) {
	const store = "node_modules/.pnpm/"
	files := map[string]string{
		"package.json": `{"devDependencies": {"declared": "1"}}`,
		"e2e/a.mjs": `import a from 'named'; import b from '@shop/pages'; import c from 'stored';
			console.log(a, b, c, (await import('decl' + 'ared')).default)`,
		"node_modules/declared/index.js":     "module.exports = 'declared'",
		"node_modules/named/package.json":    `{"dependencies": {"inner": "1"}, "peerDependencies": {"absent": "1"}}`,
		"node_modules/named/index.js":        "module.exports = require('inner') + ' ' + require('undeclared')",
		"node_modules/inner/index.js":        "module.exports = 'inner'",
		"node_modules/undeclared/index.js":   "module.exports = 'undeclared'",
		"node_modules/@shop/pages":           "-> ../../e2e/lib",
		"node_modules/.bin/named":            "-> ../named/index.js",
		"e2e/lib/index.js":                   "module.exports = 'old'",
		"e2e/node_modules/stored":            "-> ../../" + store + "stored@1/node_modules/stored",
		store + "stored@1/node_modules/part": "-> ../../part@2/node_modules/part",

		store + "stored@1/node_modules/stored/package.json": `{"dependencies": {"part": "2"}}`,
		store + "stored@1/node_modules/stored/index.js":     "module.exports = require('part') + require('lifted')",
		store + "part@2/node_modules/part/index.js":         "module.exports = 'part'",
		store + "lifted@1/node_modules/lifted/index.js":     "module.exports = '!'",
		store + "node_modules/lifted":                       "-> ../lifted@1/node_modules/lifted",
		store + "unused@1/node_modules/unused/index.js":     "",
		"node_modules/unused/index.js":                      "",
	}
	root := tree(t, files)
	w := copyOf(t, root+"/e2e")
	must(t, w.Overlay(map[string][]byte{"lib/index.js": []byte("module.exports = 'patched'")}))
	if got := shell(t, w.Dir, w.Env, "node a.mjs"); got != "inner undeclared patched part! declared" {
		t.Errorf("Node finds %q", got)
	}
	for name, want := range map[string]bool{
		"inner/index.js": true, ".bin/named": true, ".pnpm/part@2": true, "unused": false, ".pnpm/unused@1": false,
	} {
		if exists(w.Prefix, root, "node_modules", name) != want {
			t.Errorf("%s is in the copy: want %v", name, want)
		}
	}
}

func TestPlugAndPlayFindsItsPackagesInTheCopy(t *testing.T) {
	locations := []string{
		"./", "./e2e/", "./.yarn/cache/a.zip/node_modules/a/", "../cache/b.zip/node_modules/b/",
		"./.yarn/__virtual__/c-virtual-12/2/cache/c.zip/node_modules/c/", "./.yarn/unplugged/d/node_modules/d/",
	}
	files := map[string]string{
		"repo/.git/HEAD": "", "repo/.gitignore": ".yarn/*\n.pnp.*\n", "repo/e2e/a.js": "", "cache/other.zip": "",
		"repo/.pnp.cjs": `"packageLocation": "` + strings.Join(locations, `", "packageLocation": "`) + `"`,
	}
	needed := []string{"repo/.yarn/cache/a.zip", "cache/b.zip", "cache/c.zip", "repo/.yarn/unplugged/d/node_modules/d/d.js"}
	for _, name := range needed {
		files[name] = name
	}
	crowd(files, "repo/.yarn/unplugged")
	root := tree(t, files)
	w := copyOf(t, root+"/repo/e2e")
	for _, name := range needed {
		holds(t, w.Prefix+root, name, name)
	}
	if exists(w.Prefix, root, "cache/other.zip") {
		t.Error("a package of another project is copied")
	}
}

func TestAVirtualEnvironmentWorksOnTheCopy(t *testing.T) {
	root := tree(t, map[string]string{".git/HEAD": "", ".gitignore": ".venv\n", "e2e/a.py": "", "src/shop.py": ""})
	shell(t, root, nil, `python3 -m venv --without-pip .venv
		echo "$PWD/src" >"$(echo .venv/lib/*/site-packages)/shop.pth"
		printf '#!%s\nimport shop, sys\nprint(shop.__file__, sys.prefix)\n' "$PWD/.venv/bin/python" >.venv/bin/where
		chmod +x .venv/bin/where`)
	before := testenv.Contents(t, root)
	w, err := Copy(t.Context(), root+"/e2e", Needs{Env: []string{"PATH=" + root + "/.venv/bin:" + os.Getenv("PATH")}})
	must(t, err)
	defer w.Close()
	if got, want := shell(t, w.Dir, w.Env, "where"), w.Prefix+root+"/src/shop.py "+w.Prefix+root+"/.venv"; got != want {
		t.Errorf("Python runs %s, want %s", got, want)
	}
	testenv.Unchanged(t, root, before)
}

func TestAnEnvironmentOutsideTheRepositoryImportsFromTheCopy(t *testing.T) {
	root := tree(t, map[string]string{"shop/.git/HEAD": "", "shop/e2e/a.py": "", "shop/src/shop.py": "", "shop-lib/lib.py": ""})
	for _, venv := range []string{root + "/venv", root + "/shop/e2e/.venv"} {
		shell(t, root, nil, "python3 -m venv --without-pip "+venv+`
			printf '%s\n' "$PWD/shop/src" "$PWD/shop-lib" >"$(echo `+venv+`/lib/*/site-packages)/shop.pth"`)
		w, err := Copy(t.Context(), root+"/shop/e2e", Needs{Env: []string{"VIRTUAL_ENV=" + venv, "PATH=" + venv + "/bin:" + os.Getenv("PATH")}})
		must(t, err)
		got := shell(t, w.Dir, w.Env, `python -B -c 'import shop, lib; print(shop.__file__, lib.__file__)'`)
		if want := w.Prefix + root + "/shop/src/shop.py " + root + "/shop-lib/lib.py"; got != want {
			t.Errorf("Python imports %s, want %s", got, want)
		}
		must(t, w.Close())
	}
}

func TestWhatTheSuiteReachesOutsideItsFolderHasItsNeedsCopiedToo(t *testing.T) {
	files := map[string]string{
		"shop/.gitignore": "dist\nlib\nnode_modules\n/tools\n", "shop/e2e/package.json": "{}",
		"shop/package.json":   `{"devDependencies": {"seeder": "1"}}`,
		"shop/e2e/tests/a.js": "require('../../web/serve'); open('../../samples/a.csv')",
		"shop/web/serve.js":   "serve('dist'); require('plugin')",
		"shop/e2e/loop":       "-> round", "shop/e2e/round": "-> loop", "shop/e2e/into": "-> loop/x",
		"samples/a.csv":                     "",
		"shop/node_modules/seeder/index.js": "", "shop/web/node_modules/plugin/index.js": "", "shop/web/package.json": "{}",
	}
	for _, folder := range []string{"shop/web/dist", "shop/lib", "shop/tools"} {
		crowd(files, folder)
	}
	root := tree(t, files)
	shell(t, root+"/shop", nil, "git init -q && git add -f lib/deep/7")
	w, err := Copy(t.Context(), root+"/shop/e2e", Needs{Command: "../tools/deep/1 test"})
	must(t, err)
	defer w.Close()
	for name, want := range map[string]bool{
		"shop/web/dist/deep/1": true, "shop/web/node_modules/plugin/index.js": true, "shop/node_modules/seeder": true,
		"samples/a.csv": true, "shop/tools/deep/1": true, "shop/lib/deep/7": true, "shop/lib/deep/8": false,
	} {
		if exists(w.Prefix, root, name) != want {
			t.Errorf("%s is in the copy: want %v", name, want)
		}
	}
}

func TestAStrayManifestDoesNotMakeAProjectOfTheHomeFolder(t *testing.T) {
	home := tree(t, map[string]string{"package.json": "{}", ".ssh/key": "", "shop/.git/HEAD": "", "shop/e2e/a.js": ""})
	t.Setenv("HOME", home)
	if w := copyOf(t, home+"/shop/e2e"); exists(w.Prefix, home, ".ssh") || !exists(w.Dir, "a.js") {
		t.Error("the copy is not of the repository alone")
	}
}

func TestARepositoryPastTheLimitIsRefusedBeforeAnythingIsCopied(t *testing.T) {
	root, temporary := tree(t, map[string]string{"a.js": "", "film.mp4": ""}), t.TempDir()
	must(t, os.Truncate(root+"/film.mp4", limit.bytes+1))
	t.Setenv("TMPDIR", temporary)
	if _, err := Copy(t.Context(), root, Needs{}); err == nil || !strings.Contains(err.Error(), "have git ignore") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
	must(t, os.WriteFile(root+"/.gitignore", []byte("*.mp4"), 0o644))
	if w := copyOf(t, root); !slices.Equal(w.TooLarge, []string{root + "/film.mp4"}) {
		t.Errorf("the copy lacks %q", w.TooLarge)
	}
}

// BenchmarkCopy compares the copy of a monorepo with a copy of all that it holds: 2,000 files that git tracks, and
// 10,000 each of build output and of other packages' dependencies.
func BenchmarkCopy(b *testing.B) {
	files := map[string]string{".git/HEAD": "", ".gitignore": "dist\nnode_modules\n", "e2e/a.spec.ts": ""}
	text := strings.Repeat("x", 8<<10)
	for i := range 10_000 {
		files[fmt.Sprintf("apps/%d/src/%d.ts", i%10, i%2000)] = text
		files[fmt.Sprintf("apps/%d/dist/chunks/%d.js", i%10, i)] = text
		files[fmt.Sprintf("node_modules/p%d/%d.js", i%500, i)] = text
	}
	root := tree(b, files)
	b.Run("workspace", func(b *testing.B) {
		for b.Loop() {
			w, err := Copy(b.Context(), root+"/e2e", Needs{})
			must(b, err)
			must(b, w.Close())
		}
	})
	b.Run("everything", func(b *testing.B) {
		for to := b.TempDir(); b.Loop(); {
			must(b, errors.Join(os.CopyFS(to, os.DirFS(root)), os.RemoveAll(to)))
		}
	})
}

func TestAPathIntoTheRepositoryIsRelocated(t *testing.T) {
	w := &Workspace{Prefix: "/tmp/p", Repository: "/tmp/p/home/me/app"}
	got := w.Relocate("cd /home/me/app && DB=/home/me/app/db run /home/me/apple /tmp/p/home/me/app")
	if want := "cd /tmp/p/home/me/app && DB=/tmp/p/home/me/app/db run /home/me/apple /tmp/p/home/me/app"; got != want {
		t.Errorf("got %s", got)
	}
}

package install

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestInstallFollowsTheLockFile(t *testing.T) {
	const asks = `{"devDependencies":{"@playwright/test":"1"}}`
	for name, tc := range map[string]struct {
		files   map[string]string
		dir, by string
	}{
		"own lock":         {map[string]string{"package.json": "{}", "yarn.lock": "", "web/e2e/package.json": asks, "web/e2e/package-lock.json": ""}, "web/e2e", "npm ci"},
		"no own package":   {map[string]string{"web/package.json": asks, "web/yarn.lock": ""}, "web", "yarn install --frozen-lockfile"},
		"only a type":      {map[string]string{"package.json": asks, "package-lock.json": "", "web/e2e/package.json": `{"type":"module"}`}, ".", "npm ci"},
		"pnpm workspace":   {map[string]string{"package.json": "{}", "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "", "web/e2e/package.json": asks}, ".", "pnpm install --frozen-lockfile"},
		"Yarn workspace":   {map[string]string{"package.json": `{"workspaces":[]}`, "yarn.lock": "", ".yarnrc.yml": "", "web/package.json": asks}, ".", "yarn install --immutable"},
		"Yarn 4, no rc":    {map[string]string{"package.json": asks, "yarn.lock": "# generated\r\n\r\n__metadata:\r\n"}, ".", "yarn install --immutable"},
		"not in workspace": {map[string]string{"package.json": "{}", "package-lock.json": "", "web/e2e/package.json": asks}, "web/e2e", "npm install"},
	} {
		root := writeFiles(t, tc.files)
		got, err := Node(root, filepath.Join(root, "web", "e2e"))
		if err != nil || got.Dir != filepath.Join(root, tc.dir) || !strings.HasPrefix(strings.TrimPrefix(strings.Join(got.Argv, " "), "corepack "), tc.by) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	outer := writeFiles(t, map[string]string{"package.json": "{}", "repo/a": ""})
	if got, err := Node(filepath.Join(outer, "repo"), filepath.Join(outer, "repo")); err == nil {
		t.Errorf("a package outside the repository is installed: %v", got)
	}
}

func TestOnlyAChangedListOfDependenciesIsInstalledAgain(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"npm/package-lock.json": "", "npm/package.json": "", "npm/node_modules/a": "", "npm/src/a.js": "",
		"pnpm/pnpm-lock.yaml": "", "pnpm/node_modules/a": "", "yarn/yarn.lock": "", "yarn/node_modules/a": "",
		"loose/package.json": "", "loose/node_modules/a": "", "docs/package-lock.json": "",
		"uv/uv.lock": "", "uv/requirements.txt": "", "pip/requirements.txt": "", "pip/requirements-dev.txt": "",
		"own/requirements.txt": "", "own/venv/pyvenv.cfg": "", "own/venv/bin/pip": "",
	})
	for changed, want := range map[string]string{
		"npm/src/a.js npm/package.json docs/package-lock.json gone/yarn.lock": `^$`,
		"npm/package-lock.json npm/package.json":                              `^npm: npm ci [^;]*;$`,
		"pnpm/pnpm-lock.yaml yarn/yarn.lock":                                  `^pnpm: .*pnpm install.*;yarn: .*yarn install.*;$`,
		"loose/package.json":                                                  `^loose: npm install .*--no-package-lock`,
		"uv/requirements.txt uv/uv.lock":                                      `^uv: env UV_PROJECT_ENVIRONMENT=.venv uv sync --frozen --inexact;$`,
		"pip/requirements-dev.txt pip/requirements.txt":                       `^pip: python3 -m venv[^;]*;pip: pip/.venv/bin/python -m pip install[^;]*;$`,
		"own/requirements.txt":                                                `^own: own/venv/bin/python -m pip install[^;]*;$`,
	} {
		var got string
		steps, _ := Again(root, strings.Fields(changed))
		for _, step := range steps {
			got += strings.ReplaceAll(step.Dir+": "+strings.Join(step.Argv, " ")+";", root+"/", "")
		}
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: got %s, want %s", changed, got, want)
		}
	}
}

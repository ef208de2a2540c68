package isolate

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
)

const maxManifest = 4 << 20

type install struct {
	dir  string
	argv []string
}

// installCommand returns how to install a suite's dependencies. It looks from the suite's folder up to
// the repository's root for a lock file, which names the package manager. A package that asks for
// Playwright itself and has no lock file is installed by the workspace around it, or else alone.
func installCommand(root, suite string) (install, error) {
	var nearest, asking string
	for dir := suite; len(dir) >= len(root); dir = filepath.Dir(dir) {
		manifest, err := readRegular(filepath.Join(dir, "package.json"), maxManifest)
		if err != nil {
			continue
		}
		workspace := bytes.Contains(manifest, []byte(`"workspaces"`)) || exists(dir, "pnpm-workspace.yaml")
		if argv := lockedInstall(dir); argv != nil && (asking == "" || workspace) {
			return install{dir, argv}, nil
		}
		if nearest == "" {
			nearest = dir
		}
		if asking == "" && bytes.Contains(manifest, []byte(`"@playwright/test"`)) {
			nearest, asking = dir, dir
		}
	}
	if nearest == "" {
		return install{}, &Failure{Stage: Install, Command: "npm install", Cause: "was not run, as there is no package.json in or above the suite's folder"}
	}
	return install{nearest, []string{"npm", "install", "--include=dev", "--no-package-lock", "--no-audit", "--no-fund"}}, nil
}

// lockedInstall returns the command that installs exactly what the lock file in dir says, or nil.
func lockedInstall(dir string) []string {
	switch {
	case exists(dir, "pnpm-lock.yaml"):
		return manager("pnpm", "install", "--frozen-lockfile")
	case exists(dir, "yarn.lock") && exists(dir, ".yarnrc.yml"):
		return manager("yarn", "install", "--immutable")
	case exists(dir, "yarn.lock"):
		return manager("yarn", "install", "--frozen-lockfile")
	case exists(dir, "package-lock.json"), exists(dir, "npm-shrinkwrap.json"):
		return []string{"npm", "ci", "--include=dev", "--no-audit", "--no-fund"}
	}
	return nil
}

// manager runs a package manager that is not installed through Corepack, which fetches it.
func manager(argv ...string) []string {
	if _, err := exec.LookPath(argv[0]); err != nil {
		return append([]string{"corepack"}, argv...)
	}
	return argv
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

package isolate

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair"
)

const (
	maxManifest = 4 << 20
	maxLockFile = 32 << 20
)

var frameworkPackage = regexp.MustCompile(`"(@playwright/test|@wdio/cli|selenium-webdriver)"`)

type install struct {
	dir  string
	argv []string
}

// install runs the suite's own command for that, or else those that its files call for.
func (j *Job) install(ctx context.Context, launch launcher, env, hidden []string) (err error) {
	steps := []install{{j.Suite, []string{"sh", "-c", j.Settings.Install}}}
	if j.Settings.Install == "" {
		if steps, err = installs(j.Checkout, j.Suite); err != nil {
			return err
		}
	}
	env = slices.Concat(env, variables(j.Secrets.Install))
	for _, step := range steps {
		p := process{stage: Install, argv: step.argv, dir: step.dir, env: env, timeout: installTimeout, hidden: hidden}
		if err := p.run(ctx, launch); err != nil {
			return err
		}
	}
	return nil
}

// installs returns the commands that install a suite's dependencies, in order.
func installs(root, suite string) ([]install, error) {
	switch repair.Installer(os.DirFS(suite)) {
	case "maven":
		return nil, nil // it fetches them as it runs the tests
	case "pip":
		return pipInstalls(root, suite)
	}
	one, err := installCommand(root, suite)
	return []install{one}, err
}

// pipInstalls makes the virtual environment that darn heal looks for, from the nearest lists of requirements.
func pipInstalls(root, suite string) ([]install, error) {
	for dir := suite; len(dir) >= len(root); dir = filepath.Dir(dir) {
		var wanted []string
		lists, _ := fs.Glob(os.DirFS(dir), "requirements*.txt") // the pattern is sound
		for _, list := range lists {
			wanted = append(wanted, "--requirement", list)
		}
		if wanted == nil && exists(dir, "pyproject.toml") {
			wanted = []string{".[test,tests,dev,e2e]"}
		}
		if wanted != nil {
			pip := []string{filepath.Join(suite, ".venv/bin/python"), "-m", "pip", "install", "--disable-pip-version-check"}
			return []install{{suite, []string{"python3", "-m", "venv", "--clear", ".venv"}}, {dir, append(pip, wanted...)}}, nil
		}
	}
	return nil, &Failure{
		Stage: Install, Command: "pip install",
		Cause: "was not run, as there is no requirements.txt or pyproject.toml in or above the suite's folder",
	}
}

// installCommand returns how to install a suite's npm packages. It looks from the suite's folder up to
// the repository's root for a lock file, which names the package manager. A package that asks for
// the test framework itself and has no lock file is installed by the workspace around it, or else alone.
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
		if asking == "" && frameworkPackage.Match(manifest) {
			nearest, asking = dir, dir
		}
	}
	if nearest == "" {
		return install{}, &Failure{
			Stage: Install, Command: "npm install",
			Cause: "was not run, as there is no package.json in or above the suite's folder",
		}
	}
	return install{
		nearest, []string{"npm", "install", "--include=dev", "--no-package-lock", "--no-audit", "--no-fund"},
	}, nil
}

// lockedInstall returns the command that installs exactly what the lock file in dir says, or nil.
func lockedInstall(dir string) []string {
	switch {
	case exists(dir, "pnpm-lock.yaml"):
		return manager("pnpm", "install", "--frozen-lockfile")
	case isModernYarn(dir) && !exists(dir, ".yarn/releases") && onPath("corepack"):
		// The yarn on PATH is most often version 1, which hands over only to a release that the repository holds.
		return []string{"corepack", "yarn", "install", "--immutable"}
	case isModernYarn(dir):
		return manager("yarn", "install", "--immutable")
	case exists(dir, "yarn.lock"):
		return manager("yarn", "install", "--frozen-lockfile")
	case exists(dir, "package-lock.json"), exists(dir, "npm-shrinkwrap.json"):
		return []string{"npm", "ci", "--include=dev", "--no-audit", "--no-fund"}
	}
	return nil
}

// isModernYarn reports whether dir has the lock file of Yarn 2 or later.
func isModernYarn(dir string) bool {
	lock, err := readRegular(filepath.Join(dir, "yarn.lock"), maxLockFile)
	return err == nil && (bytes.Contains(lock, []byte("\n__metadata:")) || exists(dir, ".yarnrc.yml"))
}

// manager runs a package manager that is not installed through Corepack, which fetches it.
func manager(argv ...string) []string {
	if !onPath(argv[0]) {
		return append([]string{"corepack"}, argv...)
	}
	return argv
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

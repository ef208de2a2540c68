// Package install tells which commands install a project's dependencies. It runs none.
package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/internal/bounded"
)

const (
	maxManifest = 4 << 20
	maxLockFile = 32 << 20
)

var frameworkPackage = regexp.MustCompile(`"(@playwright/test|cypress|@wdio/cli|selenium-webdriver)"`)

// Step is a command, and the folder in which it runs.
type Step struct {
	Dir  string
	Argv []string
}

// Python returns the steps that make the virtual environment suite/.venv, from the nearest lists of requirements up to
// the repository's root.
func Python(root, suite string) ([]Step, error) {
	for dir := suite; len(dir) >= len(root); dir = filepath.Dir(dir) {
		wanted := requirements(dir)
		if wanted == nil && exists(dir, "pyproject.toml") {
			wanted = []string{".[test,tests,dev,e2e]"}
		}
		if wanted != nil {
			return []Step{{suite, []string{"python3", "-m", "venv", "--clear", ".venv"}}, pip(dir, suite, ".venv", wanted)}, nil
		}
	}
	return nil, errors.New("there is no requirements.txt or pyproject.toml in or above the suite's folder")
}

func requirements(dir string) (arguments []string) {
	lists, _ := fs.Glob(os.DirFS(dir), "requirements*.txt") // the pattern is sound
	for _, list := range lists {
		arguments = append(arguments, "--requirement", list)
	}
	return arguments
}

func pip(dir, parent, venv string, wanted []string) Step {
	python := filepath.Join(parent, venv, "bin/python")
	return Step{dir, append([]string{python, "-m", "pip", "install", "--disable-pip-version-check"}, wanted...)}
}

// Node returns how to install a suite's npm packages. It looks from the suite's folder up to
// the repository's root for a lock file, which names the package manager. A package that asks for
// the test framework itself and has no lock file is installed by the workspace around it, or else alone.
func Node(root, suite string) (Step, error) {
	var nearest, asking string
	for dir := suite; len(dir) >= len(root); dir = filepath.Dir(dir) {
		manifest, err := bounded.ReadRegular(filepath.Join(dir, "package.json"), maxManifest)
		if err != nil {
			continue
		}
		workspace := bytes.Contains(manifest, []byte(`"workspaces"`)) || exists(dir, "pnpm-workspace.yaml")
		if argv := locked(dir); argv != nil && (asking == "" || workspace) {
			return Step{dir, argv}, nil
		}
		if nearest == "" {
			nearest = dir
		}
		if asking == "" && frameworkPackage.Match(manifest) {
			nearest, asking = dir, dir
		}
	}
	if nearest == "" {
		return Step{}, errors.New("there is no package.json in or above the suite's folder")
	}
	return Step{nearest, unlocked}, nil
}

// Around returns the steps for the npm projects with a lock file that hold a suite, as its app's often does, unless
// they are among those planned.
func Around(root, suite string, planned []Step) (steps []Step) {
	for dir := suite; len(dir) >= len(root); dir = filepath.Dir(dir) {
		step := Step{dir, locked(dir)}
		if step.Argv != nil && !slices.ContainsFunc(planned,
			func(s Step) bool { return s.Dir == dir && slices.Equal(s.Argv, step.Argv) }) {
			steps = append(steps, step)
		}
	}
	return steps
}

var unlocked = []string{"npm", "install", "--include=dev", "--no-package-lock", "--no-audit", "--no-fund"}

// locked returns the command that installs exactly what the lock file in dir says, or nil.
func locked(dir string) []string {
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

// Script returns the command that runs a script of the package in dir, with the package manager of the repository.
func Script(root, dir, name string) Step {
	for at := dir; len(at) >= len(root); at = filepath.Dir(at) {
		if argv := locked(at); argv != nil {
			program := slices.IndexFunc(argv, func(word string) bool { return word != "corepack" })
			return Step{dir, append(argv[:program+1], "run", name)}
		}
	}
	return Step{dir, []string{"npm", "run", name}}
}

// Again returns the steps that bring what is installed under root in line with some files there that have changed, and
// the virtual environments that those steps fill. They change nothing outside root, and leave alone the npm projects
// that were never installed.
func Again(root string, changed []string) (steps []Step, environments []string) {
	done := map[string]bool{}
	once := func(kind, dir string) bool {
		first := !done[kind+dir]
		done[kind+dir] = true
		return first
	}
	for _, name := range changed {
		dir, base := filepath.Join(root, path.Dir(name)), path.Base(name)
		listed, _ := path.Match("requirements*.txt", base) // the pattern is sound
		installed := exists(dir, "node_modules") || exists(dir, ".pnp.cjs")
		venv := ".venv"
		if exists(dir, "venv/pyvenv.cfg") {
			venv = "venv"
		}
		switch {
		case !exists(dir, base):
		case slices.Contains(nodeLockFiles, base) && installed && once("node", dir):
			steps = append(steps, Step{dir, locked(dir)})
		case base == "package.json" && installed && !lockedAbove(root, dir) && once("node", dir):
			steps = append(steps, Step{dir, unlocked})
		case base == "uv.lock" && once("python", dir):
			environments = append(environments, filepath.Join(dir, venv))
			steps = append(steps, Step{
				dir, []string{"env", "UV_PROJECT_ENVIRONMENT=" + venv, "uv", "sync", "--frozen", "--inexact"},
			})
		case listed && !exists(dir, "uv.lock") && once("python", dir):
			environments = append(environments, filepath.Join(dir, venv))
			if !exists(dir, venv+"/bin/pip") {
				steps = append(steps, Step{dir, []string{"python3", "-m", "venv", "--clear", venv}})
			}
			steps = append(steps, pip(dir, dir, venv, requirements(dir)))
		}
	}
	return steps, environments
}

var nodeLockFiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"}

func lockedAbove(root, dir string) bool {
	return len(dir) >= len(root) && (locked(dir) != nil || lockedAbove(root, filepath.Dir(dir)))
}

// isModernYarn reports whether dir has the lock file of Yarn 2 or later.
func isModernYarn(dir string) bool {
	lock, err := bounded.ReadRegular(filepath.Join(dir, "yarn.lock"), maxLockFile)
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

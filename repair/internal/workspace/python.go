package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// venvMarker is at the top of each of Python's virtual environments.
const venvMarker = "pyvenv.cfg"

// addEnvironment adds a virtual environment. Its scripts and its editable installs hold absolute paths, which would
// lead back to the user's files.
func (p *plan) addEnvironment(dir string) {
	programs := filepath.Join(dir, "bin")
	entries, _ := os.ReadDir(programs) // it starts nothing
	for _, e := range entries {
		// The interpreter finds its own library from where it really is.
		path := filepath.Join(programs, e.Name())
		if target, err := os.Readlink(path); err == nil && strings.HasPrefix(e.Name(), "python") {
			p.verbatim[path] = target
		}
	}
	p.addWhole(dir, func(path string, f *file) {
		name, parent := f.Name(), filepath.Dir(path)
		editable := strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link") ||
			strings.Contains(name, "editable") && strings.HasSuffix(name, ".py")
		if parent == programs || editable && filepath.Base(parent) == "site-packages" {
			f.relocated = dir
		}
	})
}

// editableRoots returns the project's folders from which an activated environment outside it imports, as Poetry's does.
func (p *plan) editableRoots(env []string) (roots []string) {
	for _, variable := range env {
		venv, activated := strings.CutPrefix(variable, "VIRTUAL_ENV=")
		if !activated || within(venv, p.top) {
			continue
		}
		// The patterns are sound, and what cannot be read imports nothing.
		lists, _ := fs.Glob(os.DirFS(venv), "lib/*/site-packages/*.pth")
		finders, _ := fs.Glob(os.DirFS(venv), "lib/*/site-packages/*editable*.py")
		for _, name := range append(lists, finders...) {
			text, _ := os.ReadFile(filepath.Join(venv, name))
			for _, m := range pathsInto(p.top, p.top).FindAllSubmatch(text, -1) {
				path := strings.TrimRight(string(m[2]), "\"'\r")
				if strings.HasSuffix(name, ".py") {
					path = filepath.Dir(path) // a finder names the package itself
				}
				roots = append(roots, path)
			}
		}
	}
	return slices.Compact(roots)
}

package workspace

import (
	"os"
	"path/filepath"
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

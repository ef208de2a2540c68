package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Yarn's Plug'n'Play has no node_modules to link to. It finds each package by a path from the top of
// the project, and knows which package is asking by the real path of its file. So the copy gets a table of its
// own, in which every package that was not copied is where it really is.

const (
	pnpScript = ".pnp.cjs"
	pnpTable  = ".pnp.data.json" // if the script does not hold the table
	pnpLoader = ".pnp.loader.mjs"
)

var packageLocation = regexp.MustCompile(`"packageLocation": "((?:[^"\\]|\\.)*)"`)

// relocatePackages rewrites the table that serves the project in dir, if it has one.
func (w *Workspace) relocatePackages(dir, top string) error {
	from, to := dir, w.Dir
	for !exists(filepath.Join(from, pnpScript)) {
		if from == top {
			return nil
		}
		from, to = filepath.Dir(from), filepath.Dir(to)
	}
	for _, name := range []string{pnpScript, pnpTable, pnpLoader} {
		text, err := os.ReadFile(filepath.Join(from, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
		if name == pnpScript { // there the JSON is inside a string
			escape = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, `'`, `\'`).Replace
		}
		relocated := packageLocation.ReplaceAllStringFunc(string(text), func(entry string) string {
			location := filepath.Join(escape(from), packageLocation.FindStringSubmatch(entry)[1])
			if isCopied(escape(dir), location) {
				return entry
			}
			way, _ := filepath.Rel(escape(to), location) // both are absolute
			return fmt.Sprintf(`"packageLocation": "%s/"`, way)
		})
		// It may be a link to the original.
		if err := os.Remove(filepath.Join(to, name)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, name), []byte(relocated), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// isCopied reports whether the copy of dir has a real folder in place of another: one of its own, or a parent.
func isCopied(dir, folder string) bool {
	way, _ := filepath.Rel(dir, folder) // both are absolute
	steps := strings.Split(way, string(filepath.Separator))
	if steps[0] == ".." {
		return steps[len(steps)-1] == ".."
	}
	return !slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(linked, step) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

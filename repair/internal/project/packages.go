package project

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/internal/ignore"
)

// outputFolders are those that a package's build writes, if git ignores them.
var outputFolders = []string{"dist", "build", "out", ".output", "public/build"}

// npmPackage is a folder of the repository with a package.json.
type npmPackage struct {
	Name                          string
	Scripts                       map[string]any
	Dependencies, DevDependencies map[string]any

	dir     string
	outputs []string
	// edited is when its latest source was written.
	edited time.Time
}

func readPackage(dir string) *npmPackage {
	k := &npmPackage{dir: dir}
	data, _ := bounded.ReadRegular(filepath.Join(dir, "package.json"), 4<<20) // most folders have none
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), k) != nil {
		return nil
	}
	return k
}

func (k *npmPackage) builds() bool { return k != nil && k.Scripts["build"] != nil }

// packageWithBuild returns the nearest folder, from dir up to root, whose package has the script build, or "".
func packageWithBuild(root, dir string) string {
	for ; len(dir) >= len(root); dir = filepath.Dir(dir) {
		if readPackage(dir).builds() {
			return dir
		}
	}
	return ""
}

// packagesIn returns those of a repository, each after the ones that it depends on. A package counts as edited when one
// that it holds or depends on is. edited gives the time of a source, or of a folder that has lost one.
func packagesIn(root string, edited func(path string, info os.FileInfo) time.Time) (ordered []*npmPackage) {
	var all []*npmPackage
	var walk func(dir string, rules *ignore.Rules) time.Time
	walk = func(dir string, rules *ignore.Rules) (latest time.Time) {
		rules = rules.Enter(dir)
		entries, _ := os.ReadDir(dir) // no build could read it either
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			info, err := e.Info()
			if err != nil || e.Name() == ".git" || e.Name() == "node_modules" || rules.Ignore(path, e.IsDir()) {
				continue
			}
			if latest = later(latest, edited(path, info)); e.IsDir() {
				latest = later(latest, walk(path, rules))
			}
		}
		if k := readPackage(dir); k != nil {
			for _, name := range outputFolders {
				output := filepath.Join(dir, name)
				if info, err := os.Lstat(output); err == nil && info.IsDir() && rules.Ignore(output, true) {
					k.outputs = append(k.outputs, output)
				}
			}
			k.edited, all = latest, append(all, k)
		}
		return latest
	}
	walk(root, new(ignore.Rules))

	seen := map[*npmPackage]bool{}
	var visit func(k *npmPackage)
	visit = func(k *npmPackage) {
		if seen[k] {
			return
		}
		seen[k] = true
		needs := slices.AppendSeq(slices.Collect(maps.Keys(k.Dependencies)), maps.Keys(k.DevDependencies))
		for _, other := range all {
			if slices.Contains(needs, other.Name) {
				visit(other)
				k.edited = later(k.edited, other.edited)
			}
		}
		ordered = append(ordered, k)
	}
	for _, k := range all {
		visit(k)
	}
	return ordered
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

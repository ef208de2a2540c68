package workspace

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A node_modules is often larger than all else, and in a monorepo the suite uses little of it. So the copy has the
// packages that the suite names or declares, with those that they declare. Node may still ask for one that nobody
// declares, or the suite for a program. Those are found in a node_modules above the copy, which links to the original.

const (
	modulesFolder = "node_modules"
	manifestFile  = "package.json"
)

// packages is what a plan knows of installed packages.
type packages struct {
	projects map[string]bool     // the folders of the user's own that the suite uses
	listed   map[string][]string // the packages in each node_modules
	// installed holds a path for each name of a package, from the node_modules that was seen first.
	installed map[string]string
}

func newPackages() packages {
	return packages{projects: map[string]bool{}, listed: map[string][]string{}, installed: map[string]string{}}
}

// own reports whether a path is directly in a project that the suite depends on, as its build output is.
func (k packages) own(path string) bool { return k.projects[filepath.Dir(path)] }

// useProject adds the packages for a folder of the user's own code.
func (p *plan) useProject(dir string) {
	if _, known := p.packages.projects[dir]; known {
		return
	}
	p.packages.projects[dir] = !within(p.suite, dir)
	for _, modules := range p.searchPath(dir) {
		for _, name := range p.packages.listed[modules] {
			if !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !p.names[part] }) {
				p.addPackage(modules, name)
			}
		}
	}
	p.addDeclared(dir, true)
}

// addDeclared adds the packages that the manifest in a folder asks for, as far as they are installed.
func (p *plan) addDeclared(dir string, development bool) {
	var m struct{ Dependencies, OptionalDependencies, PeerDependencies, DevDependencies map[string]any }
	if info, err := os.Stat(filepath.Join(dir, manifestFile)); err == nil && info.Mode().IsRegular() {
		data, _ := os.ReadFile(filepath.Join(dir, manifestFile)) // then it asks for nothing
		_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &m)
	}
	lists := []map[string]any{m.Dependencies, m.OptionalDependencies, m.PeerDependencies}
	if development {
		lists = append(lists, m.DevDependencies)
	}
	path := p.searchPath(dir)
	for _, list := range lists {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			at := slices.IndexFunc(path, func(modules string) bool {
				_, found := slices.BinarySearch(p.packages.listed[modules], name)
				return found
			})
			if at >= 0 {
				p.addPackage(path[at], name)
			}
		}
	}
}

// searchPath returns the node_modules in which Node looks from a folder, and adds each without its packages.
func (p *plan) searchPath(from string) (path []string) {
	for _, dir := range lineage(from) {
		if !exists(dir, modulesFolder) {
			continue
		}
		modules := p.follow(filepath.Join(dir, modulesFolder))
		if _, known := p.packages.listed[modules]; !known {
			p.addModules(modules)
		}
		path = append(path, modules)
	}
	return path
}

func (p *plan) addModules(modules string) {
	entries, _ := os.ReadDir(modules) // Node finds nothing there either
	p.folders[modules] = true
	var listed []string
	for _, e := range entries {
		name, path := e.Name(), filepath.Join(modules, e.Name())
		info, err := e.Info()
		switch {
		case err != nil: // it has just gone
		case name == ".bin":
			p.addPrograms(p.follow(path))
			listed = append(listed, name)
		case info.Mode().IsRegular():
			p.addFile(path, file{FileInfo: info})
		case strings.HasPrefix(name, "@"):
			scoped, _ := os.ReadDir(path) // as above
			for _, s := range scoped {
				listed = append(listed, name+"/"+s.Name())
			}
		case strings.HasPrefix(name, ".") && !exists(path, modulesFolder): // a cache or generated code, and no store
			p.optional = append(p.optional, optional{path, info})
			fallthrough
		default:
			listed = append(listed, name)
		}
	}
	slices.Sort(listed)
	p.packages.listed[modules] = slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return name[0] == '.' })
	for _, name := range listed {
		if _, known := p.packages.installed[name]; !known {
			p.packages.installed[name] = filepath.Join(modules, name)
		}
	}
}

// addPrograms adds the links and scripts that start packages, and not the packages.
func (p *plan) addPrograms(dir string) {
	entries, _ := os.ReadDir(dir) // it starts nothing
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
			p.addFile(path, file{info, p.top})
		} else if target, err := filepath.EvalSymlinks(path); err == nil && e.Type() == fs.ModeSymlink {
			p.addParent(path)
			p.links[path] = target
		}
	}
}

func (p *plan) addPackage(modules, name string) {
	dir := modules
	for part := range strings.SplitSeq(name, "/") {
		dir = p.follow(filepath.Join(dir, part))
	}
	switch {
	case !strings.Contains(dir, "/"+modulesFolder+"/") && !within(dir, modules):
		if p.useProject(dir); !within(dir, p.top) && !within(p.top, dir) {
			p.addFolder(dir, nil)
		} else if info, err := os.Stat(dir); err == nil {
			p.optional = append(p.optional, optional{dir, info}) // it may be in a folder that git ignores
			p.names[info.Name()] = true
		}
	case !p.folders[dir]:
		var manifests []string
		p.addWhole(dir, func(path string, f *file) {
			if f.Name() == manifestFile {
				manifests = append(manifests, filepath.Dir(path))
			}
		})
		for _, folder := range manifests {
			p.addDeclared(folder, false)
		}
	}
}

// follow returns a real path, having added the link to it if path is one.
func (p *plan) follow(path string) string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return p.addLink(path)
	}
	return path
}

// linkUndeclared makes the node_modules above the copy.
func (p *plan) linkUndeclared(prefix string) error {
	for name, path := range p.packages.installed {
		link, target := filepath.Join(filepath.Dir(prefix), modulesFolder, name), resolved(path)
		if p.folders[target] && name != ".bin" {
			target = prefix + target
		}
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(target, link); err != nil {
			return err
		}
	}
	return nil
}

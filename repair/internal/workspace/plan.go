package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/darn-ci/darn/internal/ignore"
)

// plan lists what goes into the copy, by the real paths of the originals. It is complete before anything is written,
// so a repository that is too large is refused at little cost.
type plan struct {
	uses
	// repository is the nearest of the suite's folder and its parents that git keeps, or else the suite's folder.
	// top is the highest that a test could depend on.
	repository, top string
	forApp          bool
	tracked         func() []string // the repository's files, sorted

	folders map[string]bool // true once its content is listed
	files   map[string]file
	links   map[string]string // to the target of each, in the copy
	// verbatim holds the links that keep their text, and written the files that have no original.
	verbatim map[string]string
	written  map[string][]byte
	size     size

	optional []optional
	unnamed  size // of the optional entries that are copied only for being small
	leftOut  map[string]bool
	tooLarge []string

	packages packages
	// cancelled tells whether to stop, and err why the plan has.
	cancelled func() error
	err       error
}

type file struct {
	fs.FileInfo
	// relocated is set for a script or a list with absolute paths, and names a folder whose path is to be replaced.
	relocated string
}

func newPlan(ctx context.Context, suite string, needs Needs) (*plan, error) {
	p := &plan{
		folders: map[string]bool{suite: false}, files: map[string]file{}, links: map[string]string{},
		verbatim: map[string]string{}, written: map[string][]byte{}, leftOut: map[string]bool{}, packages: newPackages(),
		cancelled: ctx.Err, forApp: needs.App,
	}
	if _, err := os.ReadDir(suite); err != nil {
		return nil, err
	}
	p.repository, p.top = surroundings(suite)
	p.tracked = sync.OnceValue(func() []string { return trackedIn(p.repository) })
	p.uses = usesOf(ctx, suite, append(p.pathsIn(needs.Env), needs.Command))
	if p.forNode = p.forNode || p.forApp; p.forNode {
		// The manifests further up are for the tools of a whole monorepo, which a suite that keeps to itself does not use.
		for _, dir := range lineage(suite) {
			if p.useProject(dir); exists(dir, manifestFile) && !p.leaves || dir == p.top {
				break
			}
		}
	}
	for _, path := range p.reached {
		if info, err := os.Stat(path); err == nil {
			p.optional = append(p.optional, optional{path, info})
		}
		for _, dir := range lineage(path) {
			if p.forNode && exists(dir, manifestFile) && !within(suite, dir) {
				p.useProject(dir)
			}
		}
	}
	p.searchPath(suite)
	p.addFolder(p.top, new(ignore.Rules))
	p.addPlugAndPlay()
	// Which of these the suite needs is known only now. Deciding one may bring up more.
	for i := 0; i < len(p.optional); i++ {
		p.decide(p.optional[i])
	}
	return p, p.err
}

// surroundings finds the plan's repository and top. A stray marker in the home folder, or in a shared one, does not
// make a project of that.
func surroundings(suite string) (repository, top string) {
	home, _ := os.UserHomeDir() // then no folder is it
	shared := []string{"/", resolved(filepath.Join("/", home)), resolved(os.TempDir())}
	repository, top = "", suite
	for _, dir := range lineage(suite) {
		git := exists(dir, ".git")
		project := exists(dir, "package.json") || exists(dir, "pyproject.toml")
		if slices.Contains(shared, dir) && (!git || !project) {
			continue
		}
		if git && repository == "" {
			repository = dir
		}
		if git || project || exists(dir, modulesFolder) {
			top = dir
		}
	}
	if repository == "" {
		repository = suite
	}
	return repository, top
}

// addFolder adds a folder with its content. What the rules ignore is optional; with no rules, nothing is.
func (p *plan) addFolder(dir string, rules *ignore.Rules) {
	if p.err == nil {
		p.err = p.cancelled()
	}
	if p.folders[dir] || p.err != nil {
		return
	}
	p.folders[dir] = true
	entries, _ := os.ReadDir(dir) // the tests could not list it either
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if holds(venvMarker) && !within(p.suite, dir) {
		p.addEnvironment(dir)
		return
	}
	named := p.names[filepath.Base(dir)] && !within(p.suite, dir)
	if p.forNode && holds(manifestFile) && (within(dir, p.suite) || named || p.forApp && within(dir, p.repository)) {
		p.useProject(dir)
	}
	if rules != nil && within(dir, p.repository) {
		rules = rules.Enter(dir)
	}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		info, err := e.Info()
		switch {
		case err != nil: // it has just gone
		case within(p.suite, path):
			p.addFolder(path, rules)
		case e.Name() == ".git":
			p.addGit(path)
		case e.Name() == modulesFolder, e.Name() == "__pycache__":
			// The first is added by need. Compiled Python would name the original files in its errors.
		case rules != nil && p.isOptional(path, info, rules):
			p.optional = append(p.optional, optional{path, info})
		default:
			p.add(path, info, rules)
		}
	}
}

// add adds a file, a folder, or a link with what it leads to.
func (p *plan) add(path string, info fs.FileInfo, rules *ignore.Rules) {
	switch {
	case info.IsDir():
		p.addFolder(path, rules)
	case info.Mode().IsRegular():
		p.addFile(path, file{FileInfo: info})
	case info.Mode()&fs.ModeSymlink != 0:
		target := p.addLink(path)
		// The repository's folders are added in their turn, by its rules.
		if info, err := os.Stat(target); err == nil && !within(p.top, target) {
			if info.IsDir() && within(target, p.top) {
				p.optional = append(p.optional, optional{path: target, info: info})
				p.names[filepath.Base(target)] = p.names[filepath.Base(target)] || within(path, p.suite)
			} else {
				p.add(target, info, nil)
			}
		}
	}
}

func (p *plan) addFile(path string, f file) {
	if _, known := p.files[path]; known {
		return
	}
	p.files[path] = f
	p.addParent(path)
	if p.size.add(f); p.err == nil && !p.size.fits(limit) {
		p.err = fmt.Errorf("its repository and packages come to more than %d files or %d GiB; "+
			"have git ignore build output and data, or use a sparse checkout", limit.files, limit.bytes>>30)
	}
}

// addLink adds a link alone, and returns the real path of what it leads to, which need not exist.
func (p *plan) addLink(path string) string {
	p.addParent(path)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target, _ = os.Readlink(path) // then it leads to its own folder
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		// A test may write through it, and so make the file.
		target = resolved(filepath.Clean(target))
		if info, err := os.Stat(filepath.Dir(target)); err == nil && info.IsDir() {
			p.addParent(target)
		}
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		p.verbatim[path] = target // a device or a socket
	} else {
		p.links[path] = target
	}
	return target
}

func (p *plan) addParent(path string) {
	if dir := filepath.Dir(path); !p.folders[dir] {
		p.folders[dir] = false
	}
}

// addWhole adds a file or folder that is not the user's own work, with all that it holds. visit is given each file.
func (p *plan) addWhole(root string, visit func(path string, f *file)) {
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if p.err == nil {
			p.err = p.cancelled()
		}
		if err != nil || p.err != nil {
			return p.err // what cannot be read is passed over
		}
		info, err := d.Info()
		_, kept := p.verbatim[path]
		switch {
		case err != nil, kept:
		case d.IsDir():
			p.folders[path] = true
		case info.Mode().IsRegular():
			f := file{FileInfo: info}
			visit(path, &f)
			p.addFile(path, f)
		default:
			p.add(path, info, nil)
		}
		return nil
	})
}

package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/internal/ignore"
)

// size is how much some files hold.
type size struct{ files, bytes int64 }

func (s *size) add(info fs.FileInfo) { s.files, s.bytes = s.files+1, s.bytes+info.Size() }

func (s size) fits(most size) bool { return s.files <= most.files && s.bytes <= most.bytes }

var (
	// limit is for the whole copy.
	limit = size{1_000_000, 16 << 30}
	// An optional entry is copied if it is small, or if it is large at most and the suite seems to use it.
	small, large = size{500, 32 << 20}, size{50_000, 1 << 30}
	// allSmall is for the entries that are copied only for being small.
	allSmall = size{20_000, 512 << 20}
)

// buildCaches are what tools make again, and can be larger than all else.
var buildCaches = []string{".next", ".nuxt", ".turbo", ".gradle"}

// optional is a file, folder or link that is likely to be build output or data, and that the copy may do without.
type optional struct {
	path string
	info fs.FileInfo
}

func (p *plan) isOptional(path string, info fs.FileInfo, rules *ignore.Rules) bool {
	switch {
	case !within(path, p.repository):
		return true
	case info.Mode().IsRegular() && info.Size() <= small.bytes:
		return false
	case info.Mode()&fs.ModeSymlink != 0 && !within(path, p.suite):
		return true
	case filepath.Dir(path) == p.suite && exists(path, venvMarker):
		return false
	}
	return rules.Ignore(path, info.IsDir()) || slices.Contains(buildCaches, info.Name())
}

// wanted reports whether the suite seems to use what is at a path.
func (p *plan) wanted(path string) bool {
	if slices.Contains(buildCaches, filepath.Base(path)) || filepath.Base(filepath.Dir(path)) == ".yarn" {
		return false
	}
	return p.names[filepath.Base(path)] || within(path, p.suite) || p.packages.own(path) ||
		p.forApp && within(path, p.repository)
}

// decide adds an optional entry or leaves it out. Of a folder that is left out the copy has what git tracks there, and
// the few files at its top if they are small, and tests can write into it.
func (p *plan) decide(o optional) {
	if p.folders[o.path] || p.err != nil || p.leftOut[o.path] && !p.wanted(o.path) {
		return
	}
	wanted, most := p.wanted(o.path), small
	if wanted {
		most = large
	}
	target := resolved(o.path)
	var found size
	if target == o.path || !within(target, p.top) {
		found = measure(target, most)
	}
	together := size{p.unnamed.files + found.files, p.unnamed.bytes + found.bytes}
	if found.fits(most) && (wanted || together.fits(allSmall)) {
		if !wanted {
			p.unnamed = together
		}
		delete(p.leftOut, target)
		p.add(o.path, o.info, nil)
		return
	}
	p.leftOut[target] = true
	if wanted && !slices.Contains(p.tooLarge, o.path) {
		p.tooLarge = append(p.tooLarge, o.path)
	}
	if !o.info.IsDir() {
		return
	}
	p.folders[o.path] = false
	p.addTracked(o.path)
	if entries, _ := os.ReadDir(o.path); int64(len(entries)) <= small.files {
		for _, e := range entries {
			if info, err := e.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= maxNamed {
				p.addFile(filepath.Join(o.path, e.Name()), file{FileInfo: info})
			}
		}
	}
}

// measure returns the size of a file or folder without its packages, or any size past most.
func measure(root string, most size) (found size) {
	_ = filepath.WalkDir(root, func(_ string, d fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be read is not copied
		case !found.fits(most):
			return fs.SkipAll
		case d.IsDir() && (d.Name() == modulesFolder || d.Name() == ".git"):
			return fs.SkipDir
		default:
			if info, err := d.Info(); err == nil {
				found.add(info)
			}
		}
		return nil
	})
	return found
}

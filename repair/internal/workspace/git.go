package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// addGit gives the copy a repository of its own in place of a .git, for the configs that ask git for a commit or for
// the top folder. It borrows the original's objects, which git only reads, and has none of its hooks.
func (p *plan) addGit(dotGit string) {
	own := pointedTo(dotGit, dotGit, "gitdir: ") // a file in a worktree or a submodule
	shared := pointedTo(filepath.Join(own, "commondir"), own, "")
	take := func(from, name string) {
		_ = filepath.WalkDir(filepath.Join(from, name), func(path string, d os.DirEntry, err error) error {
			if err == nil && d.Type().IsRegular() {
				p.written[dotGit+strings.TrimPrefix(path, from)], _ = os.ReadFile(path) // git says what it lacks
			}
			return nil
		})
	}
	for _, name := range []string{"refs", "reftable", "packed-refs", "shallow", "config", "info/exclude"} {
		take(shared, name)
	}
	take(own, "HEAD")
	take(own, "index")
	p.written[filepath.Join(dotGit, "objects/info/alternates")] = []byte(filepath.Join(shared, "objects") + "\n")
	p.folders[filepath.Join(dotGit, "refs")] = true

	// A config that cannot be read whole keeps what comes before its fault.
	name, config, text := filepath.Join(dotGit, "config"), gitconfig.New(), new(bytes.Buffer)
	_ = gitconfig.NewDecoder(bytes.NewReader(p.written[name])).Decode(config)
	config.Section("core").RemoveOption("worktree").RemoveOption("bare").RemoveOption("hooksPath")
	_ = gitconfig.NewEncoder(text).Encode(config) // a buffer takes all
	p.written[name] = text.Bytes()
}

// pointedTo returns the folder that a file names after a label, or otherwise if there is no such file.
func pointedTo(file, otherwise, label string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxNamed {
		return resolved(otherwise)
	}
	text, _ := os.ReadFile(file) // then it names its own folder, which is no repository
	path := strings.TrimSpace(strings.TrimPrefix(string(text), label))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolved(path)
}

// trackedIn returns the paths of a repository's files, sorted. It has none if its index cannot be read.
func trackedIn(repository string) (paths []string) {
	dotGit := filepath.Join(repository, ".git")
	data, _ := os.ReadFile(filepath.Join(pointedTo(dotGit, dotGit, "gitdir: "), "index"))
	var files index.Index
	_ = index.NewDecoder(bytes.NewReader(data)).Decode(&files) // an extension that is not known comes after the files
	for _, entry := range files.Entries {
		paths = append(paths, filepath.Join(repository, entry.Name))
	}
	slices.Sort(paths)
	return paths
}

// addTracked adds the files in a folder that git tracks, although it is told to ignore them.
func (p *plan) addTracked(dir string) {
	tracked := p.tracked()
	first, _ := slices.BinarySearch(tracked, dir+"/")
	for _, path := range tracked[first:] {
		if !within(path, dir) {
			break
		}
		if info, err := os.Lstat(path); err == nil && !info.IsDir() && resolved(filepath.Dir(path)) == filepath.Dir(path) {
			p.add(path, info, nil)
		}
	}
}

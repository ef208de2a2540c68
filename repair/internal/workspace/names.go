package workspace

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

const (
	// maxNamed is the size of the largest file that is searched for names, and maxSearched that of all of them.
	maxNamed    = 256 << 10
	maxSearched = 64 << 20
)

var (
	scripts  = strings.Fields(".js .cjs .mjs .jsx .ts .cts .mts .tsx")
	searched = slices.Concat(scripts,
		strings.Fields(".json .py .robot .resource .java .xml .sh .yml .yaml .toml .ini .cfg .properties .feature .env"))
	upward = regexp.MustCompile(`(?:^|[^.\w/]|\}/)(\.\.(?:/[\w@.+-]*)*)(?:$|[^.\w])`)
)

// uses is what a suite's files say of the packages, folders and files that it needs. It errs towards too much.
type uses struct {
	suite string
	// names holds the words that follow a quote or a slash.
	names map[string]bool
	// reached holds what relative paths lead to outside the suite's folder. The files there have their say too.
	reached []string
	// leaves is set if any path leads out of that folder, and forNode if there is code for Node.
	leaves, forNode bool
}

// usesOf returns those of a suite, and of some more texts that are relative to its folder.
func usesOf(ctx context.Context, suite string, texts []string) uses {
	u, left := uses{suite: suite, names: map[string]bool{}}, maxSearched
	for _, text := range texts {
		u.take(suite, []byte(text))
	}
	// A folder's own files go before its folders', so a config is read even if the suite is too large to read whole.
	queue := append([]string{suite}, u.reached...)
	for ; len(queue) > 0 && left > 0 && ctx.Err() == nil; queue = queue[1:] {
		path, name, known := queue[0], filepath.Base(queue[0]), len(u.reached)
		switch info, err := os.Lstat(path); {
		case err != nil, name == modulesFolder, name == ".git", slices.Contains(buildCaches, name):
		case info.IsDir() && (path == suite || !exists(path, venvMarker)):
			entries, _ := os.ReadDir(path) // it names nothing
			for _, e := range entries {
				queue = append(queue, filepath.Join(path, e.Name()))
			}
		case slices.Contains(searched, filepath.Ext(name)) && !strings.Contains(name, "lock."):
			u.forNode = u.forNode || name == manifestFile || slices.Contains(scripts, filepath.Ext(name))
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxNamed {
				text, _ := os.ReadFile(path) // it names nothing
				left -= len(text)
				u.take(filepath.Dir(path), text)
			}
		}
		queue = append(queue, u.reached[known:]...)
	}
	return u
}

// take reads a text from a folder.
func (u *uses) take(dir string, text []byte) {
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("..")) {
			continue
		}
		// An import is relative to its file, and most other paths to where the tests start.
		for _, m := range upward.FindAllSubmatch(line, -1) {
			if !u.reach(filepath.Join(dir, string(m[1]))) {
				u.reach(filepath.Join(u.suite, string(m[1])))
			}
		}
	}
	const starts = "/'\"`"
	for at := bytes.IndexAny(text, starts); at >= 0; at = bytes.IndexAny(text, starts) {
		text = text[at+1:]
		end := bytes.IndexAny(text, starts+"\\\r\n\t;,)")
		if end < 0 {
			end = len(text)
		}
		// A name may have a space in it, and a command has one after it.
		if word := text[:end]; len(word) <= 255 {
			first, _, _ := bytes.Cut(word, []byte(" "))
			u.names[string(word)], u.names[string(first)] = true, true
		}
	}
}

// reach notes where a path leads, and reports whether anything is there. An import may lack its file's extension.
func (u *uses) reach(path string) bool {
	found, _ := filepath.Glob(path + ".*") // a name that is no pattern has no such file
	if !exists(path) {
		if len(found) == 0 {
			return false
		}
		path = found[0]
	}
	if path = resolved(path); within(path, u.suite) {
		return true
	}
	// A file has its neighbours to import, unless those are the whole project.
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !within(u.suite, filepath.Dir(path)) {
		path = filepath.Dir(path)
	}
	known := slices.ContainsFunc(u.reached, func(dir string) bool { return within(path, dir) })
	if u.leaves = true; !known && !within(u.suite, path) && !strings.Contains(path, "/"+modulesFolder) {
		u.reached, u.names[filepath.Base(path)] = append(u.reached, path), true
	}
	return true
}

// namedFiles returns the small files that are in the suite's folder or directly in a parent, or whose name or folder
// the suite names, and an app's dotenv files. Installed packages have none.
func (p *plan) namedFiles() []string {
	var all []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(p.files)), slices.Collect(maps.Keys(p.links))) {
		dir := filepath.Dir(path)
		named := within(path, p.suite) || within(p.suite, dir) || p.names[filepath.Base(path)] || p.names[filepath.Base(dir)]
		named = named || p.forApp && within(path, p.repository) && secret.IsDotenv(path)
		if !named || strings.Contains(path, "/"+modulesFolder+"/") || strings.Contains(path, "/site-packages/") {
			continue
		}
		if f, copied := p.files[cmp.Or(p.links[path], path)]; copied && f.Size() <= maxNamed {
			all = append(all, path)
		}
	}
	slices.Sort(all)
	return all
}

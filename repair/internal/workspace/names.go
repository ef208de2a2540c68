package workspace

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// maxNamed is the size of the largest file that is searched for names, and maxSearched that of all of them.
	maxNamed    = 256 << 10
	maxSearched = 64 << 20
)

// names holds the words that a suite's files have after a quote or a slash. Among them are the names of the packages,
// folders and files that it uses.
type names map[string]bool

var (
	scripts  = strings.Fields(".js .cjs .mjs .jsx .ts .cts .mts .tsx")
	searched = slices.Concat(scripts,
		strings.Fields(".json .py .robot .resource .java .xml .sh .yml .yaml .toml .ini .cfg .properties .feature .env"))
)

// namesIn returns those of the suite, and the parts of some paths. It also reports whether the suite has code for Node.
func namesIn(ctx context.Context, suite string, paths []string) (n names, forNode bool) {
	n, left := names{}, maxSearched
	for _, path := range paths {
		n.take([]byte(path))
	}
	// A folder's own files go before its folders', so a config is read even if the suite is too large to read whole.
	for queue := []string{suite}; len(queue) > 0 && left > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0]) // it names nothing
		for _, e := range entries {
			name, path := e.Name(), filepath.Join(queue[0], e.Name())
			switch {
			case e.IsDir():
				if name != modulesFolder && name != ".git" && !slices.Contains(buildCaches, name) && !exists(path, venvMarker) {
					queue = append(queue, path)
				}
			case slices.Contains(searched, filepath.Ext(name)) && !strings.Contains(name, "lock."):
				forNode = forNode || name == manifestFile || slices.Contains(scripts, filepath.Ext(name))
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxNamed {
					text, _ := os.ReadFile(path) // it names nothing
					left -= len(text)
					n.take(text)
				}
			}
		}
	}
	return n, forNode
}

func (n names) take(text []byte) {
	const starts = "/'\"`"
	for {
		at := bytes.IndexAny(text, starts)
		if at < 0 {
			return
		}
		text = text[at+1:]
		end := bytes.IndexAny(text, starts+"\\\r\n\t;,)")
		if end < 0 {
			end = len(text)
		}
		// A name may have a space in it, and a command has one after it.
		if word := text[:end]; len(word) <= 255 {
			first, _, _ := bytes.Cut(word, []byte(" "))
			n[string(word)], n[string(first)] = true, true
		}
	}
}

// namedFiles returns the small files that are in the suite's folder or directly in a parent, or whose name or folder
// the suite names. Installed packages have none.
func (p *plan) namedFiles() []string {
	var all []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(p.files)), slices.Collect(maps.Keys(p.links))) {
		dir := filepath.Dir(path)
		named := within(path, p.suite) || within(p.suite, dir) || p.names[filepath.Base(path)] || p.names[filepath.Base(dir)]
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

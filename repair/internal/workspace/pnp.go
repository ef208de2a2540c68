package workspace

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Yarn's Plug'n'Play has no node_modules. A table finds each package by a path from the top of the project, most often
// into a zip in a cache.

var (
	packageLocation = regexp.MustCompile(`"packageLocation": "([^"]*)"`)
	// A virtual path stands for the one that follows it, so many folders up.
	virtualPath = regexp.MustCompile(`__virtual__/[^/]+/(\d{1,2})/`)
)

// addPlugAndPlay adds the packages in the table that serves the suite, if it has one.
func (p *plan) addPlugAndPlay() {
	for _, dir := range lineage(p.suite) {
		for _, name := range []string{".pnp.cjs", ".pnp.data.json"} {
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() && within(dir, p.top) {
				p.addFile(filepath.Join(dir, name), file{FileInfo: info})
				table, _ := os.ReadFile(filepath.Join(dir, name)) // Node then says what is wrong
				for _, entry := range packageLocation.FindAllSubmatch(table, -1) {
					p.addLocation(dir, string(entry[1]))
				}
			}
		}
	}
}

func (p *plan) addLocation(project, location string) {
	location = virtualPath.ReplaceAllStringFunc(location, func(virtual string) string {
		up, _ := strconv.Atoi(virtualPath.FindStringSubmatch(virtual)[1]) // it is digits
		return strings.Repeat("../", up)
	})
	if archive, _, zipped := strings.Cut(location, ".zip/"); zipped {
		location = archive + ".zip"
	}
	path := "/"
	for part := range strings.SplitSeq(filepath.Join(project, location), "/") {
		path = p.follow(filepath.Join(path, part))
	}
	switch {
	case within(p.suite, path):
	case strings.HasSuffix(path, ".zip"), strings.Contains(path, "/"+modulesFolder+"/"):
		p.addWhole(path, func(string, *file) {})
	case within(path, p.top):
		p.packages.projects[path] = p.names[filepath.Base(path)]
	default:
		p.addFolder(path, nil)
	}
}

// Package source finds where test code defines its locators and expectations, where their values
// go, and what an edited file would do differently. It states facts; package patch holds the rules.
//
// Files named js_*.go know TypeScript and JavaScript. The others, and every exported type, do not
// depend on the language.
package source

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

type node = syntax.Node

// Project is a folder of tests. Files are read when first needed and never again, so open a new
// Project after changing them. It is safe for concurrent use.
type Project struct {
	fsys      fs.FS
	files     memo[string, *syntax.File]
	layout    func() *layout
	graph     func() *graph
	revisions memo[string, *Revision]
	unawaited memo[string, []Lines] // by file
	typed     memo[*node, []string] // by test
}

// Open returns the project at the root of fsys.
func Open(fsys fs.FS) *Project {
	p := &Project{fsys: fsys}
	p.revisions.limit = maxRevisions
	p.layout = sync.OnceValue(p.survey)
	p.graph = sync.OnceValue(p.connect)
	return p
}

// FS returns the project's files.
func (p *Project) FS() fs.FS { return p.fsys }

// IsTestCode reports whether a file belongs to the tests alone. Configuration does not, nor does a
// file that the app uses too.
func (p *Project) IsTestCode(file string) bool { return p.layout().tests[file] }

func (p *Project) file(name string) (*syntax.File, error) {
	return p.files.get(name, func() (*syntax.File, error) {
		data, err := p.read(name)
		if err != nil {
			return nil, err
		}
		return syntax.Parse(name, data)
	})
}

func (p *Project) read(name string) ([]byte, error) {
	if !fs.ValidPath(name) || slices.Contains(strings.Split(name, "/"), "node_modules") {
		return nil, fmt.Errorf("%s is not part of the project", name)
	}
	return syntax.Read(p.fsys, name)
}

// Definition says where and how a link is written.
type Definition struct {
	// Site is the constant or template that holds the link's text, or else the call itself.
	Site locator.Site
	// Params holds the run-time values of the template holes, concatenated variables and function
	// parameters that the link's arguments are built from.
	Params []string
	// Names holds the identifiers that name it: field, constant, key, method.
	Names []string
}

// Define finds the definition of a link that was seen at run time. The error is a reason for a person.
func (p *Project) Define(link locator.Link) (Definition, error) {
	call, err := p.Call(link)
	if err != nil {
		return Definition{}, err
	}
	d := Definition{Site: call.Site(), Names: namesAround(call.node)}
	for _, slot := range call.Slots {
		t := slot.Text
		if t.Form != nil && !t.Inline() && !t.Param {
			d.Site = t.Form.Site()
			d.Names = append(d.Names, namesAround(t.Form.node)...)
		}
		for _, hole := range t.Holes() {
			if hole.Value != "" && hole.Kind != locator.Nested && slot.Name != "exact" {
				d.Params = append(d.Params, hole.Value)
			}
		}
	}
	d.Params, d.Names = distinct(d.Params), distinct(d.Names)
	return d, nil
}

const ignoreMark = "darn:ignore"

// Ignored reports whether a darn:ignore comment covers the site's line: it stands on that line, in
// the same statement, or alone on the line above the line or above a statement that contains it.
func (p *Project) Ignored(site locator.Site) bool {
	f, err := p.file(site.File)
	return err == nil && ignored(f, site.Line)
}

func ignored(f *syntax.File, line int) bool {
	for _, c := range f.Comments {
		if !strings.Contains(strings.ToLower(c.Text()), ignoreMark) {
			continue
		}
		first, last := markedLines(c, strings.TrimSpace(f.Before(c.Start)) == "")
		if first <= line && line <= last {
			return true
		}
	}
	return false
}

func siteOf(n *node) locator.Site {
	return locator.Site{File: n.File.Path, Line: n.Line(), Column: n.File.Column(n.Start)}
}

func distinct[T comparable](items []T) []T {
	var out []T
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			out = append(out, item)
		}
	}
	return out
}

var set = lexicon.Set

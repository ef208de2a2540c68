package script

import (
	"path"
	"regexp"
	"strings"
)

var scriptEnding = regexp.MustCompile(`\.[cm]?[jt]s$`)

// importModule returns the module that a file means by a name.
func (m *machine) importModule(name string, from *File) value {
	var candidates []string
	relative := strings.HasPrefix(name, ".")
	switch dir := path.Dir(from.Path); {
	case from.language == javascript && relative:
		stem := scriptEnding.ReplaceAllString(path.Join(dir, name), "")
		candidates = []string{path.Join(dir, name)}
		for _, ending := range []string{".js", ".ts", ".mjs", ".cjs", ".json", "/index.js", "/index.ts"} {
			candidates = append(candidates, stem+ending)
		}
	case from.language == python:
		rest := strings.TrimLeft(name, ".")
		stem := strings.ReplaceAll(rest, ".", "/")
		if relative {
			stem = path.Join(dir, strings.Repeat("../", len(name)-len(rest)-1), stem)
		}
		candidates = []string{stem + ".py", stem + "/__init__.py"}
	}
	for _, candidate := range candidates {
		if file := m.project.Resolve(candidate, from.Path); file != "" {
			return m.module(file)
		}
	}
	return unknown(name)
}

// doImport binds a name to a module or to a member of one. The name * takes all members.
func (m *machine) doImport(n *node, s *scope) {
	module, member := n.kids[0].name, n.kids[1].name
	if n.File.language == java {
		m.importStatic(n, s)
		return
	}
	load := func() value {
		imported := m.importModule(module, n.File)
		if isUnknown(imported) && member != "" && member != "default" {
			// It may be a module of a package.
			if inner := m.importModule(strings.TrimSuffix(module, ".")+"."+member, n.File); !isUnknown(inner) {
				return inner
			}
		}
		if isUnknown(imported) {
			return unknown(n.name)
		}
		if _, exports := imported.(*object).fields.own("default"); member == "" || member == "default" && !exports {
			return imported
		}
		if v := m.member(imported, &node{name: member}); !isUnknown(v) {
			return v
		}
		return m.importModule(strings.TrimSuffix(module, ".")+"."+member, n.File)
	}
	if n.name != "*" {
		s.pending[n.name] = load
	} else if imported, ok := m.importModule(module, n.File).(*object); ok {
		for name, v := range imported.fields.values {
			s.values[name] = v
		}
	}
}

package enrich

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// maxSource is how much of a project's source is parsed for the names of parameters.
const maxSource = 16 << 20

// Project is what the code under test says about a file's calls.
type Project struct {
	signatures map[string][]signature
	// texts holds the strings in that code. A generator takes inputs from there, and such a one has a meaning.
	texts map[string]bool
}

type signature struct {
	owner      string
	parameters []string
}

// ReadProject reads the files in f's language that mention something that f calls.
func ReadProject(fsys fs.FS, f *File) (*Project, error) {
	names, err := framework.Files(fsys)
	if err != nil {
		return nil, err
	}
	called := map[string]bool{}
	f.Root.Walk(func(n *syntax.Node) bool {
		if name, _ := callee(n); name != "" {
			called[name] = true
		}
		return true
	})
	p, size := &Project{map[string][]signature{}, map[string]bool{}}, 0
	for _, name := range names {
		if path.Ext(name) != path.Ext(f.Path) && (!syntax.IsScript(name) || !syntax.IsScript(f.Path)) ||
			path.Ext(name) == ".json" {
			continue
		}
		if size > maxSource {
			break
		}
		source, _ := syntax.Read(fsys, name) // what cannot be read or parsed names no parameter
		if !slices.ContainsFunc(identifier.FindAllString(string(source), -1), func(w string) bool { return called[w] }) {
			continue
		}
		size += len(source)
		if tree, err := syntax.Parse(name, source); err == nil {
			p.take(tree)
		}
	}
	return p, nil
}

var classes = []string{"class_definition", "class_declaration", "record_declaration", "interface_declaration", "class"}

func (p *Project) take(tree *syntax.File) {
	tree.Root.Walk(func(n *syntax.Node) bool {
		name, owner := n.Get("name").Text(), n.Within(classes...).Get("name").Text()
		var parameters []*syntax.Node
		switch {
		case testAt(n) != nil:
			return false
		case isString(n):
			p.texts[read(n).text] = true
			return false
		case n.Is("record_declaration"):
			owner, parameters = name, n.Get("parameters").Items()
		case n.Is("class_definition") && strings.Contains(n.Up().Child("decorator").Text(), "dataclass"):
			for _, statement := range n.Get("body").Items() {
				if field := statement.Child("assignment"); field.Get("type") != nil {
					owner, parameters = name, append(parameters, field.Get("left"))
				}
			}
		case n.Is("arrow_function", "function_expression", "function"):
			name = n.Up().Get("name", "key").Text()
			parameters = n.Get("parameters").Items()
			if n.Get("parameter") != nil {
				parameters = []*syntax.Node{n.Get("parameter")}
			}
		default:
			parameters = n.Get("parameters").Items()
		}
		if name == "__init__" || name == "constructor" {
			name = owner
		}
		s := signature{owner: owner}
		for _, parameter := range parameters {
			if own := parameterName(parameter); own != "self" && own != "cls" {
				s.parameters = append(s.parameters, own)
			}
		}
		if len(s.parameters) > 0 {
			p.signatures[name] = append(p.signatures[name], s)
		}
		return true
	})
}

func parameterName(n *syntax.Node) string {
	for _, name := range []*syntax.Node{n, n.Get("name", "pattern", "left"), n.Child("identifier")} {
		if name.Is("identifier") {
			return name.Text()
		}
	}
	return ""
}

// parameter returns the name and the class of what a call with so many arguments takes at a place, if the project's
// definitions agree on that.
func (p *Project) parameter(function string, at, count int) (name, owner string) {
	all := slices.DeleteFunc(slices.Clone(p.signatures[function]), func(s signature) bool {
		return len(s.parameters) < count
	})
	exact := slices.DeleteFunc(slices.Clone(all), func(s signature) bool { return len(s.parameters) > count })
	if len(exact) > 0 {
		all = exact
	}
	for i, s := range all {
		if i > 0 && s.parameters[at] != name {
			return "", ""
		}
		name = s.parameters[at]
		if i == 0 {
			owner = s.owner
		} else if s.owner != owner {
			owner = ""
		}
	}
	return name, owner
}

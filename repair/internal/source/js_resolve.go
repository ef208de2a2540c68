package source

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// alias maps an import pattern to a path pattern. Each has at most one star.
type alias struct{ pattern, target string }

func (p *Project) aliases(name string, depth int) []alias {
	f, err := p.file(name)
	if err != nil || depth > 8 {
		return nil
	}
	config := f.Root.Item(0).Item(0)
	options := property(config, "compilerOptions")
	baseURL := property(options, "baseUrl")
	base := path.Join(path.Dir(name), stringValue(baseURL))
	var found []alias
	for _, pair := range property(options, "paths").Items() {
		for _, target := range pair.Get("value").Items() {
			found = append(found, alias{keyOf(pair), path.Join(base, stringValue(target))})
		}
	}
	if baseURL != nil {
		found = append(found, alias{"*", path.Join(base, "*")})
	}
	if parent := stringValue(property(config, "extends")); strings.HasPrefix(parent, ".") {
		found = append(found, p.aliases(path.Join(path.Dir(name), strings.TrimSuffix(parent, ".json")+".json"), depth+1)...)
	}
	return found
}

// exports returns the name in a package.json, and where imports of that package lead.
func (p *Project) exports(file string) (name string, found []alias) {
	f, err := p.file(file)
	if err != nil {
		return "", nil
	}
	manifest, dir := f.Root.Item(0).Item(0), path.Dir(file)
	name = stringValue(property(manifest, "name"))
	// A project of tests may be called playwright, and its imports still mean the real one.
	if name == "" || playwright.MatchString(name) {
		return "", nil
	}
	// A key is a path within the package, or a condition such as "import".
	var add func(pattern string, target *node)
	add = func(pattern string, target *node) {
		if target.Is("string") {
			found = append(found, alias{pattern, path.Join(dir, stringValue(target))})
			return
		}
		for _, item := range target.Items() {
			if key := keyOf(item); strings.HasPrefix(key, ".") {
				add(path.Join(name, key), valueOf(item))
			} else if key != "types" {
				add(pattern, valueOf(item))
			}
		}
	}
	add(name, property(manifest, "exports"))
	add(name, property(manifest, "main"))
	return name, append(found, alias{name, dir}, alias{name + "/*", path.Join(dir, "*")})
}

// resolve returns the project file that an import names, or "".
func (l *layout) resolve(from, spec string) string {
	return cmp.Or(l.byPath(from, spec), l.follow(l.packages[packageName.FindString(spec)], spec))
}

// byPath is resolve for an import that is not of a package.
func (l *layout) byPath(from, spec string) string {
	if strings.HasPrefix(spec, ".") || path.Ext(from) == ".html" {
		return l.find(path.Join(path.Dir(from), spec))
	}
	for dir := from; dir != "."; {
		dir = path.Dir(dir)
		if name := l.follow(l.aliases[dir], spec); name != "" {
			return name
		}
	}
	return ""
}

var packageName = regexp.MustCompile(`^(?:@[^/]+/)?[^/]+`)

// follow returns the file that the first fitting alias leads an import to, or "".
func (l *layout) follow(aliases []alias, spec string) string {
	for _, a := range aliases {
		prefix, suffix, star := strings.Cut(a.pattern, "*")
		rest, starts := strings.CutPrefix(spec, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		if starts && ends && (star || rest == "") {
			if name := l.find(strings.Replace(a.target, "*", rest, 1)); name != "" {
				return name
			}
		}
	}
	return ""
}

func (l *layout) find(name string) string {
	ext := path.Ext(name)
	for _, candidate := range []string{name, strings.TrimSuffix(name, ext) + strings.Replace(ext, "js", "ts", 1)} {
		if l.files[candidate] {
			return candidate
		}
	}
	for _, stem := range []string{name, path.Join(name, "index")} {
		for _, ext := range []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"} {
			if l.files[stem+ext] {
				return stem + ext
			}
		}
	}
	return ""
}

package source

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxFiles bounds the scripts that are surveyed. Past it, no file counts as test code.
const maxFiles = 100_000

var (
	skippedFolders = set("node_modules dist coverage test-results playwright-report blob-report")
	importers      = set(".ts .mts .cts .tsx .js .mjs .cjs .jsx .vue .svelte .astro .html")
	appFolders     = set("src app public static client server components")

	importPattern = regexp.MustCompile(`(?:from|import|require|src=)\s*\(?\s*["']([^"'\n]+)["']`)
	playwright    = regexp.MustCompile(`^(?:@playwright/|playwright(?:$|[-/]))`)
	specName      = regexp.MustCompile(`[._-](?:spec|test|e2e|setup|pw)\.[cm]?[jt]sx?$`)
	pageFixture   = regexp.MustCompile(`async\s*\(\s*\{[^}]*\bpage\b`)
	testFolder    = regexp.MustCompile(`(?i)(?:^|[/_.-])(?:tests?|e2e|specs?|playwright|page-?objects|acceptance)(?:[_.-][^/]*)?/`)
	configName    = regexp.MustCompile(`(?:^|[./-])playwright[^/]*\.conf(?:ig)?\.|^[^/]+\.config\.[cm]?[jt]s$|` +
		`(?:^|/)(?:package(?:-lock)?|[jt]sconfig[^/]*)\.json$|(?:-snapshots|__snapshots__|__screenshots__)/`)
)

// layout says which files are tests.
type layout struct {
	files    map[string]bool // every script and JSON file
	reached  []string        // tests and all that they import, sorted
	tests    map[string]bool
	aliases  map[string][]alias // by the folder of a tsconfig.json
	packages map[string][]alias // by the name of one of the workspace's own
}

// survey reads the imports of every script without parsing it, since most belong to the app.
func (p *Project) survey() *layout {
	l := &layout{files: map[string]bool{}, tests: map[string]bool{}, aliases: map[string][]alias{}, packages: map[string][]alias{}}
	// An unreadable folder is left out; the files in it are then refused as not being test code.
	_ = fs.WalkDir(p.fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil, d.IsDir() && name != "." && (skippedFolders[d.Name()] || d.Name()[0] == '.'):
			return fs.SkipDir
		case len(l.files) > maxFiles:
			return fs.SkipAll
		case d.Type().IsRegular() && (importers[path.Ext(name)] || path.Ext(name) == ".json"):
			l.files[name] = true
		}
		return nil
	})
	if len(l.files) > maxFiles {
		return l
	}
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		switch path.Base(name) {
		case "tsconfig.json", "jsconfig.json":
			l.aliases[path.Dir(name)] = p.aliases(name, 0)
		case "package.json":
			imported, aliases := p.exports(name)
			l.packages[imported] = append(l.packages[imported], aliases...)
		}
	}

	imports, importedBy := map[string][]string{}, map[string][]string{}
	importsByPath := map[string][]string{}
	var direct []string
	for name := range l.files {
		if !importers[path.Ext(name)] || configName.MatchString(name) {
			continue
		}
		data, _ := p.read(name)
		usesPlaywright := specName.MatchString(name) && pageFixture.Match(data)
		for _, spec := range specifiers(string(data)) {
			if target := l.resolve(name, spec); target != "" {
				imports[name] = append(imports[name], target)
				importedBy[target] = append(importedBy[target], name)
				if l.byPath(name, spec) != "" {
					importsByPath[name] = append(importsByPath[name], target)
				}
			} else if playwright.MatchString(spec) {
				usesPlaywright = usesPlaywright || p.importsPlaywright(name)
			}
		}
		if usesPlaywright {
			direct = append(direct, name)
		}
	}
	roots := direct
	for name := range closure(direct, importedBy) {
		if specName.MatchString(name) || testFolder.MatchString(name) {
			roots = append(roots, name)
		}
	}
	reached := closure(roots, imports)
	l.reached = slices.Sorted(maps.Keys(reached))
	l.classify(roots, reached, imports)
	// A package may serve an app that is not in sight, so it has to show by itself that it is for tests.
	near := closure(roots, importsByPath)
	maps.DeleteFunc(l.tests, func(name string, _ bool) bool { return !near[name] && !testFolder.MatchString(name) })
	return l
}

// specifiers looks only at lines that may import, because the pattern is slow on a large app.
func specifiers(source string) []string {
	var specs []string
	for line := range strings.Lines(source) {
		if strings.Contains(line, "from") || strings.Contains(line, "import") ||
			strings.Contains(line, "require") || strings.Contains(line, "src=") {
			for _, m := range importPattern.FindAllStringSubmatch(line, -1) {
				specs = append(specs, m[1])
			}
		}
	}
	return specs
}

// importsPlaywright tells a real import, or a JSDoc one, from a mention in a string.
func (p *Project) importsPlaywright(name string) bool {
	f, err := p.file(name)
	if err != nil {
		return false
	}
	found := slices.ContainsFunc(f.Comments, func(c *node) bool {
		return strings.HasPrefix(c.Text(), "/**") && slices.ContainsFunc(specifiers(c.Text()), playwright.MatchString)
	})
	f.Root.Walk(func(n *node) bool {
		if n.Is("string") && (n.Field == "source" || isRequire(n.Parent.Parent)) {
			found = found || playwright.MatchString(stringValue(n))
		}
		return !found
	})
	return found
}

func (l *layout) classify(roots []string, reached map[string]bool, imports map[string][]string) {
	top := func(name string) string {
		folder, _, _ := strings.Cut(path.Dir(name), "/")
		return folder
	}
	var app []string
	holdsApp, holdsSpecs := map[string]bool{}, map[string]bool{}
	for name := range l.files {
		switch {
		case reached[name] && specName.MatchString(name):
			holdsSpecs[top(name)] = true
		case !reached[name] && importers[path.Ext(name)] &&
			!testFolder.MatchString(name) && !specName.MatchString(name) && !configName.MatchString(name):
			app = append(app, name)
			holdsApp[top(name)] = top(name) != "."
		}
	}
	usedByApp, isRoot := closure(app, imports), closure(roots, nil)
	for name := range reached {
		folder := top(name)
		amongApp := !testFolder.MatchString(name) && (holdsApp[folder] || appFolders[folder] && !holdsSpecs[folder])
		l.tests[name] = !configName.MatchString(name) && (isRoot[name] || !usedByApp[name] && !amongApp)
	}
}

func closure(from []string, edges map[string][]string) map[string]bool {
	seen := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, edges[queue[0]]...)
		}
	}
	return seen
}

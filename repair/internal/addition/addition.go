// Package addition decides where in a suite a new test, or new steps, go. It makes only additions, and only beside or
// inside the suite's own tests.
package addition

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// Suite is a project and the tests that it has.
type Suite struct {
	Files     fs.FS
	Framework framework.Framework
	Tests     []runner.Test
}

var (
	notATest = regexp.MustCompile(`(?i)(^|[./_-])(setup|teardown)\.`)
	testDir  = regexp.MustCompile(`\btestDir\s*:\s*['"]([\w./-]+)['"]`)
	imported = regexp.MustCompile(`\{([^{}]*\btest\b[^{}]*)\}\s*(from\s*|=\s*require\(\s*)['"]([^'"\n]+)['"]`)
	expects  = regexp.MustCompile(`\bexpect\s*(,|$)`)
	nonWord  = regexp.MustCompile(`[^a-z0-9]+`)
)

// sibling returns a file of tests in the folder that has the most, or "".
func (s Suite) sibling() (file string) {
	count := map[string]int{}
	for _, t := range s.Tests {
		if t.Browser != "chromium" || notATest.MatchString(t.File) || !fs.ValidPath(t.File) {
			continue
		}
		count[path.Dir(t.File)]++
		if file == "" || count[path.Dir(t.File)] > count[path.Dir(file)] {
			file = t.File
		}
	}
	return file
}

// NewFile returns a path that is free for a test with a title, and the form of the suite's files, with no tests in it.
// address is the deployment, for a suite that names none of its own.
func (s Suite) NewFile(title, address string) (string, compose.File) {
	file := compose.File{Framework: s.Framework}
	sibling := s.sibling()
	joint := "-"
	folder, suffix := path.Dir(sibling), path.Ext(sibling)
	if s.Framework.Language == framework.RobotLanguage {
		suffix, joint, file.BaseURL = ".robot", "_", cmp.Or(s.BaseURL(), address)
	} else if sibling == "" {
		config := framework.Config(s.Files, s.Framework.Config)
		if m := testDir.FindStringSubmatch(s.read(config)); m != nil && fs.ValidPath(path.Clean(m[1])) {
			folder = m[1]
		}
		suffix = ".spec" + cmp.Or(path.Ext(config), ".js")
		file.CommonJS = strings.Contains(s.read(config), "module.exports")
	} else {
		suffix = path.Ext(strings.TrimSuffix(sibling, suffix)) + suffix
		if m := imported.FindStringSubmatch(s.read(sibling)); m != nil {
			file.CommonJS = strings.Contains(m[2], "require")
			if expects.MatchString(m[1]) && !strings.Contains(m[1], " as ") {
				file.Module = m[3]
			}
		}
	}
	stem := slug(title, joint)
	name := path.Join(folder, stem+suffix)
	for n := 2; s.has(name); n++ {
		name = path.Join(folder, fmt.Sprint(stem, joint, n, suffix))
	}
	return name, file
}

func (s Suite) has(name string) bool {
	_, err := fs.Lstat(s.Files, name)
	return err == nil
}

// slug makes a file's name of the first words of a title.
func slug(title, joint string) string {
	const longest = 40
	title, _, _ = strings.Cut(strings.ToLower(title), ": ")
	var words []string
	for _, word := range strings.Fields(nonWord.ReplaceAllString(title, " ")) {
		if len(strings.Join(words, joint))+len(word) >= longest {
			break
		}
		if !slices.Contains([]string{"a", "an", "the"}, word) {
			words = append(words, word)
		}
	}
	return cmp.Or(strings.Join(words, joint), "written")
}

func (s Suite) read(name string) string {
	data, _ := syntax.Read(s.Files, name) // one that cannot be read says nothing
	return string(data)
}

// search returns what a pattern's groups hold in the suite's source.
func (s Suite) search(pattern *regexp.Regexp) (found []string) {
	extensions := []string{".ts", ".js", ".mts", ".mjs", ".cts", ".cjs"}
	if s.Framework.Language == framework.RobotLanguage {
		extensions = []string{".robot", ".resource"}
	}
	// The app's own source may lie beside the tests, and read secrets of its own.
	folder, _, nested := strings.Cut(s.sibling(), "/")
	if s.Framework.Language == framework.RobotLanguage || !nested {
		folder = ""
	}
	files, _ := framework.Files(s.Files) // the framework has been detected in them
	for _, name := range files {
		if !slices.Contains(extensions, path.Ext(name)) ||
			!strings.HasPrefix(name, folder) && !strings.HasPrefix(name, "playwright.config.") {
			continue
		}
		for _, m := range pattern.FindAllStringSubmatch(s.read(name), -1) {
			if text := strings.Join(m[1:], ""); !slices.Contains(found, text) {
				found = append(found, text)
			}
		}
	}
	return found
}

var (
	environment = regexp.MustCompile(
		`process\.env\.([A-Za-z_]\w*)|process\.env\[['"]([A-Za-z_]\w*)['"]\]|%\{([A-Za-z_]\w*)[=}]`)
	baseURL = regexp.MustCompile(`(?im)^\$\{BASE[_ ]?URL\}(?: ?=)?\s+(?:%\{\w+=)?(https?://[^\s}@]+)(?:[\s}]|$)`)
)

// Environment names the environment variables that the suite reads.
func (s Suite) Environment() []string { return s.search(environment) }

// BaseURL returns what a suite for Robot Framework has for ${BASE_URL}, or "".
func (s Suite) BaseURL() string { return cmp.Or(s.search(baseURL)...) }

// Package script reads the suites of every framework but Playwright Test: in Robot Framework, Python,
// Java or JavaScript. It follows each test through its keywords, page objects and fixtures without running anything,
// and yields a trace of what the test does with locators and texts. Package patch holds the rules.
package script

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// language holds what differs between languages once they are read.
type language struct {
	read func(*File) error
	// constructor is the name of the method that sets up an object.
	constructor string
	// explicitSelf is set if a method takes its object as an argument, and implicitSelf if a bare name may be a field.
	explicitSelf, implicitSelf bool
}

func languageOf(name string) *language {
	switch strings.ToLower(path.Ext(name)) {
	case ".robot", ".resource", ".txt":
		return robot
	case ".py":
		return python
	case ".java":
		return java
	case ".yaml", ".yml", ".json":
		return yamlData
	}
	if syntax.IsScript(name) {
		return javascript
	}
	return nil
}

// Project is a folder of tests. Files are read when first needed and never again. It is safe for concurrent use.
type Project struct {
	Framework framework.Framework
	FS        fs.FS

	names  func() []string
	byBase func() map[string][]string // the names, by their last part
	parsed sync.Map                   // of func() (*File, error), by name
	trace  func() (*Trace, error)
	app    func() []string
}

// Open returns the project at the root of fsys.
func Open(fsys fs.FS, f framework.Framework) *Project {
	p := &Project{Framework: f, FS: fsys}
	p.names = sync.OnceValue(func() []string {
		names, _ := framework.Files(fsys) // detection has reported a project that is too large
		return slices.DeleteFunc(names, func(name string) bool { return languageOf(name) == nil })
	})
	p.byBase = sync.OnceValue(func() map[string][]string {
		byBase := map[string][]string{}
		for _, name := range p.names() {
			byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
		}
		return byBase
	})
	p.trace = sync.OnceValues(func() (*Trace, error) { return p.TraceWith(nil) })
	p.app = sync.OnceValue(p.appSources)
	return p
}

// Trace returns what the suite does as it stands.
func (p *Project) Trace() (*Trace, error) { return p.trace() }

// TraceWith returns what the suite would do if some files had other content.
func (p *Project) TraceWith(changed map[string][]byte) (_ *Trace, err error) {
	m := newMachine(p)
	// The source is anyone's, and the service reads it too.
	defer func() {
		if cause := recover(); cause != nil && m.work > maxWork {
			err = errTooIntricate
		} else if cause != nil {
			err = fmt.Errorf("darn cannot follow this suite's source (%v); please report that", cause)
		}
	}()
	for name, data := range changed {
		f, err := parse(name, data)
		if err != nil {
			return nil, err
		}
		m.trace.files[name] = f
	}
	return m.run()
}

func (p *Project) file(name string) (*File, error) {
	read, _ := p.parsed.LoadOrStore(name, sync.OnceValues(func() (*File, error) {
		data, err := syntax.Read(p.FS, name)
		if err != nil {
			return nil, err
		}
		return parse(name, data)
	}))
	return read.(func() (*File, error))()
}

func parse(name string, data []byte) (*File, error) {
	f := newFile(name, string(data))
	f.language = languageOf(name)
	if f.language == nil {
		return nil, fmt.Errorf("%s is in no language that darn reads", name)
	}
	if err := syntax.CheckText(name, data); err != nil {
		return nil, err
	}
	if err := f.language.read(f); err != nil {
		return nil, err
	}
	slices.SortFunc(f.Literals, func(a, b *Literal) int { return a.Start - b.Start })
	return f, nil
}

func (p *Project) has(name string) bool { return slices.Contains(p.byBase()[path.Base(name)], name) }

// Resolve returns the project's file whose path has an ending, nearest to another file. It returns "" for none.
func (p *Project) Resolve(ending, near string) string {
	best, shared := "", -1
	for _, name := range p.byBase()[path.Base(ending)] {
		if !strings.HasSuffix("/"+name, "/"+ending) {
			continue
		}
		n := 0
		for n < min(len(name), len(near)) && name[n] == near[n] {
			n++
		}
		n = strings.Count(name[:n], "/")
		if n > shared || n == shared && len(name) < len(best) {
			best, shared = name, n
		}
	}
	return best
}

var (
	testFolder = regexp.MustCompile(`(?i)(^|/)(tests?|e2e|specs?|acceptance|atest|qa|cypress)/|\.cy\.\w+$|(^|/)(conftest\.py|test_\w+\.py|\w+_test\.py)$|\.(robot|resource)$`)
	automation = regexp.MustCompile(`(?i)selenium|webdriver|playwright|\.get_by_\w+\(|\bpage\.locator\(|@wdio/|\bcy\.\w+\(|\bawait \$\$?\(|\breturn \$\$?\(`)
	configFile = regexp.MustCompile(`(^|/)((wdio|cypress)[\w.-]*\.conf(ig)?\.\w+|cypress\.env\.json|package(-lock)?\.json|setup\.py)$`)
)

// IsTestCode reports whether a file belongs to the tests alone. One that the app imports does not.
func (p *Project) IsTestCode(name string) bool {
	trace, err := p.Trace()
	if err != nil || trace.files[name] == nil || configFile.MatchString(name) {
		return false
	}
	if testFolder.MatchString(name) || automation.MatchString(trace.files[name].Source) {
		return true
	}
	stem := regexp.QuoteMeta(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	imported := regexp.MustCompile(`(?m)^.*\b(import|require|from|open|load)\b.*\b` + stem + `\b`)
	return !slices.ContainsFunc(p.app(), imported.MatchString) && !strings.Contains("/"+name, "/src/main/")
}

// appSources returns the source of the files that are neither used by the tests nor stand among them.
func (p *Project) appSources() (sources []string) {
	trace, _ := p.Trace() // IsTestCode has it
	for _, name := range p.names() {
		if language := languageOf(name); language == yamlData || language == robot || testFolder.MatchString(name) || trace.files[name] != nil {
			continue
		}
		if text, err := syntax.Read(p.FS, name); err == nil && !automation.Match(text) {
			sources = append(sources, string(text))
		}
	}
	return sources
}

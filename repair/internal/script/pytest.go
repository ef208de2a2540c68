package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Which tests pytest would run, and with which fixtures.

var pythonTestFile = regexp.MustCompile(`(^|/)(test[^/]*|[^/]*_tests?)\.py$`)

func (m *machine) pythonTests() {
	for _, name := range m.project.names() {
		if !pythonTestFile.MatchString(name) {
			continue
		}
		module, ok := m.module(name).(*object)
		if !ok {
			continue
		}
		fixtures := m.fixturesFor(name, module)
		for _, definition := range inOrder(module.fields) {
			switch d := definition.(type) {
			case function:
				if strings.HasPrefix(d.name, "test") {
					m.pythonTest(d, nil, fixtures)
				}
			case *class:
				for _, method := range d.methods() {
					if strings.HasPrefix(method.name, "test") {
						m.pythonTest(method, d, fixtures)
					}
				}
			}
		}
	}
}

// fixturesFor returns the fixtures that a test file sees, the nearest last.
func (m *machine) fixturesFor(name string, module *object) (fixtures []function) {
	modules := []*object{module}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if conftest := path.Join(dir, "conftest.py"); m.project.has(conftest) {
			if module, ok := m.module(conftest).(*object); ok {
				modules = append(modules, module)
			}
		}
	}
	for _, module := range slices.Backward(modules) {
		for _, definition := range inOrder(module.fields) {
			if f, ok := definition.(function); ok && f.decorator("fixture") != nil {
				fixtures = append(fixtures, f)
			}
		}
	}
	return fixtures
}

var pythonHook = regexp.MustCompile(`^(setUp|tearDown|setup_|teardown_)`)

func (m *machine) pythonTest(test function, owner *class, fixtures []function) {
	m.runTest(&Test{Title: test.name, Span: test.Span}, func() {
		var hooks []function
		if owner != nil {
			test.self = m.construct(owner, nil)
			for _, method := range owner.methods() {
				method.self = test.self
				if method.decorator("fixture") != nil {
					fixtures = append(slices.Clip(fixtures), method)
				} else if pythonHook.MatchString(method.name) {
					hooks = append(hooks, method)
				}
			}
		}
		provided := m.parametrized(test)
		var run func(f function) value
		run = func(f function) value {
			var args arguments
			for _, p := range f.kids[0].kids {
				for _, fixture := range slices.Backward(fixtures) {
					if _, done := provided[p.name]; !done && fixture.name == p.name {
						provided[p.name] = nil
						provided[p.name] = run(fixture)
					}
				}
				args.name(p.name, provided[p.name])
			}
			return m.invoke(f, &args)
		}
		for _, f := range fixtures {
			if _, done := provided[f.name]; !done && strings.Contains(f.decorator("fixture").Code(), "autouse") {
				provided[f.name] = run(f)
			}
		}
		for _, f := range append(hooks, test) {
			run(f)
		}
	})
}

// parametrized returns the values that pytest gives a test's parameters.
func (m *machine) parametrized(test function) map[string]value {
	provided := map[string]value{}
	for _, d := range test.kids[2].kids {
		if d.op != opCall || d.kids[0].name != "parametrize" {
			continue
		}
		args := m.arguments(d.kids[1:], test.closure)
		var names []string
		for _, item := range m.items(list{args.get(0)}) {
			for _, text := range texts(item)[0] {
				names = append(names, strings.Fields(strings.ReplaceAll(text.Value, ",", " "))...)
			}
		}
		for _, row := range m.items(args.get(1)) {
			cells, _ := row.(list)
			if len(names) == 1 {
				cells = list{row}
			}
			for i, name := range names[:min(len(names), len(cells))] {
				provided[name] = m.union(provided[name], cells[i])
			}
		}
	}
	return provided
}

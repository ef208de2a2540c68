package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// Limits on following a suite.
const (
	maxSteps  = 3_000_000
	maxDepth  = 40
	maxRounds = 50 // of one loop
	// maxWeight is for one value, and maxWork for all together. Sixty lines that each double a text would fill any memory.
	maxWeight = 200_000
	maxWork   = 10_000_000
)

var errTooIntricate = errors.New("the suite is too large or too intricate for darn to follow; run darn on a part of it")

// machine evaluates a suite with what its source alone shows. It takes every branch, and goes round a loop once for each item that it knows.
type machine struct {
	project *Project
	trace   *Trace
	modules map[string]*object
	owners  map[string][]*class // by the name of a member
	defined []function
	called  map[*node]bool
	steps   int
	work    int
	acts    int
	cypress *cypress // nil for any other framework
	state
}

// state is where the machine is.
type state struct {
	test     *Test
	groups   []string
	shares   bool // see Test.Shares
	stack    []Frame
	at       Frame // the statement that runs
	active   []*node
	branches int
	// tolerance is "swallows" or "expects" inside a block whose errors do not fail the test.
	tolerance string
	waits     bool
	results   *[]value
	suite     *robotSuite
}

func newMachine(p *Project) *machine {
	m := &machine{
		project: p, trace: &Trace{files: map[string]*File{}},
		modules: map[string]*object{}, owners: map[string][]*class{}, called: map[*node]bool{},
	}
	if p.Framework.Dialect == locator.Cypress {
		m.cypress = &cypress{machine: m, commands: map[string]customCommand{}, aliases: map[string]value{}}
	}
	return m
}

func (m *machine) run() (*Trace, error) {
	switch m.project.Framework.Language {
	case framework.RobotLanguage:
		m.robotTests()
	case framework.Python:
		m.pythonTests()
	case framework.Java:
		m.javaTests()
	default:
		m.javascriptTests()
	}
	// A function that no test is seen to call may still be called in a way that darn cannot follow.
	for i := 0; i < len(m.defined); i++ {
		if f := m.defined[i]; !m.called[f.node] {
			if f.owner != nil {
				f.self = m.construct(f.owner, nil)
			}
			m.escape(m.invoke(f, nil))
		}
	}
	if m.steps > maxSteps {
		return nil, errTooIntricate
	}
	return m.trace, nil
}

// load returns a file of the project, or nil if it cannot be read. A file that no test could load has no events.
func (m *machine) load(name string) *File {
	if m.trace.files[name] != nil || name == "" {
		return m.trace.files[name]
	}
	f, err := m.project.file(name)
	if err != nil {
		m.trace.Flaw = cmp.Or(m.trace.Flaw, err)
		return nil
	}
	switch {
	case m.trace.Flaw != nil:
	case !utf8.ValidString(f.Source):
		m.trace.Flaw = fmt.Errorf("%s is not UTF-8; save it as UTF-8", name)
	case f.Broken:
		m.trace.Flaw = fmt.Errorf("%s has a syntax error, or syntax that darn does not know", name)
	}
	m.trace.files[name] = f
	return f
}

// module runs a file once, outside any test, and returns its variables.
func (m *machine) module(name string) value {
	if m.modules[name] == nil {
		f := m.load(name)
		if f == nil {
			return unknown(name)
		}
		m.within(func() {
			m.state = state{}
			m.modules[name] = &object{fields: m.scope(nil), module: true}
			m.eval(f.root, m.modules[name].fields)
		})
	}
	return m.modules[name]
}

// within runs f, and then puts the machine back where it was.
func (m *machine) within(f func()) {
	saved := m.state
	f()
	m.state = saved
}

// runTest evaluates the body of a test.
func (m *machine) runTest(t *Test, body func()) {
	m.within(func() {
		m.trace.Tests = append(m.trace.Tests, t)
		m.test = t
		m.stack = nil
		body()
	})
}

func (m *machine) emit(e *Event) *Event {
	e.Test, e.Optional, e.acts = m.test, m.tolerance == "swallows", m.acts
	e.Stack = slices.Clone(m.stack)
	slices.Reverse(e.Stack)
	if len(e.Stack) == 0 && m.at.statement != nil {
		e.Stack = []Frame{m.at}
	}
	m.trace.Events = append(m.trace.Events, e)
	return e
}

// escape notes that a value goes where darn cannot follow it.
func (m *machine) escape(v value) {
	switch v := v.(type) {
	case Text:
		if v.Spelled() {
			m.emit(&Event{Kind: Other, Text: v})
		}
	case list:
		m.escape(either(v))
	case either:
		for _, item := range v {
			m.escape(item)
		}
	case *object:
		// A dictionary may hold itself.
		keys := v.keys
		v.keys = nil
		for _, key := range keys {
			m.escape(v.fields.values[key])
		}
		v.keys = keys
	case element, lazyElement:
		m.use(v, Use{Purpose: Assert, Action: "evaluate"})
	case yielded:
		m.escape(v.subject)
	case pattern:
		m.escape(v.text)
	case condition:
		m.escape(list{v.subject, v.text})
	case function:
		m.invoke(v, nil)
	}
}

// spend gives up the whole run, by a panic that TraceWith recovers from, when there is too much to do.
func (m *machine) spend(work int) {
	m.work += work
	if work > maxWeight || m.work > maxWork {
		m.work += maxWork
		panic(errTooIntricate)
	}
}

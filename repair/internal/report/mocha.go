package report

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
)

var mochaHook = regexp.MustCompile(`^"(?:before|after) (?:all|each)" hook(?:.*? for "(.*)"$)?`)

// addHook takes a failure, and reports whether it is of one of Mocha's hooks. That fails the test that the hook ran
// for, which may be among the results from an index on. With no such test it is an error of the run.
func (r *run) addHook(res result, from int) bool {
	hook := mochaHook.FindStringSubmatch(res.Title)
	if hook == nil {
		return false
	}
	message := res.Title + ": " + strings.Join(res.messages, "\n\n")
	if hook[1] == "" {
		r.errors = append(r.errors, message)
		return true
	}
	for i := max(from, 0); i < len(r.results); i++ {
		if test := &r.results[i]; test.Title == hook[1] && test.File == res.File {
			test.Status, test.messages = Failed, append(test.messages, message)
			return true
		}
	}
	res.Title, res.messages = hook[1], []string{message}
	r.results = append(r.results, res)
	return true
}

// mochaRoot is what mocha-junit-reporter calls the suite around all others.
const mochaRoot = "Root Suite"

// mochaSuites follows the suites of mocha-junit-reporter, which lists them side by side however they are nested.
type mochaSuites struct {
	// names holds the latest ones, the open one last.
	names []string
	// file is that of the root suite. Cypress gives it nowhere else.
	file string
	// titled is set if the report as a whole has a name, as that reporter always gives it.
	titled bool
}

func (m *mochaSuites) open(e xml.StartElement) {
	name := attr(e, "name")
	if e.Name.Local != "testsuite" {
		*m = mochaSuites{titled: name != ""}
		return
	}
	// The root's name is a setting.
	if name == mochaRoot || len(m.names) == 0 && attr(e, "tests") == "0" {
		m.file, m.titled = attr(e, "file"), m.titled || name == mochaRoot
	}
	m.names = append(m.names[max(0, len(m.names)-maxDepth):], name)
}

// split returns the groups and title of a testcase of that reporter, which has the title in one attribute, and in the
// other the groups and the title joined by spaces.
func (m *mochaSuites) split(name, class string) (groups []string, title string, ok bool) {
	if !m.titled || len(m.names) == 0 || name == "" || class == "" {
		return nil, "", false
	}
	suite, full, title := m.names[len(m.names)-1], name, class
	if len(title) > len(full) {
		full, title = title, full
	}
	if full == title {
		return nil, title, suite == mochaRoot
	}
	rest, ok := strings.CutSuffix(full, " "+title)
	// With useFullSuiteTitle a suite's name has those of the suites around it.
	if !ok || !strings.HasSuffix(" "+rest, " "+strings.TrimPrefix(suite, mochaRoot+" ")) {
		return nil, "", false
	}
	rest = " " + rest
	for _, outer := range slices.Backward(m.names) {
		shorter, encloses := strings.CutSuffix(rest, outer)
		if encloses && strings.HasSuffix(shorter, " ") && outer != "" {
			groups, rest = append(groups, outer), shorter[:len(shorter)-1]
		}
	}
	if rest != "" {
		groups = append(groups, rest[1:])
	}
	slices.Reverse(groups)
	return groups, title, true
}

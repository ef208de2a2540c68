package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

var testNGRoot = rootNamed("testng-results")

// testNGParser reads testng-results.xml.
type testNGParser struct {
	*xmlReader
	limits *limits
	run    run
}

// testNGCall is a test-method element: one call of a test or of a configuration method.
type testNGCall struct {
	result
	// parameters tells a test's rows apart. retried is set for an attempt after which TestNG made another.
	parameters string
	retried    bool
}

func parseTestNG(text []byte, l *limits) (run, error) {
	p := testNGParser{xmlReader: newXMLReader(text), limits: l}
	_, err := p.root()
	if err == nil {
		err = p.classes()
	}
	if err != nil {
		return run{}, p.damaged("TestNG report", 0, err)
	}
	return p.run, nil
}

func (p *testNGParser) classes() error {
	return p.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "suite", "test":
			return p.classes()
		case "class":
			return p.class(attr(child, "name"))
		}
		return p.skip()
	})
}

func (p *testNGParser) class(name string) error {
	var calls []testNGCall
	err := p.children(func(child xml.StartElement) error {
		if child.Name.Local != "test-method" {
			return p.skip()
		}
		call, err := p.call(child, name)
		switch isTest := attr(child, "is-config") != "true"; {
		case err != nil, !isTest && call.Status != Failed:
			return err
		case isTest:
			calls = append(calls, call)
		default: // TestNG skips the tests that needed it.
			p.run.errors = append(p.run.errors, name+"."+call.Title+": "+call.messages[0])
		}
		return p.limits.admit(call.result)
	})
	p.run.results = append(p.run.results, joinRetries(calls)...)
	return err
}

func (p *testNGParser) call(e xml.StartElement, class string) (call testNGCall, err error) {
	call.result = result{Test: Test{Title: attr(e, "name"), Groups: []string{class}}, source: fromNative}
	call.retried = attr(e, "retried") == "true"
	switch status := attr(e, "status"); status {
	case "PASS", "SUCCESS_PERCENTAGE_FAILURE": // the latter is within what the test allows
		call.Status = Passed
	case "FAIL":
		call.Status = Failed
	case "SKIP":
		call.Status = Skipped
	default:
		return call, fmt.Errorf("test %q: unknown status %q", oneLine(call.Title), oneLine(status))
	}
	var thrown jsonError
	err = p.children(func(child xml.StartElement) (err error) {
		switch child.Name.Local {
		case "params":
			call.parameters, err = p.text()
			return err
		case "exception":
			thrown.Value = attr(child, "class")
			return p.children(func(part xml.StartElement) error {
				text, err := p.text()
				if part.Name.Local == "message" {
					thrown.Message = strings.TrimSpace(text)
				} else {
					thrown.Stack = strings.TrimSpace(text)
				}
				return err
			})
		}
		return p.skip()
	})
	if call.Status != Passed { // which may have thrown what it was expected to
		call.messages = []string{thrown.text()}
	}
	if call.Status == Failed {
		call.messages[0] = cmp.Or(call.messages[0], noMessage)
	}
	return call, err
}

// joinRetries gives the errors of each attempt that was retried to the next call with the same parameters.
func joinRetries(calls []testNGCall) (results []result) {
	waiting := map[[2]string]int{}
	for _, call := range calls {
		key := [2]string{call.Title, call.parameters}
		at, isRetry := waiting[key]
		if isRetry {
			call.messages = slices.Concat(results[at].messages[:min(len(results[at].messages), maxDepth)], call.messages)
			if call.Status == Passed {
				call.Status = Flaky
			}
		} else {
			at, results = len(results), append(results, result{})
		}
		if delete(waiting, key); call.retried {
			call.Status, waiting[key] = Failed, at
		}
		results[at] = call.result
	}
	return results
}

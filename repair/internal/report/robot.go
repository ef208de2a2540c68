package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	robotRoot = rootNamed("robot")
	markup    = regexp.MustCompile(`<[^<>]*>`)
	// oldFailure is how a report that was merged after --rerunfailed tells of the first attempt.
	oldFailure = regexp.MustCompile(`Old status:(<[^<>]*>|\s)*FAIL`)
)

// robotParser reads Robot Framework's output.xml, of version 6 or 7.
type robotParser struct {
	*xmlReader
	limits *limits
	run    run
	// running names the test that has begun and not ended.
	running string
	// settled is set if Rebot wrote the report. Robot itself writes each test before its suites' teardowns have run.
	settled bool
}

// parseRobot keeps the finished tests of a report that is cut off, as it is when CI ends the run.
func parseRobot(text []byte, lineInFile func(int) int, l *limits) (run, error) {
	p := robotParser{xmlReader: newXMLReader(text), limits: l}
	root, err := p.root()
	if err == nil {
		p.settled = strings.HasPrefix(attr(root, "generator"), "Rebot")
		err = p.suite(nil, "")
	}
	if err == nil || errors.Is(err, errLimit) {
		return p.run, err
	}
	line, _ := p.decoder.InputPos()
	if len(p.run.results) == 0 {
		return run{}, &damageError{"Robot Framework report", line, errors.New("no test in it has ended")}
	}
	gap := fmt.Sprintf("the Robot Framework report is damaged or cut off at line %d, "+
		"so the tests from there on are missing", lineInFile(line))
	if p.running != "" {
		gap += fmt.Sprintf("; %q had begun", p.running)
	}
	p.run.errors = append(p.run.errors, gap)
	return p.run, nil
}

func (p *robotParser) suite(names []string, source string) error {
	first, tornDown := len(p.run.results), p.settled
	return p.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "suite":
			return p.suite(append(slices.Clip(names), attr(child, "name")), attr(child, "source"))
		case "test":
			return p.test(child, names, source)
		case "kw":
			if !tornDown && strings.EqualFold(attr(child, "type"), "teardown") {
				tornDown = true
				return p.teardown(p.run.results[first:])
			}
		}
		return p.skip()
	})
}

// teardown reads a suite's teardown, which decides for all the tests in it.
func (p *robotParser) teardown(tests []result) error {
	var status, message string
	err := p.children(func(child xml.StartElement) error {
		if child.Name.Local != "status" {
			return p.skip()
		}
		text, err := p.text()
		status, message = attr(child, "status"), robotMessage(text)
		return err
	})
	if err != nil || status != "FAIL" && status != "SKIP" {
		return err
	}
	// Each test gets a copy of the message.
	if err := p.limits.kept.spend(int64(len(tests) * len(message))); err != nil {
		return err
	}
	tearDown(tests, status == "SKIP", message)
	return nil
}

// tearDown does to tests what Robot does when a teardown of their suite fails or skips.
func tearDown(tests []result, skips bool, message string) {
	failed, skipped := "Parent suite teardown failed:\n"+message, "Skipped in parent suite teardown:\n"+message
	for i, test := range tests {
		if skips {
			tests[i].Status, tests[i].messages = Skipped, append([]string{skipped}, test.messages...)
		} else if test.Status != Skipped {
			tests[i].Status, tests[i].messages = Failed, append(test.messages, failed)
		}
	}
}

func robotMessage(text string) string {
	if rich, ok := strings.CutPrefix(text, "*HTML*"); ok {
		rich = strings.NewReplacer("<br>", "\n", "<hr>", "\n").Replace(rich)
		text = html.UnescapeString(markup.ReplaceAllString(rich, ""))
	}
	return plain(text)
}

func (p *robotParser) test(e xml.StartElement, groups []string, source string) error {
	res := result{Test: Test{Title: attr(e, "name"), Groups: groups, File: slashes(source), Status: Skipped}}
	res.Line, _ = strconv.Atoi(attr(e, "line")) // Robot 4 gives none
	res.source, p.running = fromOwn, res.Title  // xunit lists no file
	if err := p.limits.admit(res); err != nil {
		return err
	}
	err := p.children(func(child xml.StartElement) error {
		if child.Name.Local != "status" {
			return p.skip()
		}
		message, err := p.text()
		switch status := attr(child, "status"); {
		case status == "FAIL":
			res.Status = Failed
		case status == "PASS" && oldFailure.MatchString(message):
			res.Status = Flaky
		case status == "PASS":
			res.Status, message = Passed, ""
		}
		res.messages = []string{robotMessage(message)}
		return err
	})
	if err == nil {
		p.run.results = append(p.run.results, res)
		p.running = ""
	}
	return err
}

// MethodName returns a Java test's name without what a report adds for its parameters: adds(String)[2].
func MethodName(title string) string {
	if at := strings.IndexAny(title, "([{"); at > 0 {
		return title[:at]
	}
	return title
}

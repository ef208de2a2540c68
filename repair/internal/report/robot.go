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
	robotRoot = regexp.MustCompile(`^(?s:\s|\x{FEFF}|<\?.*?\?>|<!--.*?-->)*<robot[\s>]`)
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
}

// parseRobot keeps the finished tests of a report that is cut off, as it is when CI ends the run.
func parseRobot(text []byte, l *limits) (run, error) {
	p := robotParser{xmlReader: newXMLReader(text), limits: l}
	_, err := p.root()
	if err == nil {
		err = p.suite(nil, "")
	}
	if err == nil || errors.Is(err, errLimit) {
		return p.run, err
	}
	line, _ := p.decoder.InputPos()
	if len(p.run.results) == 0 {
		return run{}, &damageError{"Robot Framework report", line, errors.New("no test in it has ended")}
	}
	gap := fmt.Sprintf("the Robot Framework report is damaged or cut off at line %d, so the tests from there on are missing", line)
	if p.running != "" {
		gap += fmt.Sprintf("; %q had begun", p.running)
	}
	p.run.errors = append(p.run.errors, gap)
	return p.run, nil
}

func (p *robotParser) suite(names []string, source string) error {
	return p.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "suite":
			return p.suite(append(slices.Clip(names), attr(child, "name")), attr(child, "source"))
		case "test":
			return p.test(child, names, source)
		}
		return p.skip()
	})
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
		if rich, ok := strings.CutPrefix(message, "*HTML*"); ok {
			message = html.UnescapeString(markup.ReplaceAllString(strings.NewReplacer("<br>", "\n", "<hr>", "\n").Replace(rich), ""))
		}
		res.messages = []string{plain(message)}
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

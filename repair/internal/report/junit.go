package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// titleSeparator joins a test's groups and title in Playwright's JUnit.
const titleSeparator = " › "

var (
	markupStart = regexp.MustCompile(`(?m)(?:^|\r)(?:[ \t]|\x1b\[[0-9;?]*[A-Za-z])*<(?:\?xml|!--|!DOCTYPE|testsuites?>|` +
		`[A-Za-z][\w:.-]*(?:[\s/]|>\s*[<\n]))`)
	junitRoot  = regexp.MustCompile(`^(?s:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*<testsuites?[\s/>]`)
	scriptFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
)

// junitStart returns the offset of the first XML in text if its root is JUnit's, else -1.
func junitStart(text []byte) int {
	if !bytes.Contains(text, []byte("<testsuite")) {
		return -1
	}
	found := markupStart.FindIndex(text)
	if found == nil {
		return -1
	}
	start := found[0] + bytes.IndexByte(text[found[0]:], '<')
	if !junitRoot.Match(text[start:min(len(text), start+headSize)]) {
		return -1
	}
	return start
}

// junitScope is what a suite passes down to its cases.
type junitScope struct {
	suites     []string
	host, file string
}

// junitParser reads the dialects of Playwright, Surefire, pytest, Robot Framework, WebdriverIO, and
// mocha-junit-reporter, which Cypress has.
type junitParser struct {
	*xmlReader
	limits *limits
	run    run
	hosts  []string // of each result
	mocha  mochaSuites
}

func parseJUnit(text []byte, start int, l *limits) (run, error) {
	p := junitParser{xmlReader: newXMLReader(text[start:]), limits: l}
	var err error
	// Reports that were joined end to end have several roots; anything else that follows is a log.
	for err == nil && p.ahead("<testsuite") {
		var root xml.StartElement
		if root, err = p.root(); err == nil {
			err = p.suite(root, junitScope{})
		}
	}
	if err == nil {
		p.nameProjects()
		return p.run, nil
	}
	return run{}, p.damaged("JUnit report", bytes.Count(text[:start], []byte("\n")), err)
}

// nameProjects keeps the same test on two hosts apart.
func (p *junitParser) nameProjects() {
	if !slices.ContainsFunc(p.hosts, func(host string) bool { return host != p.hosts[0] }) {
		return
	}
	for i, host := range p.hosts {
		p.run.results[i].Project = host
	}
}

func (p *junitParser) suite(e xml.StartElement, scope junitScope) error {
	if name := attr(e, "name"); name != "" && e.Name.Local == "testsuite" {
		scope.suites = append(slices.Clip(scope.suites), name)
	}
	p.mocha.open(e)
	// pytest's names are unique. It repeats one for an error in teardown, and for each rerun.
	p.run.uniqueNames = p.run.uniqueNames || attr(e, "name") == "pytest"
	scope.host = cmp.Or(attr(e, "hostname"), scope.host)
	scope.file = cmp.Or(attr(e, "file"), attr(e, "filepath"), scope.file, p.mocha.file)
	return p.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "testsuite", "testsuites":
			return p.suite(child, scope)
		case "testcase":
			return p.testCase(child, scope)
		case "properties":
			return p.children(func(property xml.StartElement) error {
				if attr(property, "name") == "file" {
					scope.file = attr(property, "value")
				}
				return p.skip()
			})
		case "error", "failure":
			message, err := p.problem(child)
			p.run.errors = append(p.run.errors, cmp.Or(message, noMessage))
			return err
		}
		return p.skip()
	})
}

func (p *junitParser) testCase(e xml.StartElement, scope junitScope) error {
	res := identify(e, scope)
	if groups, title, ok := p.mocha.split(attr(e, "name"), attr(e, "classname")); ok {
		res.Groups, res.Title = groups, title
	}
	if err := p.limits.admit(res); err != nil {
		return err
	}
	var failed, flaked, skipped bool
	var stderr string
	err := p.children(func(child xml.StartElement) (err error) {
		switch child.Name.Local {
		case "failure", "error":
			failed = true
		case "flakyFailure", "flakyError", "rerunFailure", "rerunError":
			flaked = true
		case "system-err":
			stderr, err = p.text()
			return err
		case "skipped":
			skipped = true
			return p.skip()
		default:
			return p.skip()
		}
		message, err := p.problem(child)
		res.messages = append(res.messages, message)
		return err
	})
	switch {
	case failed:
		res.Status, res.Method = Failed, methodIn(res.messages[0], attr(e, "classname"), res.Title)
		// WebdriverIO puts the stack there.
		if len(res.messages) == 1 && strings.Contains(stderr, res.messages[0]) {
			res.messages[0] = plain(stderr)
		}
	case skipped:
		res.Status, res.messages = Skipped, nil
	case flaked:
		res.Status = Flaky
	default:
		res.Status = Passed
	}
	if res.Line == 0 && len(res.messages) > 0 {
		res.Line = declaredAt(res.messages[0], res.File)
	}
	if failed && p.run.addHook(res, len(p.run.results)-1) {
		p.hosts = append(p.hosts, slices.Repeat([]string{scope.host}, len(p.run.results)-len(p.hosts))...)
		return err
	}
	p.run.results = append(p.run.results, res)
	p.hosts = append(p.hosts, scope.host)
	return err
}

// methodIn returns the outermost method of a class in a Java stack trace, for a test that Gradle has reported under its
// display name. For any other it returns "".
func methodIn(trace, class, title string) (method string) {
	for _, frame := range javaFrame.FindAllStringSubmatch(trace, -1) {
		if frame[1] == class && strings.Contains(MethodName(title), " ") {
			method = frame[2]
		}
	}
	return method
}

var javaFrame = regexp.MustCompile(`(?m)^\s*at (?:\w+//)?([\w.$]+)\.(\w+)\(`)

// identify names the test of a testcase element.
func identify(e xml.StartElement, scope junitScope) result {
	name, class := attr(e, "name"), attr(e, "classname")
	res := result{source: fromJUnit}
	if line, err := strconv.Atoi(attr(e, "line")); err == nil && line > 0 {
		res.Line = line
	}
	file := cmp.Or(attr(e, "file"), scope.file)
	if scriptFile.MatchString(class) { // Playwright: the class is the file, and the host the project.
		titles := strings.SplitN(strings.TrimPrefix(name, "["+scope.host+"] "), titleSeparator, maxDepth)
		res.Title, res.Project = titles[len(titles)-1], scope.host
		if len(titles) > 1 {
			res.Groups = titles[:len(titles)-1]
		}
		file = cmp.Or(file, class)
	} else {
		res.Title, res.Groups = name, scope.suites
		repeats := class == name || slices.Contains(scope.suites, class) || class == strings.Join(scope.suites, ".")
		if class != "" && !repeats {
			res.Groups = append(slices.Clip(scope.suites), class)
		}
	}
	if file != "" {
		res.File = path.Clean(slashes(fromFileURL(file)))
	}
	res.listed = res.File
	return res
}

// fromFileURL returns the path in a file: address, and any other name as it is. WebdriverIO's are not
// well formed, as in file://./test/a.js.
func fromFileURL(name string) string {
	rest, isURL := strings.CutPrefix(name, "file://")
	if unescaped, err := url.PathUnescape(rest); isURL && err == nil {
		return unescaped
	}
	return rest
}

// problem reads a failure or error element.
func (p *junitParser) problem(e xml.StartElement) (string, error) {
	if err := p.limits.results.spend(1); err != nil {
		return "", err
	}
	summary := plain(attr(e, "message"))
	text, err := p.text()
	text = plain(text)
	// That type's summary is only the test's name.
	if strings.Contains(text, summary) || attr(e, "type") == "FAILURE" && text != "" {
		return text, err
	}
	return strings.TrimSpace(summary + "\n\n" + text), err
}

var position = regexp.MustCompile(`^:(\d+):\d+ › `)

// declaredAt finds the test's line in the heading that Playwright gives a failure:
// "[chromium] › cart.spec.ts:5:3 › adds a product".
func declaredAt(message, file string) int {
	heading, _, _ := strings.Cut(message, "\n")
	_, rest, _ := strings.Cut(slashes(heading), file)
	m := position.FindStringSubmatch(rest)
	if m == nil {
		return 0
	}
	line, err := strconv.Atoi(m[1])
	if err != nil {
		return 0
	}
	return line
}

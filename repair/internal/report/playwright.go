package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

type jsonReport struct {
	Config *struct{ ConfigFile, RootDir string }
	Suites []jsonSuite
	Errors []jsonError
}

type jsonSuite struct {
	Title, File string
	Suites      []jsonSuite
	Specs       []jsonSpec
}

type jsonSpec struct {
	Title, File string
	Line        int
	Tests       []jsonTest
}

type jsonTest struct {
	ProjectName, ExpectedStatus, Status string
	Results                             []jsonAttempt
}

type jsonAttempt struct {
	Status string
	Error  *jsonError
	Errors []jsonError
}

type jsonError struct{ Message, Stack, Value string }

func (e jsonError) text() string {
	if strings.Contains(e.Stack, e.Message) {
		return plain(cmp.Or(e.Stack, e.Value))
	}
	return plain(e.Message)
}

var (
	// objectStart finds a brace that opens a line, perhaps after another reporter's cursor codes.
	objectStart = regexp.MustCompile(`(?m)(?:^|\r)(?:[ \t]|\x1b\[[0-9;?]*[A-Za-z])*\{`)
	// reportStart matches how Playwright opens a report, and no other JSON that we know.
	reportStart = regexp.MustCompile(`^\{\s*"config"\s*:\s*\{\s*"(?:argv|configFile|rootDir)"`)
)

func mentionsPlaywrightKeys(text []byte) bool {
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	return has(`"config"`) && (has(`"suites"`) || has(`"rootDir"`) || has(`"configFile"`) || has(`"argv"`)) ||
		has(`"suites"`) && has(`"specs"`)
}

// parsePlaywright reads the JSON reports that start before an offset, passing over log lines around them.
func parsePlaywright(text []byte, before int, l *limits) ([]run, error) {
	if !mentionsPlaywrightKeys(text) {
		return nil, nil
	}
	var runs []run
	for at := 0; at < before; {
		found := objectStart.FindIndex(text[at:before])
		if found == nil {
			break
		}
		start := at + found[1] - 1
		var doc jsonReport
		length, err := decodeObject(text[start:], &doc)
		at = start + length
		object := text[start:min(at, len(text))]
		isReport := doc.Suites != nil && (doc.Config != nil || bytes.Contains(object, []byte(`"specs"`)) && doc.hasTests())
		switch {
		case errors.Is(err, errLimit):
			return nil, err
		case err != nil && (reportStart.Match(object) || bytes.Contains(object, []byte(`"expectedStatus"`))):
			var mismatch *json.UnmarshalTypeError
			if errors.As(err, &mismatch) {
				at = start + int(mismatch.Offset)
				err = fmt.Errorf("%s cannot be a %s", strings.ToLower(mismatch.Field), mismatch.Value)
			}
			return nil, damaged("Playwright JSON report", text, at, err)
		case err == nil && isReport:
			r, err := doc.run(l)
			if errors.Is(err, errLimit) {
				return nil, err
			} else if err != nil {
				return nil, damaged("Playwright JSON report", text, start, err)
			}
			runs = append(runs, r)
		}
	}
	return runs, nil
}

// decodeObject decodes the value that opens text, and returns how far it got: at least one byte.
func decodeObject(text []byte, doc *jsonReport) (int, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&limited{doc})
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax) && strings.Contains(err.Error(), "exceeded max depth"):
		return 1, errTooDeep
	case errors.As(err, &syntax):
		return max(1, int(syntax.Offset)-1), err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return len(text), err
	}
	return int(decoder.InputOffset()), err
}

func (doc *jsonReport) hasTests() bool {
	var has func(jsonSuite) bool
	has = func(s jsonSuite) bool { return len(s.Specs) > 0 || slices.ContainsFunc(s.Suites, has) }
	return slices.ContainsFunc(doc.Suites, has)
}

func (doc *jsonReport) run(l *limits) (run, error) {
	var r run
	for _, e := range doc.Errors {
		r.errors = append(r.errors, cmp.Or(e.text(), noMessage))
	}
	var testDir string
	if doc.Config != nil {
		testDir = relativeRoot(slashes(doc.Config.ConfigFile), slashes(doc.Config.RootDir))
	}
	for _, suite := range doc.Suites {
		// The outermost suite is the file that Playwright loads; a spec's own may be a helper's.
		listed := slashes(cmp.Or(suite.File, suite.Title))
		within := result{Test: Test{File: path.Join(testDir, listed)}, listed: listed, source: fromOwn}
		if err := suite.collect(&r, within, 1, l); err != nil {
			return run{}, err
		}
	}
	return r, nil
}

// relativeRoot returns rootDir relative to the project: the deepest folder
// that holds both it and the config. It returns "" if there is none.
func relativeRoot(configFile, rootDir string) string {
	config := strings.Split(path.Dir(configFile), "/")
	root := strings.Split(path.Clean(rootDir), "/")
	shared := 0
	for shared < min(len(config), len(root)) && strings.EqualFold(config[shared], root[shared]) {
		shared++
	}
	if shared == 0 || shared == 1 && path.Dir(configFile) != "/" && len(config) > 1 {
		return ""
	}
	return path.Join(root[shared:]...)
}

func (s *jsonSuite) collect(r *run, within result, depth int, l *limits) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			res := within
			res.Title, res.Project = spec.Title, test.ProjectName
			if spec.File == "" || slashes(spec.File) == within.listed {
				res.Line = max(0, spec.Line)
			}
			var err error
			if res.Status, res.messages, err = test.outcome(); err != nil {
				return fmt.Errorf("test %q: %w", oneLine(spec.Title), err)
			}
			if err := l.admit(res); err != nil {
				return err
			}
			r.results = append(r.results, res)
		}
	}
	for _, child := range s.Suites {
		inner := within
		if child.Title != "" {
			inner.Groups = append(slices.Clip(within.Groups), child.Title)
		}
		if err := child.collect(r, inner, depth+1, l); err != nil {
			return err
		}
	}
	return nil
}

// outcome trusts Playwright's own verdict, which accounts for retries and test.fail().
func (t *jsonTest) outcome() (Status, []string, error) {
	status := Failed
	switch t.Status {
	case "expected":
		if t.ExpectedStatus == "skipped" {
			return Skipped, nil, nil
		}
		return Passed, nil, nil
	case "skipped":
		return Skipped, nil, nil
	case "flaky":
		status = Flaky
	case "unexpected":
	default:
		return "", nil, fmt.Errorf("unknown status %q", oneLine(t.Status))
	}
	var messages []string
	for _, attempt := range t.Results {
		if attempt.Status == "passed" && t.ExpectedStatus == "failed" {
			messages = append(messages, "Expected to fail, but passed.")
		}
		// After a timeout, Error says only that; the locator is in a later one of Errors.
		for _, e := range attempt.Errors {
			messages = append(messages, e.text())
		}
		if len(attempt.Errors) == 0 && attempt.Error != nil {
			messages = append(messages, attempt.Error.text())
		}
	}
	return status, messages, nil
}

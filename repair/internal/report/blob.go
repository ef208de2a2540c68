package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
)

// blobVersion is the version of the format that every supported Playwright writes.
const blobVersion = 2

// blobEvent is a line of the report.jsonl in a blob report: one call of a reporter.
type blobEvent struct {
	Method string
	Params struct {
		Version int
		// ConfigFile is relative to RootDir.
		Config  struct{ ConfigFile, RootDir string }
		Project struct {
			Name   string
			Suites []blobEntry
		}
		Test   struct{ TestID, ExpectedStatus string }
		Result jsonAttempt
		Error  jsonError
	}
}

// blobEntry is a file, a group or, with an id, a test.
type blobEntry struct {
	TestID, Title string
	Location      struct {
		File string
		Line int
	}
	Entries []blobEntry
}

type blobParser struct {
	limits  *limits
	run     run
	testDir string
	// tests holds what is known of each of run's results, and byID their indexes.
	tests []jsonTest
	byID  map[string]int
	ended bool
}

// parseBlob reads a blob report's report.jsonl.
func parseBlob(text []byte, l *limits) (run, error) {
	p := blobParser{limits: l, byID: map[string]int{}}
	at := 0
	for line := range bytes.Lines(text) {
		if err := p.event(bytes.TrimSpace(line)); errors.Is(err, errLimit) || errors.Is(err, errBlobVersion) {
			return run{}, err
		} else if err != nil {
			return run{}, damaged("Playwright blob report", text, at, err)
		}
		at += len(line)
	}
	if !p.ended {
		return run{}, damaged("Playwright blob report", text, at, errors.New("it ends before the run does"))
	}
	for i, test := range p.tests {
		test.Status = test.verdict()
		p.run.results[i].Status, p.run.results[i].messages, _ = test.outcome() // it knows every verdict
	}
	return p.run, nil
}

var errBlobVersion = errors.New("convert it with `npx playwright merge-reports --reporter=json FOLDER > " +
	"results.json`, where FOLDER holds the blob zips")

func (p *blobParser) event(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	var e blobEvent
	if err := unmarshal(line, &e); err != nil {
		return err
	}
	switch e.Method {
	case "onBlobReportMetadata":
		if e.Params.Version != blobVersion {
			return fmt.Errorf("it is a Playwright blob report of version %d, and darn reads version %d; %w", e.Params.Version,
				blobVersion, errBlobVersion)
		}
	case "onConfigure":
		if config, root := slashes(e.Params.Config.ConfigFile), slashes(e.Params.Config.RootDir); config != "" {
			p.testDir = relativeRoot(path.Join(root, config), root)
		}
	case "onProject":
		for _, file := range e.Params.Project.Suites {
			listed := slashes(cmp.Or(file.Location.File, file.Title))
			within := result{
				Test: Test{File: path.Join(p.testDir, listed), Project: e.Params.Project.Name}, listed: listed, source: fromBlob,
			}
			if err := p.declare(file.Entries, within, 1); err != nil {
				return err
			}
		}
	case "onTestEnd":
		i, known := p.byID[e.Params.Test.TestID]
		if !known {
			return errors.New("a test ends that was never listed")
		}
		p.tests[i].ExpectedStatus, p.tests[i].Results = e.Params.Test.ExpectedStatus,
			append(p.tests[i].Results, e.Params.Result)
		return p.limits.results.spend(int64(len(e.Params.Result.Errors)))
	case "onError":
		p.run.errors = append(p.run.errors, cmp.Or(e.Params.Error.text(), noMessage))
	case "onEnd":
		p.ended = true
	}
	return nil
}

func (p *blobParser) declare(entries []blobEntry, within result, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for _, entry := range entries {
		res := within
		if entry.TestID == "" {
			if entry.Title != "" {
				res.Groups = append(slices.Clip(res.Groups), entry.Title)
			}
			if err := p.declare(entry.Entries, res, depth+1); err != nil {
				return err
			}
			continue
		}
		res.Title = entry.Title
		if slashes(entry.Location.File) == res.listed {
			res.Line = max(0, entry.Location.Line)
		}
		if err := p.limits.admit(res); err != nil {
			return err
		}
		p.byID[entry.TestID] = len(p.tests)
		p.tests = append(p.tests, jsonTest{})
		p.run.results = append(p.run.results, res)
	}
	return nil
}

// verdict works out from a test's attempts what Playwright's other reports say outright.
func (t *jsonTest) verdict() string {
	var asExpected, otherwise bool
	for _, attempt := range t.Results {
		switch attempt.Status {
		case t.ExpectedStatus:
			asExpected = true
		case "skipped", "interrupted":
		default:
			otherwise = true
		}
	}
	switch {
	case asExpected && otherwise:
		return "flaky"
	case asExpected:
		return "expected"
	case otherwise:
		return "unexpected"
	}
	return "skipped"
}

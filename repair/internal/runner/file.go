package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/report"
)

// FileRun is how the tests of one file went.
type FileRun struct {
	// OK is set if the run as a whole succeeded.
	OK bool
	// Tests says, by title, whether all tests with that title ran and passed. It is nil if the framework does not tell.
	Tests map[string]bool
	// Output is the end of what was printed.
	Output string
}

func (r *FileRun) note(title string, passed bool) {
	if r.Tests == nil {
		r.Tests = map[string]bool{}
	}
	earlier, seen := r.Tests[title]
	r.Tests[title] = passed && (earlier || !seen)
}

// FileRunner runs one file of tests, with no shim.
type FileRunner struct {
	// Name is what to call the framework.
	Name string

	setup   Setup
	file    string
	command []string
	// report is where the command leaves its results, or empty. stale holds what it must not find from an earlier run.
	report string
	stale  []string
	suite  Suite
}

// OpenFile finds out how to run a file, named from setup.Dir. A setup.Command is run as it is, and only its exit status
// counts. A Playwright test runs on setup.URL, or with none as its config says.
func OpenFile(ctx context.Context, setup Setup, file string) (r *FileRunner, err error) {
	r = &FileRunner{setup: setup, file: file, report: filepath.Join(setup.Scratch, "report.xml")}
	// A cached module would hide an edit that is made within the same second.
	r.setup.Env = append(slices.Clone(setup.Env), "PYTHONDONTWRITEBYTECODE=1", "FORCE_COLOR=0")
	if setup.URL != "" {
		r.setup.Env = append(r.setup.Env, "BASE_URL="+setup.URL, "PLAYWRIGHT_TEST_BASE_URL="+setup.URL,
			"PYTEST_BASE_URL="+setup.URL)
	}
	switch {
	case setup.Command != "":
		r.Name, r.command, r.report = "the given command", []string{"sh", "-c", setup.Command}, ""
	case path.Ext(file) == ".java":
		err = r.useMaven()
	case path.Ext(file) == ".py":
		r.usePython(ctx)
	default:
		err = r.useNode(ctx)
	}
	return r, err
}

func (r *FileRunner) useMaven() error {
	if !exists(filepath.Join(r.setup.Dir, "pom.xml")) {
		return fmt.Errorf("%s has no pom.xml; say how to run the tests with --command, as in --command './gradlew test'",
			r.setup.Name)
	}
	target := filepath.Join(r.setup.Dir, "target")
	r.Name, r.report, r.stale = "Maven", filepath.Join(target, "surefire-reports"),
		[]string{filepath.Join(target, "test-classes")}
	r.command = []string{mavenProgram(r.setup.Dir), "--batch-mode", "--quiet", "test", "-Dtest=" +
		strings.TrimSuffix(path.Base(r.file), ".java"), "-Dsurefire.rerunFailingTestsCount=0"}
	r.setup.Env = append(r.setup.Env, "MAVEN_OPTS=-XX:TieredStopAtLevel=1 "+process.Getenv(r.setup.Env, "MAVEN_OPTS"))
	// The copy's classes would look newer than their source.
	return os.RemoveAll(target)
}

func (r *FileRunner) usePython(ctx context.Context) {
	python := interpreterIn(r.setup.Dir)
	// An editable install would lead back to the user's folder.
	r.setup.Env = append(r.setup.Env,
		"PYTHONPATH="+strings.TrimSuffix(filepath.Join(r.setup.Dir, "src")+":"+process.Getenv(r.setup.Env, "PYTHONPATH"),
			":"))
	r.Name, r.command = "pytest", []string{
		python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--maxfail=0", "--junitxml=" + r.report, "./" + r.file,
	}
	const probe = "import importlib.util as u; print(bool(u.find_spec('pytest')))"
	// The run says what else is wrong.
	if output, _ := execute(ctx, r.setup.Dir, r.setup.Env, python, "-c", probe); output == "False" {
		r.Name, r.command, r.report = "unittest", []string{python, "-m", "unittest", "-v", r.file}, ""
	}
}

var imported = regexp.MustCompile(
	`(?:from|require\()\s*['"](node:test|vitest|@jest/globals|mocha|@playwright/test)['"]`)

func (r *FileRunner) useNode(ctx context.Context) (err error) {
	files := os.DirFS(r.setup.Dir)
	source, _ := os.ReadFile(filepath.Join(r.setup.Dir, r.file))           // the caller has read it
	manifest, _ := os.ReadFile(filepath.Join(r.setup.Dir, "package.json")) // node:test needs none
	var own struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal(manifest, &own)
	name := strings.TrimSuffix(strings.TrimPrefix(append(imported.FindStringSubmatch(string(source)), "", "")[1], "@"),
		"/globals")
	if name == "" && framework.Config(files, framework.Playwright.Config) != "" &&
		regexp.MustCompile(`async\s*\(\s*\{`).Match(source) {
		name = "playwright/test"
	}
	for _, where := range []string{own.Scripts.Test, string(manifest)} {
		name = cmp.Or(name, strings.Trim(regexp.MustCompile(`(^|["\s])(vitest|jest|mocha)("|\s|$)`).FindString(where), `" `))
	}
	file := "./" + r.file
	switch r.Name = name; name {
	case "node:test":
		r.command = []string{"node", "--test", "--test-reporter=junit", "--test-reporter-destination=" +
			r.report, "--test-reporter=spec", "--test-reporter-destination=stdout", file}
		return nil
	case "mocha":
		r.command = []string{"mocha", "--no-bail", "--reporter=xunit", "--reporter-option=output=" + r.report, file}
	case "vitest":
		r.report += ".json"
		r.command = []string{
			"vitest", "run", "--no-cache", "--reporter=default", "--reporter=json", "--outputFile.json=" + r.report, file,
		}
	case "jest":
		r.report += ".json"
		r.command = []string{"jest", "--ci", "--json", "--outputFile=" + r.report, "--cacheDirectory=" +
			filepath.Join(r.setup.Scratch, "jest"), "--runTestsByPath", file}
	case "playwright/test":
		if r.Name = framework.Playwright.Name; r.setup.URL != "" {
			r.suite, err = Open(ctx, framework.Playwright, r.setup)
			return err
		}
		r.report += ".json"
		r.setup.Env = append(r.setup.Env, "PLAYWRIGHT_JSON_OUTPUT_NAME="+r.report)
		r.command = []string{"playwright", "test", "--retries=0", "--reporter=line,json", "--output=" +
			filepath.Join(r.setup.Scratch, "output"), regexp.QuoteMeta(r.file) + "$"}
	default:
		return fmt.Errorf("darn finds none of node:test, Mocha, Jest, Vitest and Playwright for %s; "+
			"say how to run it with --command", r.file)
	}
	if program := nodeProgram(r.setup.Dir, r.command[0]); program != "" {
		r.command[0] = program
		return nil
	}
	return fmt.Errorf("%s is not installed; run npm install (or your package manager's install) in %s",
		r.command[0], r.setup.Name)
}

// Run runs the file once.
func (r *FileRunner) Run(ctx context.Context) (*FileRun, error) {
	if r.suite != nil {
		return r.runSuite(ctx)
	}
	for _, old := range append(slices.Clip(r.stale), r.report) {
		if err := os.RemoveAll(old); err != nil {
			return nil, err
		}
	}
	output, ok, err := exitOf(ctx, r.setup.Dir, r.setup.Env, r.command[0], r.command[1:]...)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not on PATH; install it, or say how to run the tests with --command", r.command[0])
	} else if err != nil {
		return nil, err
	}
	run := &FileRun{OK: ok, Output: r.setup.tidy(output)}
	if r.report == "" {
		// Older versions of unittest succeed with no test.
		run.OK = ok && !strings.Contains(output, "Ran 0 tests")
		return run, nil
	}
	run.Tests = map[string]bool{}
	if r.Name == "jest" || r.Name == "vitest" {
		r.readJest(run)
	} else if reported, err := report.Read(r.report); err == nil { // with no report, nothing has passed
		for _, t := range reported.Tests {
			if ext := path.Ext(r.file); ext == ".java" || ext == ".py" {
				t.Title = report.MethodName(t.Title)
			}
			run.note(t.Title, t.Status == report.Passed)
		}
	}
	return run, nil
}

// readJest reads the JSON that Jest and Vitest write.
func (r *FileRunner) readJest(run *FileRun) {
	var results struct {
		TestResults []struct {
			AssertionResults []struct{ Title, Status string }
		}
	}
	data, _ := os.ReadFile(r.report) // with no report, nothing has passed
	_ = json.Unmarshal(data, &results)
	for _, file := range results.TestResults {
		for _, t := range file.AssertionResults {
			run.note(t.Title, t.Status == "passed")
		}
	}
}

func (r *FileRunner) runSuite(ctx context.Context) (*FileRun, error) {
	run := &FileRun{Tests: map[string]bool{}}
	tests, err := r.suite.List(ctx)
	if err != nil {
		run.Output = err.Error() // a change may keep the file from loading
		return run, ctx.Err()
	}
	tests = slices.DeleteFunc(tests, func(t Test) bool { return t.File != r.file || t.Browser != "chromium" })
	if len(tests) == 0 {
		run.Output = "Playwright runs none of them in Chromium."
		return run, nil
	}
	outcome, err := r.suite.Run(ctx, Run{On: deploy.Head(r.setup.URL), Tests: tests})
	if err != nil {
		return nil, err
	}
	run.OK, run.Output = len(outcome.Errors) == 0, strings.Join(outcome.Errors, "\n")
	for _, t := range tests {
		run.note(t.Title, outcome.Results[t.ID].Passed)
		run.Output = cmp.Or(run.Output, outcome.Results[t.ID].Error)
	}
	return run, nil
}

// Package repair is darn's pipeline: it finds out why UI tests fail, repairs those that the
// interface's change broke, and proves each repair. It knows no GitHub, queue or database.
package repair

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/internal/chromium"
	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/bypass"
	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/probe"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/source"
	"github.com/darn-ci/darn/repair/internal/workspace"
)

// IgnoreTag opts a test out of repairs in every project.
const IgnoreTag = "@darn-ignore"

// Options say what to heal. Dir is required, and so is URL unless Reports hold traces.
type Options struct {
	Dir     string
	URL     string
	BaseURL string // a deployment where the tests pass
	// App and BaseApp are the builds of a mobile app where the tests fail and pass. URL is then an Appium server.
	App, BaseApp string
	// Baseline is a file from Record, or a folder or zip of passing traces, for when there is no BaseURL. The default is BaselineFile in Dir.
	Baseline string
	// KeepValues has Record write the values that the tests typed and fetched, masked.
	KeepValues bool
	AppDiff    string   // the app's change, as a unified diff
	Reports    []string // without any, the suite is run
	Hint       string

	AcceptWording bool
	AcceptAll     bool
	// Screenshots asks for pictures of each change. They show whatever the page shows.
	Screenshots bool
	// IgnorePaths are globs, relative to Dir, of files that are neither edited nor repaired.
	IgnorePaths []string
	IgnoreTags  []string
	// IgnoreTests and OnlyTests hold titles, or parts of them, in any letter case. With OnlyTests, other failures are left out of the result.
	IgnoreTests []string
	OnlyTests   []string

	// Origins are addresses in the tests that stand for the deployment, like https://staging.example.com.
	Origins []string
	// Command, if set, is a shell command that starts the framework in place of the usual one.
	Command string

	Browser string // found if empty
	Model   Model
	// Transcript, if set, is given a line of JSON for each request to the model. Its errors are ignored.
	Transcript io.Writer
	// Env is the environment of the tests. darn's own settings are taken out of it.
	Env []string
	// Progress, if set, is given a line for each stage and each find. It may be called concurrently.
	Progress func(line string)
}

// Model names an OpenAI-compatible model. None is called if Name is empty.
type Model = chat.Model

// job is one heal.
type job struct {
	Options
	framework framework.Framework
	files     fs.FS // the user's own, which are only read
	workspace *workspace.Workspace
	gate      *bypass.Gate // nil unless the deployments take headers
	suite     runner.Suite
	session   *probe.Session

	// unreachable is set if there are only traces to go by, and says why.
	unreachable error
	// traced is set if the baseline is made of traces.
	traced   bool
	recorded []recording.Test
	tests    []runner.Test
	passed   map[string]bool // the tests known to pass without a patch
	cases    []*testCase
	alsoRan  []runner.Test
	notices  []string
	runs     int
	runsOf   map[string]int
}

// testCase is a failing test on its way to a verdict.
type testCase struct {
	runner.Test
	// blocked is set if the test only failed to start, behind one that failed.
	blocked bool
	probe.Account
	// knockedOut holds, for each fix that was tried, whether the test failed when its action was skipped.
	knockedOut map[*probe.Fix]bool
	verdict    Verdict
}

func (c *testCase) settle(f *probe.Finding) {
	c.Finding = f
	c.verdict = map[probe.Cause]Verdict{probe.Undecided: Unrepaired, probe.Broken: Bug, probe.Gone: Removed, probe.Environment: Environment}[f.Cause]
}

// Heal works on a copy of o.Dir, and changes nothing there; see Write. A failure that cannot be
// repaired is a verdict in the result. An error means that darn could not find out.
func Heal(ctx context.Context, o Options) (*Result, error) {
	return work(ctx, o, func(j *job) (*Result, error) {
		if err := j.openBaseline(); err != nil {
			return nil, err
		}
		stages := []func(context.Context) error{j.collect, j.recordBaseline, j.probe, j.knockOut, j.prove}
		if j.unreachable != nil {
			stages = []func(context.Context) error{j.diagnose}
		}
		for _, stage := range stages {
			if err := stage(ctx); err != nil {
				return nil, err
			}
		}
		r, err := j.result()
		if err == nil {
			r.Model = j.modelUsage()
		}
		return r, err
	})
}

// work sets up a job, has something done with it, and clears it away.
func work[T any](ctx context.Context, o Options, do func(*job) (*T, error)) (_ *T, err error) {
	j := &job{Options: o, files: os.DirFS(o.Dir), passed: map[string]bool{}, runsOf: map[string]int{}}
	secrets := secret.FromEnv(o.Env)
	secrets.Add(o.Model.Key)
	defer func() {
		if j.gate != nil {
			err = errors.Join(err, j.gate.Close())
		}
		if j.workspace != nil {
			err = errors.Join(err, j.workspace.Close())
		}
		if ctx.Err() != nil {
			err = ctx.Err()
		} else if err != nil {
			err = errors.New(secrets.Redact(err.Error()))
		}
	}()
	if err := j.prepare(ctx, secrets); err != nil {
		return nil, err
	}
	return do(j)
}

func (j *job) modelUsage() ModelUsage {
	if j.session.Model == nil {
		return ModelUsage{}
	}
	return usageOf(j.session.Model, j.Model.Name)
}

func usageOf(client *llm.Client, name string) ModelUsage {
	used, median := client.Spent()
	return ModelUsage{
		Name: name, Calls: used.Calls, PromptTokens: used.PromptTokens, CompletionTokens: used.CompletionTokens,
		MedianPromptTokens: median, Cost: used.Cost,
	}
}

// prepare checks the input, cheapest first, and sets up the copy that the tests run in.
func (j *job) prepare(ctx context.Context, secrets *secret.Set) error {
	if info, err := os.Stat(j.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the one that holds the suite", j.Dir)
	}
	for _, glob := range j.IgnorePaths {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid path pattern; write it like tests/legacy/**", glob)
		}
	}
	origins, err := parseOrigins(j.Origins)
	if err != nil {
		return err
	}
	diff, err := appdiff.Parse(j.AppDiff)
	if err != nil {
		return fmt.Errorf("read the app's diff: %w", err)
	}
	f, undetected := framework.Detect(j.files, j.Dir)
	if j.framework = f; !f.Mobile() {
		if j.Browser, err = chromium.Find(j.Browser); err != nil {
			return err
		}
	}
	if j.URL == "" {
		j.URL, j.unreachable = nowhere, errors.New("there is no deployment to test; name one with --url")
	} else if err := checkURL("--url", j.URL); err != nil {
		return err
	} else if f.Mobile() {
		j.unreachable = checkAppium(ctx, j.URL)
	} else {
		j.unreachable = reach(ctx, "--url", j.URL)
	}
	if j.unreachable != nil && !CanDiagnose(j.Reports) {
		return j.unreachable
	}
	if j.BaseURL != "" {
		if err := checkURL("--base-url", j.BaseURL); err != nil {
			return err
		}
	}
	if undetected != nil {
		return undetected
	}
	if err := j.prepareApps(); err != nil {
		return err
	}
	if j.workspace, err = workspace.Copy(ctx, j.Dir); err != nil {
		return err
	}
	env := slices.DeleteFunc(slices.Clone(j.Env), func(v string) bool { return strings.HasPrefix(v, "DARN_") })
	code, scripts := openCode(j.files, j.framework)
	setup := runner.Setup{
		Dir: j.workspace.Dir, Name: j.Dir, Scratch: j.workspace.Scratch, URL: j.URL, Browser: j.Browser, Env: env,
		Command: j.Command, Origins: origins, Script: scripts,
	}
	if err := j.openGate(ctx, &setup, secrets); err != nil {
		return err
	}
	if j.suite, err = runner.Open(ctx, j.framework, setup); err != nil {
		return err
	}
	j.session = &probe.Session{
		URL: j.URL, Project: code, Diff: diff, Secrets: secrets, Hint: j.Hint, Pictures: j.Screenshots,
		Tests: map[string]runner.Test{}, Passing: j.passed, Errors: map[string]string{}, Protected: j.protected,
		LoadValues: j.loadValues, KeepValues: j.KeepValues,
		Found: func(site fmt.Stringer, before, after string) { j.say("  %s: %s → %s", site, before, after) },
	}
	if j.Model.Name != "" {
		j.session.Model = llm.New(j.Model, secrets.Redact, j.Transcript)
	}
	return nil
}

// openCode returns a suite's source, and for any framework but Playwright Test also what runs it by.
func openCode(files fs.FS, f framework.Framework) (patch.Code, *script.Project) {
	if f == framework.Playwright {
		return patch.Playwright(source.Open(files)), nil
	}
	scripts := script.Open(files, f)
	return patch.Script(scripts), scripts
}

func (j *job) protected(file string) bool {
	return slices.ContainsFunc(j.IgnorePaths, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

func (j *job) say(format string, args ...any) {
	if j.Progress != nil {
		j.Progress(j.session.Secrets.Redact(fmt.Sprintf(format, args...)))
	}
}

// run runs tests once on the new version, and runBase on the old.
func (j *job) run(ctx context.Context, tests []runner.Test, observer runner.Observer) (*runner.Outcome, error) {
	return j.start(ctx, runner.Run{URL: j.URL, App: j.App, Tests: tests, Observer: observer})
}

func (j *job) runBase(ctx context.Context, tests []runner.Test, observer runner.Observer) (*runner.Outcome, error) {
	return j.start(ctx, runner.Run{URL: j.BaseURL, App: j.BaseApp, Tests: tests, Observer: observer})
}

// start makes a run, and counts that.
func (j *job) start(ctx context.Context, run runner.Run) (*runner.Outcome, error) {
	run.Finished = func(id string, r runner.Result) {
		j.say("  %s %s", map[bool]string{true: "passed", false: "failed"}[r.Passed], j.session.Tests[id].Title)
	}
	outcome, err := j.suite.Run(ctx, run)
	if err != nil {
		return nil, fmt.Errorf("run the tests: %w", err)
	}
	j.runs++
	for id := range outcome.Results {
		j.runsOf[id]++
	}
	return outcome, nil
}

// open returns the cases that have no verdict yet and pass the test.
func (j *job) open(test func(*testCase) bool) []*testCase {
	return slices.DeleteFunc(slices.Clone(j.cases), func(c *testCase) bool { return c.verdict != "" || !test(c) })
}

func testsOf(cases []*testCase) []runner.Test {
	tests := make([]runner.Test, len(cases))
	for i, c := range cases {
		tests[i] = c.Test
	}
	return tests
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

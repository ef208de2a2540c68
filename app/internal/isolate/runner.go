// Package isolate runs a repository's code away from the service's secrets: the install of its dependencies,
// and `darn heal`. They run under bubblewrap, in a Kubernetes Job, or as plain child processes.
package isolate

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/app/internal/netguard"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

const (
	installTimeout = 15 * time.Minute
	transcriptFile = "transcript.jsonl"
)

// Runner runs jobs.
type Runner struct {
	// Darn is the path of the darn binary.
	Darn string
	// Environ is the service's environment. Children get only the variables on a fixed list.
	Environ []string
	// Model is reached by jobs through a relay, which keeps its key and holds them to a budget.
	Model config.Model
	// Sandbox is nil for plain child processes, which have the rights of this one.
	Sandbox Sandbox
	// Guard refuses sites at private addresses. It is also the transport for the service's own requests to them.
	Guard *netguard.Guard
}

// Sandbox is a *Bubblewrap or a *Kubernetes.
type Sandbox interface {
	heal(ctx context.Context, r Runner, job Job) (*repair.Result, error)
}

// Job is the input of one run of `darn heal`. Its folders are absolute.
type Job struct {
	// Checkout is the repository, and Suite the folder in it that holds the tests' config.
	Checkout, Suite string
	// Scratch is an empty folder outside the checkout, which the caller removes afterwards.
	Scratch string
	// Repo is the repository's id. Fork is set if the commit comes from another one.
	Repo int64
	Fork bool
	// Reports are files and folders. With none, the whole suite is run.
	Reports []string
	// URL is the preview or the Appium server. It is empty if there are only traces to go by.
	URL string
	// BaseURL and Base, a commit, may be empty.
	BaseURL, Base string
	// App and BaseApp are the files of a mobile app's builds, if any.
	App, BaseApp string
	// Settings are the repository's own for the suite.
	Settings config.Suite
	// Budget is the repository's, and Suites the number of suites that share it. 0 stands for 1.
	Budget config.Budget
	Suites int
	// Secrets are the operator's for the repository. Its headers for URL go to BaseURL too.
	Secrets config.Secrets
	// With Explore, a folder of the suite, the job is `darn explore` into that. With Write, it is `darn write` of that text.
	Explore, Write string
	// Flags are further ones for the command, each as --name or --name=value. A sandbox has no file that they name.
	Flags []string
	// Transcript, if set, is given the job's own account of its questions to the model, even if it fails.
	Transcript *string
}

// inputs points to each path that a job reads beside its checkout.
func (j *Job) inputs() (paths []*string) {
	for i := range j.Reports {
		paths = append(paths, &j.Reports[i])
	}
	return slices.DeleteFunc(append(paths, &j.App, &j.BaseApp), func(path *string) bool { return !filepath.IsAbs(*path) })
}

// Stage is a part of a job.
type Stage string

// The stages.
const (
	Install Stage = "install"
	Heal    Stage = "heal"
)

// Failure is a job's own failure, which running it again would repeat.
type Failure struct {
	Stage Stage
	// Command is what was run, in short, and Cause how it ended: "exited with status 1".
	Command, Cause string
	// Log is the end of its output.
	Log string
}

func (f *Failure) Error() string { return f.Command + " " + f.Cause }

// Heal installs the suite's dependencies and runs `darn heal` on it. The result is untrusted, and so
// is the checkout afterwards. An error that is not a *Failure is the machine's or the context's.
func (r Runner) Heal(ctx context.Context, job Job) (*repair.Result, error) {
	for _, site := range []string{job.URL, job.BaseURL} {
		if err := r.Guard.Check(ctx, site); err != nil {
			return nil, &Failure{Stage: Heal, Command: "darn heal", Cause: "was not run, as a site is at a private address", Log: err.Error()}
		}
	}
	if r.Sandbox != nil {
		return r.Sandbox.heal(ctx, r, job)
	}
	return r.run(ctx, job, launchPlainly, nil)
}

// run does a job on this machine, with some more variables.
func (r Runner) run(ctx context.Context, job Job, launch launcher, more []string) (*repair.Result, error) {
	env, err := cleanEnv(r.Environ, job.Scratch)
	if err != nil {
		return nil, err
	}
	env = append(env, more...)
	steps := []install{{job.Suite, []string{"sh", "-c", job.Settings.Install}}}
	if job.Settings.Install == "" {
		if steps, err = installs(job.Checkout, job.Suite); err != nil {
			return nil, err
		}
	}
	hidden := hiding(job, env)
	for _, step := range steps {
		err := process{stage: Install, argv: step.argv, dir: step.dir, env: slices.Concat(env, variables(job.Secrets.Install)), timeout: installTimeout, hidden: hidden}.run(ctx, launch)
		if err != nil {
			return nil, err
		}
	}

	env = append(env, testSecrets(job)...)
	r.Model = job.Budget.Limit(r.Model, max(job.Suites, 1))
	if r.Model.Name != "" {
		relay, err := startRelay(ctx, r.Model)
		if err != nil {
			return nil, err
		}
		defer relay.close()
		env = append(env, "DARN_LLM_URL="+relay.url, "DARN_LLM_MODEL="+r.Model.Name, "DARN_LLM_KEY="+relay.token)
		env = append(env, config.LimitsEnv(r.Model)...)
		hidden = append(hidden, relay.token, "***")
	}
	resultFile := filepath.Join(job.Scratch, "result.json")
	heal := process{stage: Heal, argv: r.healArgs(job, resultFile), dir: job.Suite, env: env, timeout: job.Budget.HealTime(), hidden: hidden, okStatus: 1}
	err = heal.run(ctx, launch)
	if job.Transcript != nil {
		data, _ := readRegular(filepath.Join(job.Scratch, transcriptFile), maxResult) // there is none without a model
		*job.Transcript = strings.ToValidUTF8(hide(hidden, string(data)), "")
	}
	if err != nil {
		return nil, err
	}
	result, err := readResult(resultFile, hidden)
	if err != nil {
		return nil, unreadable(err, hidden)
	}
	return result, nil
}

func (r Runner) healArgs(job Job, resultFile string) []string {
	argv := []string{r.Darn, "heal", job.Suite, "--url=" + job.URL, "--json=" + resultFile}
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				argv = append(argv, "--"+name+"="+value)
			}
		}
	}
	if job.Explore != "" {
		argv = []string{r.Darn, "explore", "--url=" + job.URL, "--json=" + resultFile, "--out=" + job.Explore}
		flag("base-url", job.BaseURL)
		return append(argv, job.Flags...)
	}
	if job.Write != "" {
		argv = []string{r.Darn, "write", "--url=" + job.URL, "--json=" + resultFile}
		flag("command", job.Settings.Command)
		flag("origin", job.Settings.Origins...)
		flag("transcript", filepath.Join(job.Scratch, transcriptFile))
		return append(argv, "--", job.Write)
	}
	flag("base-url", job.BaseURL)
	flag("base", job.Base)
	flag("app", job.App)
	flag("base-app", job.BaseApp)
	flag("command", job.Settings.Command)
	flag("origin", job.Settings.Origins...)
	for _, glob := range job.Settings.Ignore.Paths {
		flag("ignore-path", string(glob))
	}
	flag("ignore-tag", job.Settings.Ignore.Tags...)
	flag("ignore-test", job.Settings.Ignore.Tests...)
	if r.Model.Name != "" {
		flag("transcript", filepath.Join(job.Scratch, transcriptFile))
	}
	flag("report", job.Reports...)
	return append(argv, job.Flags...)
}

// Check reports a tool that every job needs and this machine lacks.
func Check() error {
	for _, tool := range []string{"node", "npm"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not on PATH: install Node.js 20 or later, which jobs need to run tests", tool)
		}
	}
	return nil
}

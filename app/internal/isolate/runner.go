// Package isolate runs a repository's code for the service: the install of its dependencies, and
// `darn heal`. Each is a child process that is handed none of the service's secrets. There is no
// sandbox: a child has the rights of the service's user.
package isolate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

const (
	installTimeout = 15 * time.Minute
	maxResult      = 16 << 20
	transcriptFile = "transcript.jsonl"
)

// Runner runs jobs on this machine.
type Runner struct {
	// Darn is the path of the darn binary.
	Darn string
	// Environ is the service's environment. Children get only the variables on a fixed list.
	Environ []string
	// Model is reached by jobs through a relay, which keeps its key and holds them to a budget.
	Model config.Model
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
	// Flags are further ones for `darn heal`, each as --name or --name=value.
	Flags []string
	// Transcript, if set, is given the job's own account of its questions to the model, even if it fails.
	Transcript *string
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
	env, err := cleanEnv(r.Environ, job.Scratch)
	if err != nil {
		return nil, err
	}
	steps := []install{{job.Suite, []string{"sh", "-c", job.Settings.Install}}}
	if job.Settings.Install == "" {
		if steps, err = installs(job.Checkout, job.Suite); err != nil {
			return nil, err
		}
	}
	hidden := hiding(job, env)
	for _, step := range steps {
		err := process{stage: Install, argv: step.argv, dir: step.dir, env: slices.Concat(env, variables(job.Secrets.Install)), timeout: installTimeout, hidden: hidden}.run(ctx)
		if err != nil {
			return nil, err
		}
	}

	env = append(env, testSecrets(job)...)
	if r.Model = job.Budget.Limit(r.Model, max(job.Suites, 1)); r.Model.Name != "" {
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
	err = heal.run(ctx)
	if job.Transcript != nil {
		data, _ := readRegular(filepath.Join(job.Scratch, transcriptFile), maxResult) // there is none without a model
		*job.Transcript = strings.ToValidUTF8(hide(hidden, string(data)), "")
	}
	if err != nil {
		return nil, err
	}
	result, err := readResult(resultFile, hidden)
	if err != nil {
		return nil, &Failure{Stage: Heal, Command: "darn heal", Cause: "left no readable result", Log: hide(hidden, err.Error())}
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

func readResult(name string, hidden []string) (*repair.Result, error) {
	data, err := readRegular(name, maxResult)
	if err != nil {
		return nil, err
	}
	var result repair.Result
	if err := json.Unmarshal([]byte(hide(hidden, string(data))), &result); err != nil {
		return nil, err
	}
	if result.Schema != 1 {
		return nil, fmt.Errorf("the result has schema %d, not 1", result.Schema)
	}
	return &result, nil
}

// readRegular reads a file that repository code may have made. It refuses links, pipes and large files.
func readRegular(name string, limit int64) ([]byte, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", filepath.Base(name), limit>>20)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return data, errors.Join(err, file.Close())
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

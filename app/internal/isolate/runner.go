// Package isolate runs a repository's code away from the service's secrets: the install of its dependencies,
// and `darn heal`. They run under bubblewrap, in a Kubernetes Job, or as plain child processes.
package isolate

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/darn-ci/darn/app/internal/netguard"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair"
)

const installTimeout = 15 * time.Minute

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
	// Exhausted is set if it met a limit on memory, processes or disk.
	Exhausted bool
}

func (f *Failure) Error() string { return f.Command + " " + f.Cause }

// Heal installs the suite's dependencies and runs `darn heal` on it. The result is untrusted, and so
// is the checkout afterwards. An error that is not a *Failure is the machine's or the context's.
func (r Runner) Heal(ctx context.Context, job Job) (*repair.Result, error) {
	for _, site := range []string{job.URL, job.BaseURL} {
		if err := r.Guard.Check(ctx, site); err != nil {
			return nil, &Failure{
				Stage: Heal, Command: "darn heal", Cause: "was not run, as a site is at a private address", Log: err.Error(),
			}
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
	hidden := hiding(job, env)
	if err := job.install(ctx, launch, env, hidden); err != nil {
		return nil, err
	}

	env = append(env, testSecrets(job)...)
	r.Model = job.Budget.Limit(r.Model, max(job.Suites, 1))
	if r.Model.Name != "" {
		r.Model.Context = r.Model.Window(ctx) // the relay passes on nothing but questions
		relay, err := startRelay(ctx, r.Model)
		if err != nil {
			return nil, err
		}
		defer relay.close()
		env = append(env, "DARN_LLM_URL="+relay.url, "DARN_LLM_MODEL="+r.Model.Name, "DARN_LLM_KEY="+relay.token)
		env = append(env, config.LimitsEnv(r.Model)...)
		hidden = append(hidden, relay.token, "***")
	}
	argv := append([]string{r.Darn}, job.arguments(r.Model.Name != "")...)
	heal := process{
		stage: Heal, argv: argv, dir: job.Suite, env: env, timeout: job.Budget.HealTime(), hidden: hidden, okStatus: 1,
	}
	err = heal.run(ctx, launch)
	if job.Transcript != nil {
		data, _ := bounded.ReadRegular(filepath.Join(job.Scratch, transcriptFile), maxResult) // there is none without a model
		*job.Transcript = strings.ToValidUTF8(hide(hidden, string(data)), "")
	}
	if err != nil {
		return nil, err
	}
	result, err := readResult(filepath.Join(job.Scratch, resultFile), hidden)
	if err != nil {
		return nil, unreadable(err, hidden)
	}
	return result, nil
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

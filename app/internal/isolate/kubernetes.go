package isolate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/darn-ci/darn/app/internal/kube"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

const (
	// startTimeout is how long a pod has to be scheduled, pull its image and ask for its inputs.
	startTimeout = 10 * time.Minute
	// maxFailureText is in bytes, for what a pod says of its own failure.
	maxFailureText = 2 * keptBytes
)

// Kubernetes runs each job as a Job, whose pod calls this very process back.
type Kubernetes struct {
	jobs *kube.Jobs
	// url is the callback's, for pods.
	url      string
	callback callback
	poll     time.Duration
	// Close stops the callback.
	Close func()
}

// OpenKubernetes has the cluster check a Job without running it, and starts the callback.
func OpenKubernetes(ctx context.Context, settings config.Sandbox, jobs *kube.Jobs) (*Kubernetes, error) {
	if err := jobs.Try(ctx); err != nil {
		return nil, fmt.Errorf("%w: check DARN_JOB_TEMPLATE and the service account's role", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w: set DARN_JOB_LISTEN to a free address", err)
	}
	k := &Kubernetes{jobs: jobs, poll: 5 * time.Second}
	k.url = "http://" + net.JoinHostPort(settings.PodIP, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	server := &http.Server{
		Handler: &k.callback, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: startTimeout, IdleTimeout: time.Minute,
		MaxHeaderBytes: 16 << 10,
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // if it stops, pods fail and say so
	k.Close = func() {
		_ = server.Close()
		serving.Wait()
	}
	return k, nil
}

func (k *Kubernetes) heal(ctx context.Context, r Runner, job Job) (*repair.Result, error) {
	model := job.Budget.Limit(r.Model, max(job.Suites, 1))
	t := &grant{order: order{job, model}, relay: newRelay(model), outcome: make(chan outcome, 1)}
	t.order.Model.URL = ""
	t.order.Model.Key = ""
	t.order.Model.APIVersion = ""
	t.order.Job.Budget = config.Budget{Minutes: job.Budget.Minutes}
	t.order.Job.Suites = 1
	t.order.Job.Secrets.Headers = headersUsed(job)
	defer k.callback.admit(t)()

	// A Python suite's install has two commands.
	limit := startTimeout + 2*installTimeout + job.Budget.HealTime()
	name := "darn-repair-" + strings.ToLower(rand.Text()[:12])
	// A Job that outlives this is ended by its pod's next call, and removed by the cluster.
	defer func() { _ = k.jobs.Delete(context.WithoutCancel(ctx), name) }()
	err := k.jobs.Create(ctx, kube.Job{Name: name, Args: []string{InsideCommand}, Env: map[string]string{
		urlVariable: k.url, tokenVariable: t.relay.token,
	}, Limit: limit})
	if err != nil {
		return nil, err
	}
	o, err := k.await(ctx, name, t, limit)
	if err != nil {
		return nil, err
	}

	hidden := append(hiding(job, nil), t.relay.token, "***")
	if job.Transcript != nil {
		*job.Transcript = strings.ToValidUTF8(hide(hidden, o.Transcript[:min(len(o.Transcript), maxResult)]), "")
	}
	if f := o.Failure; f != nil {
		for _, text := range []*string{&f.Command, &f.Cause, &f.Log} {
			*text = hide(hidden, *text)
			*text = lastLines((*text)[:min(len(*text), maxFailureText)])
		}
		if f.Stage != Install {
			f.Stage = Heal
		}
		return nil, f
	}
	result, err := parseResult(o.Result, hidden)
	if err != nil {
		return nil, unreadable(err, hidden)
	}
	return result, nil
}

// headersUsed returns the repository's headers without those for other sites than the job's.
func headersUsed(job Job) map[config.Host]map[config.Header]config.HeaderValue {
	used := map[config.Host]map[config.Header]config.HeaderValue{}
	for host, headers := range job.Secrets.Headers {
		one := (config.Secrets{Headers: map[config.Host]map[config.Header]config.HeaderValue{host: headers}})
		if one.HeadersFor(job.URL) != nil {
			used[host] = headers
		}
	}
	return used
}

// await returns a pod's outcome, or why there will be none. It outlasts an API server that does not answer.
func (k *Kubernetes) await(ctx context.Context, name string, t *grant, limit time.Duration) (outcome, error) {
	stopped := func(cause string) (outcome, error) {
		return outcome{}, &Failure{Stage: Heal, Command: "darn heal", Cause: overLimit(cause).Error()}
	}
	for start, ticks := time.Now(), time.Tick(k.poll); ; {
		select {
		case o := <-t.outcome:
			return o, nil
		case <-ctx.Done():
			return outcome{}, ctx.Err()
		case <-ticks:
		}
		state, err := k.jobs.State(ctx, name)
		switch {
		case len(t.outcome) > 0:
		case state.Exceeded != "":
			cause := exhausted("for going over its pod's limit on " + state.Exceeded)
			return outcome{}, &Failure{Stage: Heal, Command: "darn heal", Cause: cause.Error(), Exhausted: true}
		case time.Since(start) > limit:
			return stopped(fmt.Sprintf("after %.0f minutes", limit.Minutes()))
		case state.Ended:
			return outcome{}, fmt.Errorf("the Job %s ended with no result: %s", name, state.Reason)
		case !t.fetched.Load() && time.Since(start) > startTimeout:
			return outcome{}, errors.Join(fmt.Errorf("the Job %s did not call %s in %.0f minutes: %s", name, k.url,
				startTimeout.Minutes(), state.Reason), err)
		}
	}
}

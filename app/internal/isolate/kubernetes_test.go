package isolate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/darn-ci/darn/app/internal/kube"
	"github.com/darn-ci/darn/config"
)

// cluster stands in for an API server with one Job. The test plays its pod.
type cluster struct {
	// created gets the pod's environment.
	created   chan []string
	podStatus atomic.Value
	deleted   atomic.Bool
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Query().Has("dryRun"):
	case r.Method == http.MethodPost:
		var job struct {
			Spec struct {
				Template struct {
					Spec struct {
						Containers []struct {
							Env []struct{ Name, Value string }
						}
					}
				}
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&job)
		env := []string{"PATH=" + os.Getenv("PATH")}
		for _, variable := range job.Spec.Template.Spec.Containers[0].Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		c.created <- env
	case r.Method == http.MethodDelete:
		c.deleted.Store(true)
	case strings.HasSuffix(r.URL.Path, "/pods"):
		fmt.Fprintf(w, `{"items":[{"status":{%s}}]}`, c.podStatus.Load())
	default:
		failed := "False"
		if c.podStatus.Load() != "" {
			failed = "True"
		}
		fmt.Fprintf(w, `{"status":{"conditions":[{"type":"Failed","status":%q}]}}`, failed)
	}
}

// startOn starts a job, and returns its pod's environment and a function that waits for the notices or the error.
func startOn(ctx context.Context, t *testing.T, c *cluster, runner Runner, job Job) ([]string, func() (string, error)) {
	c.created = make(chan []string, 1)
	c.podStatus.Store("")
	api := httptest.NewServer(c)
	t.Cleanup(api.Close)
	jobs, err := kube.New(&rest.Config{Host: api.URL}, []byte(`{"metadata":{"namespace":"darn"},"spec":{"template":{"spec":{"containers":[{}]}}}}`))
	must(t, err)
	k, err := OpenKubernetes(ctx, config.Sandbox{Listen: "127.0.0.1:0", PodIP: "127.0.0.1"}, jobs)
	must(t, err)
	t.Cleanup(k.Close)
	k.poll, runner.Sandbox = 50*time.Millisecond, k
	var notices string
	done := make(chan error, 1)
	go func() {
		result, err := runner.Heal(ctx, job)
		if err == nil {
			notices = strings.Join(result.Notices, "; ")
		}
		done <- err
	}()
	return <-c.created, func() (string, error) {
		err := <-done
		if !c.deleted.Load() {
			t.Error("the Job is left")
		}
		return notices, err
	}
}

func TestAPodGetsItsInputsAndTheModelAndHandsBackTheResult(t *testing.T) {
	t.Parallel()
	runner, job := scripted(t, `for arg; do case $arg in --transcript=*) echo asked > "${arg#*=}";; --report=*) report=${arg#*=};; esac; done
answer=$(node -e 'const e = process.env; fetch(e.DARN_LLM_URL + "/chat/completions", {method: "POST", body: "{}", headers: {authorization: "Bearer " + e.DARN_LLM_KEY}}).then(r => r.text()).then(console.log)')
echo "{\"schema\":1,\"notices\":[\"$(cat $report/junit.xml installed)\", \"$(readlink link)\", \"$answer\", \"$PASSWORD\", \"$DARN_LLM_JOB_CALLS\"]}" > $result`, "true")
	runner.Model = config.Model{URL: serving(t, "an answer").URL, Name: "small", Key: "dummy-secret"}
	job.Reports, job.Transcript, job.Suites = []string{writeFiles(t, map[string]string{"junit.xml": "a report"})}, new(string), 2
	job.Settings.Install, job.Secrets.Tests = "printf ' and packages' > installed", map[config.Variable]string{"PASSWORD": "the tests' own"}
	must(t, os.Symlink("/elsewhere", filepath.Join(job.Suite, "link")))

	env, wait := startOn(t.Context(), t, new(cluster), runner, job)
	must(t, work(t.Context(), runner.Darn, env))
	if got, err := wait(); got != "a report and packages; /elsewhere; an answer; ***; 50" || err != nil || *job.Transcript != "asked\n" {
		t.Errorf("got %q, %v, and the transcript %q", got, err, *job.Transcript)
	}
	if err := work(t.Context(), runner.Darn, env); !errors.Is(err, errDisowned) {
		t.Errorf("after the job, its token gives %v", err)
	}
}

func TestAJobsTokenReachesNothingElse(t *testing.T) {
	t.Parallel()
	runner, job := scripted(t, "", "true")
	runner.Model, runner.Environ = config.Model{URL: "http://127.0.0.1:1/dummy-secret", Name: "small", Key: "dummy-secret"}, []string{"DARN_DATABASE=dummy-secret"}
	job.Secrets.Headers = map[config.Host]map[config.Header]config.HeaderValue{"127.0.0.1": {"X": "for the preview"}, "other.test": {"X": "dummy-secret"}}
	env, wait := startOn(t.Context(), t, new(cluster), runner, job)
	s := service{lookup(env, urlVariable), lookup(env, tokenVariable)}

	var bundle bytes.Buffer
	must(t, s.call(t.Context(), "GET", "/inputs", nil, func(r io.Reader) error { _, err := bundle.ReadFrom(r); return err }))
	if given := bundle.String() + fmt.Sprint(env); strings.Contains(given, "dummy-secret") || !strings.Contains(given, "for the preview") {
		t.Errorf("the pod is given %q", given)
	}
	for _, path := range []string{"/inputs", "/", "/runs/", "/v1/models", "/result"} {
		if err := s.call(t.Context(), "GET", path, nil, nil); !strings.Contains(fmt.Sprint(err), "404") {
			t.Errorf("%s: %v", path, err)
		}
	}
	if err := (service{s.url, s.token + "x"}).call(t.Context(), "POST", "/result", nil, nil); !errors.Is(err, errDisowned) {
		t.Errorf("another token: %v", err)
	}
	must(t, s.call(t.Context(), "POST", "/result", []byte(`{"Result":{"schema":1,"tests":[{"changes":[3]}]}}`), nil))
	if _, err := wait(); fmt.Sprint(err) != "darn heal left no readable result" {
		t.Errorf("got %v", err)
	}
}

func TestAJobThatEndsWithNoResultSaysWhy(t *testing.T) {
	for name, c := range map[string]struct {
		podStatus, want string
		own             bool
	}{
		"install":   {"", "sh -c exited with status 7", true},
		"cancelled": {"", "context canceled", false},
		"memory":    {`"containerStatuses":[{"state":{"terminated":{"reason":"OOMKilled"}}}]`, "limit on memory", true},
		"disk":      {`"reason":"Evicted","message":"Usage of EmptyDir volume \"work\" exceeds the limit \"10Gi\"."`, "limit on disk", true},
		"node":      {`"reason":"Evicted","message":"The node was low on resource: memory."`, "no result: Evicted The node was low", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, job := scripted(t, "", "true")
			job.Settings.Install = "exit 7"
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			api := new(cluster)
			env, wait := startOn(ctx, t, api, runner, job)
			api.podStatus.Store(c.podStatus)
			switch name {
			case "install":
				must(t, work(ctx, runner.Darn, env))
			case "cancelled":
				cancel()
			}
			_, err := wait()
			if _, own := errors.AsType[*Failure](err); own != c.own || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %#v", err)
			}
		})
	}
}

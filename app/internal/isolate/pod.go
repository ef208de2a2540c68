package isolate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/darn-ci/darn/internal/clock"
)

// A pod finds its service by these variables.
const (
	urlVariable   = "DARN_JOB_URL"
	tokenVariable = "DARN_JOB_TOKEN"
)

// A pod asks this often whether its job still counts, and gives up after so many questions with no answer.
const (
	heartbeat = 5 * time.Second
	maxMissed = 12
)

var errDisowned = errors.New("the service no longer has this job")

// service is darn's, as a pod sees it.
type service struct{ url, token string }

// work does a job in its pod, as plain child processes, and hands back the outcome.
func work(ctx context.Context, darn string, environ []string) error {
	s := service{lookup(environ, urlVariable), lookup(environ, tokenVariable)}
	// A network policy may take a moment to let a new pod through.
	if err := s.await(ctx); err != nil {
		return err
	}
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	beating.Go(func() {
		for clock.Sleep(ctx, heartbeat) {
			if err := s.await(ctx); err != nil {
				stop(err)
			}
		}
	})

	dir, err := os.MkdirTemp("", "darn")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var o order
	if err := s.call(ctx, "GET", "/inputs", nil, func(bundle io.Reader) (err error) {
		o, err = readBundle(bundle, dir)
		return err
	}); err != nil {
		return fmt.Errorf("fetch the job's inputs: %w", err)
	}
	var out outcome
	o.Job.Transcript = &out.Transcript
	o.Model.URL = s.url + "/v1"
	o.Model.Key = s.token
	result, err := Runner{Darn: darn, Environ: environ, Model: o.Model}.Heal(ctx, o.Job)
	if err == nil {
		out.Result, err = json.Marshal(result)
	}
	if err != nil && !errors.As(err, &out.Failure) {
		return errors.Join(err, context.Cause(ctx))
	}
	data, err := json.Marshal(out)
	if err != nil {
		return err
	}
	return s.call(ctx, "POST", "/result", data, nil)
}

// await returns once the service says that the job still counts.
func (s service) await(ctx context.Context) (err error) {
	for range maxMissed {
		asking, cancel := context.WithTimeout(ctx, heartbeat)
		err = s.call(asking, "GET", "/alive", nil, nil)
		if err == nil || errors.Is(err, errDisowned) {
			cancel()
			return err
		}
		<-asking.Done() // so that the questions come no faster
		cancel()
	}
	return err
}

func (s service) call(ctx context.Context, method, path string, body []byte, read func(io.Reader) error) error {
	req, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+s.token)
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req) // with no proxy
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusUnauthorized:
		return errDisowned
	case resp.StatusCode != http.StatusOK:
		return fmt.Errorf("the service answered %s", resp.Status)
	case read != nil:
		return read(resp.Body)
	}
	return nil
}

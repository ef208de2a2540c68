package isolate

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/chat"
)

const (
	maxRelayBody = 4 << 20
	// Requests that fail cost nothing, and a client needs some to retry and to find the server's dialect.
	spareRequests = 100
	// A shorter key is a placeholder for a local server, and may well be a word in a reply.
	shortestKey = 12
)

// relayedFields are the fields of a chat request that reach the model. Others could choose another
// model, multiply the cost or stream.
var relayedFields = []string{
	"messages", "max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "stop",
	"response_format", "reasoning_effort", "tools", "tool_choice",
}

// imageData matches a screenshot, whose length says nothing of its tokens.
var imageData = regexp.MustCompile(`"url":"data:image/\w+;base64,[\w+/=]+"`)

// relay passes one job's chat requests to the model. The job knows it by a random token, which ends with it.
type relay struct {
	url, token string
	model      config.Model
	close      func()

	mu     sync.Mutex // held for a whole call, so that parallel calls cannot overdraw or fill the memory
	used   chat.Usage
	failed int
}

func newRelay(model config.Model) *relay {
	return &relay{token: "darn_job_" + rand.Text(), model: model.WithDefaults()}
}

// startRelay serves a new relay on loopback.
func startRelay(ctx context.Context, model config.Model) (*relay, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the model relay: %w", err)
	}
	r := newRelay(model)
	r.url = "http://" + listener.Addr().String() + "/v1"
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", r.chat)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // a relay that stops is a model that is down
	r.close = func() {
		_ = server.Close()
		serving.Wait()
	}
	return r, nil
}

func (r *relay) chat(w http.ResponseWriter, req *http.Request) {
	if subtle.ConstantTimeCompare([]byte(req.Header.Get("Authorization")), []byte("Bearer "+r.token)) != 1 {
		refuse(w, http.StatusUnauthorized, "invalid_api_key", "this is not the job's token")
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	question, err := r.question(http.MaxBytesReader(w, req.Body, maxRelayBody))
	if err != nil {
		refuse(w, http.StatusBadRequest, "invalid_request", "the request must be a JSON object of at most 4 MiB")
		return
	}
	if err := r.overBudget(); err != nil {
		refuse(w, http.StatusPaymentRequired, "insufficient_quota",
			"this job has used up its budget for the model: "+err.Error())
		return
	}
	estimated := string(imageData.ReplaceAll(question, nil))
	answer, err := r.model.Post(req.Context(), question)
	if answer.Status == http.StatusOK {
		r.used.Add(r.model.Usage(answer.Body, estimated, string(answer.Body)))
	} else if err != nil && !errors.Is(err, syscall.ECONNREFUSED) {
		r.used.Add(r.model.Usage(nil, estimated, "")) // the provider may charge for a call that was cut off
	} else {
		r.failed++
	}
	switch {
	case err != nil:
		// The error would tell the repository where the model is.
		refuse(w, http.StatusBadGateway, "model_unreachable",
			"darn's server got no answer from the model: its operator should check DARN_LLM_URL")
		return
	case answer.Status == http.StatusUnauthorized:
		// The model's own words may quote part of the key.
		refuse(w, answer.Status, "invalid_api_key",
			"the model refused the key of darn's server: its operator should check DARN_LLM_KEY")
		return
	case len(r.model.Key) >= shortestKey || r.model.Key != "" && answer.Status != http.StatusOK:
		answer.Body = bytes.ReplaceAll(answer.Body, []byte(r.model.Key), []byte("***"))
	}
	if answer.RetryAfter != "" {
		w.Header().Set("Retry-After", answer.RetryAfter)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // fails only when the job has gone
}

func (r *relay) overBudget() error {
	if r.failed >= spareRequests {
		return fmt.Errorf("%d requests have failed", r.failed)
	}
	return r.model.Job.Check(r.used, "DARN_LLM_JOB")
}

// question returns the job's request as it is sent on.
func (r *relay) question(body io.Reader) ([]byte, error) {
	var asked map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&asked); err != nil {
		return nil, err
	}
	fields := map[string]any{"model": r.model.Name}
	for name, value := range asked {
		if slices.Contains(relayedFields, name) {
			fields[name] = value
		}
	}
	return json.Marshal(fields)
}

// refuse writes an error in OpenAI's form.
func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// Fails only when the job has gone.
	_, _ = fmt.Fprintf(w, `{"error":{"type":%q,"code":%[1]q,"message":%q}}`, code, message)
}

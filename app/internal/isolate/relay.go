package isolate

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/darn-ci/darn/config"
)

const (
	maxRelayBody  = 4 << 20
	relayTimeout  = 5 * time.Minute
	bytesPerToken = 4 // an estimate, for servers that report no usage
)

// budget is what a job may still ask of the model. The call that overdraws it is the last.
type budget struct{ calls, tokens int }

var jobBudget = budget{calls: 100, tokens: 500_000}

// relayedFields are the fields of a chat request that reach the model. Others could choose another
// model, multiply the cost or stream.
var relayedFields = []string{
	"messages", "max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "stop",
	"response_format", "reasoning_effort", "tools", "tool_choice",
}

// relay is a loopback server that passes one job's chat requests to the model. The job knows it by a
// random token, which ends with it.
type relay struct {
	url, token string
	model      config.Model
	close      func()

	mu   sync.Mutex // held for a whole call, so that parallel calls cannot overdraw
	left budget
}

func startRelay(ctx context.Context, model config.Model, allowed budget) (*relay, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the model relay: %w", err)
	}
	r := &relay{url: "http://" + listener.Addr().String() + "/v1", token: "darn_job_" + rand.Text(), model: model, left: allowed}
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
	question, err := r.question(http.MaxBytesReader(w, req.Body, maxRelayBody))
	if err != nil {
		refuse(w, http.StatusBadRequest, "invalid_request", "the request must be a JSON object of at most 4 MiB")
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.left.calls <= 0 || r.left.tokens <= 0 {
		refuse(w, http.StatusPaymentRequired, "insufficient_quota", "this job has used up its budget for the model")
		return
	}
	r.left.calls--
	status, header, answer, err := r.ask(req.Context(), question)
	if err != nil {
		// The error would tell the repository where the model is.
		refuse(w, http.StatusBadGateway, "model_unreachable", "darn's server got no answer from the model: its operator should check DARN_LLM_URL")
		return
	}
	switch status {
	case http.StatusOK:
		r.left.tokens -= tokensUsed(question, answer)
	case http.StatusUnauthorized:
		// The model's own words may quote part of the key.
		refuse(w, status, "invalid_api_key", "the model refused the key of darn's server: its operator should check DARN_LLM_KEY")
		return
	}
	if r.model.Key != "" && status != http.StatusOK {
		answer = bytes.ReplaceAll(answer, []byte(r.model.Key), []byte("***"))
	}
	if wait := header.Get("Retry-After"); wait != "" {
		w.Header().Set("Retry-After", wait)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(answer) // fails only when the job has gone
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

func (r *relay) ask(ctx context.Context, question []byte) (status int, header http.Header, answer []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.model.URL+"/chat/completions", bytes.NewReader(question))
	if err != nil {
		return 0, nil, nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.model.Key != "" {
		req.Header.Set("Authorization", "Bearer "+r.model.Key)
	}
	resp, err := (&http.Client{Timeout: relayTimeout}).Do(req)
	if err != nil {
		return 0, nil, nil, err
	}
	defer resp.Body.Close()
	answer, err = io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxRelayBody))
	return resp.StatusCode, resp.Header, answer, err
}

func tokensUsed(question, answer []byte) int {
	var reply struct {
		Usage struct {
			Total int `json:"total_tokens"`
		} `json:"usage"`
	}
	if json.Unmarshal(answer, &reply) == nil && reply.Usage.Total > 0 {
		return reply.Usage.Total
	}
	return (len(question) + len(answer)) / bytesPerToken
}

// refuse writes an error in OpenAI's form.
func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"error":{"type":%q,"code":%[1]q,"message":%q}}`, code, message) // fails only when the job has gone
}

package chat

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
)

const maxResponse = 4 << 20

// ErrTooLarge is returned for a response that no chat reply could need.
var ErrTooLarge = errors.New("its response is over 4 MiB")

// Response is a server's answer, of any status.
type Response struct {
	Status     int
	RetryAfter string
	Body       []byte
}

// Post sends one chat request.
func (m Model) Post(ctx context.Context, request []byte) (Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL+"/chat/completions", bytes.NewReader(request))
	if err != nil {
		return Response{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	return m.Send(req)
}

// Send makes a request with the model's key and within its timeout. It follows no redirect, which could take the key
// to another host.
func (m Model) Send(req *http.Request) (Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), m.WithDefaults().Timeout)
	defer cancel()
	req = req.Clone(ctx)
	if m.APIVersion != "" {
		req.URL.RawQuery = url.Values{"api-version": {m.APIVersion}}.Encode()
		req.Header.Set("Api-Key", m.Key)
	} else if m.Key != "" {
		req.Header.Set("Authorization", "Bearer "+m.Key)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return Response{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponse+1))
	if len(body) > maxResponse {
		return Response{}, ErrTooLarge
	}
	return Response{Status: resp.StatusCode, RetryAfter: resp.Header.Get("Retry-After"), Body: body}, err
}

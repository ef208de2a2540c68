// Package webhook receives GitHub's deliveries: it verifies each, has it stored, and only then
// acknowledges it.
package webhook

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v60/github"
)

// maxBody is the size past which GitHub sends no payload.
const maxBody = 25 << 20

// Handler answers deliveries: 202 once an event is stored, 204 for one that asks nothing of darn,
// 401 for a bad signature and 500 when it could not be stored.
type Handler struct {
	// Secret is the App's webhook secret. With none, every delivery is refused.
	Secret string
	// Store must have made the event durable when it returns nil. It sees redeliveries too.
	Store func(context.Context, Event) error
	Log   *slog.Logger
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := h.verified(w, r)
	if !ok {
		return
	}
	log := h.Log.With("delivery", github.DeliveryID(r))
	event, err := Parse(github.WebHookType(r), github.DeliveryID(r), unwrapped(r, body))
	switch {
	case err != nil:
		log.Warn("unreadable delivery", "error", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	case event == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		if err := h.Store(r.Context(), *event); err != nil {
			log.Error("could not store the delivery", "error", err)
			http.Error(w, "the event was not stored: redeliver it", http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	}
}

// verified returns the request's body if its signature is right. Otherwise it writes the refusal.
func (h Handler) verified(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	const badSignature = "bad signature: the App's webhook secret and DARN_WEBHOOK_SECRET must be the same"
	signature := r.Header.Get(github.SHA256SignatureHeader)
	if h.Secret == "" || !strings.HasPrefix(signature, "sha256=") {
		http.Error(w, badSignature, http.StatusUnauthorized)
		return nil, false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the body is larger than 25 MiB", http.StatusRequestEntityTooLarge)
		return nil, false
	}
	if err != nil {
		http.Error(w, "the body was cut short", http.StatusBadRequest)
		return nil, false
	}
	if github.ValidateSignature(signature, body, []byte(h.Secret)) != nil {
		h.Log.Warn(badSignature)
		http.Error(w, badSignature, http.StatusUnauthorized)
		return nil, false
	}
	return body, true
}

// unwrapped returns the JSON in a body of either content type that a hook can have.
func unwrapped(r *http.Request, body []byte) []byte {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "application/x-www-form-urlencoded" {
		if form, err := url.ParseQuery(string(body)); err == nil && form.Has("payload") {
			return []byte(form.Get("payload"))
		}
	}
	return body
}

package githubtest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Delivery is a webhook delivery.
type Delivery struct {
	GUID, Event string
	Payload     []byte
	// Status is the receiver's answer, or 0 if there was none.
	Status int
}

// SendWebhooksTo sets the App's webhook URL. Each delivery is made before the method that causes it returns.
func (s *Server) SendWebhooksTo(url string) {
	defer s.lock()()
	s.hookURL = url
}

// Deliveries returns every attempt at a delivery so far, oldest first.
func (s *Server) Deliveries() []Delivery {
	defer s.lock()()
	return slices.Clone(s.deliveries)
}

// Deliver signs and sends a delivery, such as an earlier one again. As on GitHub, one that fails is
// only recorded.
func (s *Server) Deliver(d Delivery) {
	unlock := s.lock()
	url := s.hookURL
	unlock()
	d.Status = s.post(url, d)
	defer s.lock()()
	s.deliveries = append(s.deliveries, d)
}

func (s *Server) post(url string, d Delivery) (status int) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(d.Payload))
	if err != nil {
		return 0
	}
	mac := hmac.New(sha256.New, []byte(s.WebhookSecret))
	mac.Write(d.Payload)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-GitHub-Event", d.Event)
	req.Header.Set("X-GitHub-Delivery", d.GUID)
	req.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

// queue has an event of the repository delivered once the lock is released.
func (r *Repo) queue(event string, payload object) {
	payload["repository"], payload["installation"] = r.json(""), object{"id": Installation}
	data, err := json.Marshal(payload)
	r.server.fail(err)
	r.server.outbox = append(r.server.outbox, Delivery{GUID: rand.Text(), Event: event, Payload: data})
}

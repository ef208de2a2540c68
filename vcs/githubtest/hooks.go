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
	"strconv"
	"time"
)

// Delivery is a webhook delivery.
type Delivery struct {
	GUID, Event string
	Payload     []byte
	// Status is the receiver's answer, or 0 if there was none.
	Status int

	id int64
	at time.Time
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
	d.id, d.at = s.newID(), time.Now()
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
	payload["repository"] = r.json("")
	payload["installation"] = object{"id": r.Installation}
	r.server.announce(event, payload)
}

// Uninstall takes the App off the repository, and sends the webhook. With whole set, that is the one for the end
// of the installation, which need not list its repositories.
func (r *Repo) Uninstall(whole bool) {
	defer r.server.lock()()
	r.uninstalled = true
	event := "installation_repositories"
	payload := object{"action": "removed", "repositories_removed": []object{{"id": r.ID, "full_name": r.String()}}}
	if whole {
		event = "installation"
		payload = object{"action": "deleted"}
	}
	payload["installation"] = object{"id": r.Installation}
	r.server.announce(event, payload)
}

// announce has an event delivered once the lock is released.
func (s *Server) announce(event string, payload object) {
	data, err := json.Marshal(payload)
	s.fail(err)
	s.outbox = append(s.outbox, Delivery{GUID: rand.Text(), Event: event, Payload: data})
}

func (d Delivery) json() object {
	outcome := "OK"
	if d.Status == 0 {
		outcome = "failed to connect to host"
	} else if d.Status >= http.StatusBadRequest {
		outcome = "Invalid HTTP Response"
	}
	o := object{
		"id": d.id, "guid": d.GUID, "delivered_at": d.at, "redelivery": false, "duration": 0, "status": outcome,
		"status_code": d.Status, "event": d.Event,
	}
	var payload struct{ Action string }
	_ = json.Unmarshal(d.Payload, &payload) // a test may deliver anything
	o["action"] = nullable(payload.Action)
	fill(o, nil, "installation_id repository_id")
	return o
}

// listHookDeliveries pages by a cursor, which is the id of the last delivery that was listed.
func listHookDeliveries(c *call) reply {
	cursor, _ := strconv.ParseInt(c.URL.Query().Get("cursor"), 10, 64)
	older := newestFirst(c.server.deliveries, func(d Delivery) bool { return cursor == 0 || d.id < cursor })
	answer := page(c, "", older, Delivery.json)
	if listed := len(answer.body.([]object)); listed < len(older) {
		answer.header = http.Header{
			"Link": {fmt.Sprintf(`<%s%s?cursor=%d>; rel="next"`, c.server.URL, c.URL.Path, older[listed-1].id)},
		}
	}
	return answer
}

func getHookDelivery(c *call) reply {
	i := slices.IndexFunc(c.server.deliveries, func(d Delivery) bool { return d.id == c.number("delivery_id") })
	if i < 0 {
		return notFound()
	}
	d := c.server.deliveries[i]
	o := d.json()
	o["request"] = object{"headers": object{}, "payload": json.RawMessage(d.Payload)}
	o["response"] = object{"headers": nil, "payload": nil}
	return ok(o)
}

package vcs

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v60/github"
)

// Delivery is an attempt by GitHub to send the App an event.
type Delivery struct {
	ID int64
	// Action is empty for an event that has none.
	GUID, Event, Action string
}

// MissedDeliveries returns, oldest first, the deliveries since a time that no attempt got through. It also
// returns the time of the newest attempt of all, by GitHub's clock, or since if there was none.
func (a *App) MissedDeliveries(ctx context.Context, since time.Time) (missed []Delivery, newest time.Time, err error) {
	var failed []Delivery
	settled := map[string]bool{}
	newest = since
	for page, more := (github.ListCursorOptions{PerPage: 100}), true; more; {
		attempts, resp, err := a.api.Apps.ListHookDeliveries(ctx, &page)
		if err != nil {
			return nil, since, fmt.Errorf("list the webhook's deliveries: %w", err)
		}
		page.Cursor, more = resp.Cursor, resp.Cursor != ""
		for _, attempt := range attempts {
			at := attempt.GetDeliveredAt().Time
			if at.After(newest) {
				newest = at
			}
			switch code := attempt.GetStatusCode(); {
			case at.Before(since):
				more = false
			case code >= 200 && code < 300:
				settled[attempt.GetGUID()] = true
			default:
				failed = append(failed, Delivery{attempt.GetID(), attempt.GetGUID(), attempt.GetEvent(), attempt.GetAction()})
			}
		}
	}
	for i := len(failed) - 1; i >= 0; i-- {
		if !settled[failed[i].GUID] {
			missed = append(missed, failed[i])
			settled[failed[i].GUID] = true
		}
	}
	return missed, newest, nil
}

// Payload returns the JSON that a delivery carried, or nil if GitHub will not give it.
func (a *App) Payload(ctx context.Context, d Delivery) ([]byte, error) {
	whole, _, err := a.api.Apps.GetHookDelivery(ctx, d.ID)
	code := status(err)
	if code == http.StatusBadRequest || code == http.StatusNotFound || code == http.StatusUnprocessableEntity {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("fetch delivery %s: %w", d.GUID, err)
	}
	return whole.GetRequest().GetRawPayload(), nil
}

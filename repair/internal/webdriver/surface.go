package webdriver

import (
	"context"
	"net/http"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// Surface is what a session shows: a browser's page or a phone's screen.
type Surface interface {
	Snapshot(ctx context.Context, sealed bool) (*page.Screen, error)
	Sources(ctx context.Context) (page.Sources, error)
	// Find returns what each chain hits now. The hits have their Element only with refer set.
	Find(ctx context.Context, refer bool, chains ...locator.Chain) ([][]Hit, error)
	Activity(ctx context.Context) (page.Activity, error)
	// Fetched and Fence are those of page.Watcher.
	Fetched() []string
	Fence(fence page.Fence) (stopped []string, err error)
	// Obstacle returns why a pointer cannot act on an element. Its Kind is empty if one can.
	Obstacle(ctx context.Context, e Element) (Obstacle, error)
	// Try carries out an action once.
	Try(ctx context.Context, a locator.Action) error
	// Picture takes a screenshot, and places on it elements of screen, which is the latest snapshot. outlined may be -1.
	Picture(ctx context.Context, screen *page.Screen, masked []int, outlined int) (page.Picture, error)
}

// Element is the protocol's reference to an element.
type Element struct {
	ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
}

// Hit is an element that a locator finds.
type Hit struct {
	Element Element
	// Index is its number in the latest snapshot, or -1.
	Index          int
	Visible, Clear bool
}

type fields = map[string]any

func (s *Session) post(ctx context.Context, path string, body fields) error {
	_, err := ask[any](ctx, s, http.MethodPost, path, body)
	return err
}

// Text returns what an element shows.
func (s *Session) Text(ctx context.Context, e Element) (string, error) {
	return ask[string](ctx, s, http.MethodGet, "element/"+e.ID+"/text", nil)
}

// Act carries out an action, and tries it again until limit while its element is not ready.
func (s *Session) Act(ctx context.Context, a locator.Action, limit time.Duration) error {
	for began := time.Now(); ; {
		err := s.Try(ctx, a)
		if err == nil || len(a.Chain) == 0 || time.Since(began) > limit {
			return err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Obstacle is what keeps a pointer from an element. Detail is for a person.
type Obstacle struct {
	Kind   page.Obstacle
	Detail string
}

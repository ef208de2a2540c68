package runner

import (
	"context"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/webdriver"
)

// drivenLive is the looker of a test that has a WebDriver session.
type drivenLive struct {
	session *webdriver.Session
	known   int // elements in the latest snapshot
}

func (l *drivenLive) Snapshot(ctx context.Context, sealed bool) (*page.Screen, error) {
	screen, err := l.session.Snapshot(ctx, sealed)
	if err == nil {
		l.known = len(screen.Elements)
	}
	return screen, err
}

func (l *drivenLive) Resolve(ctx context.Context, chains ...locator.Chain) ([][]Hit, error) {
	if len(chains) == 0 {
		return nil, nil
	}
	found, err := l.session.Find(ctx, false, chains...)
	all := make([][]Hit, len(found))
	for i, hits := range found {
		for _, hit := range hits {
			if hit.Index >= l.known {
				hit.Index = -1
			}
			all[i] = append(all[i], Hit{hit.Index, hit.Visible, hit.Clear})
		}
	}
	return all, err
}

func (l *drivenLive) Activity(ctx context.Context) (page.Activity, error) {
	return l.session.Activity(ctx)
}

func (l *drivenLive) Fetched(context.Context) ([]string, error) { return l.session.Fetched(), nil }

func (l *drivenLive) Sources(ctx context.Context) (page.Sources, error) {
	return l.session.Sources(ctx)
}

func (l *drivenLive) Fence(_ context.Context, fence page.Fence) ([]string, error) {
	return l.session.Fence(fence)
}

func (l *drivenLive) Act(ctx context.Context, action locator.Action, limit time.Duration) (Effect, error) {
	if err := l.session.Act(ctx, action, limit); err != nil {
		return Effect{Error: err.Error()}, ctx.Err()
	}
	return Effect{OK: true}, nil
}

func (l *drivenLive) Picture(
	ctx context.Context, screen *page.Screen, masked []int, outlined int,
) (page.Picture, error) {
	return l.session.Picture(ctx, screen, masked, outlined)
}

// first returns the first element that a chain finds, if any.
func (l *drivenLive) first(ctx context.Context, chain locator.Chain) (webdriver.Element, bool) {
	hits, err := l.session.Find(ctx, true, chain)
	if err != nil || len(hits[0]) == 0 {
		return webdriver.Element{}, false
	}
	return hits[0][0].Element, true
}

// trial checks that a pointer could act on what a chain finds.
func (l *drivenLive) trial(ctx context.Context, chain locator.Chain) (Effect, error) {
	e, _ := l.first(ctx, chain)
	obstacle, err := l.session.Obstacle(ctx, e)
	return Effect{OK: obstacle.Kind == "", Error: obstacle.Detail, Obstacle: obstacle.Kind, Detail: obstacle.Detail}, err
}

package probe

import (
	"context"
	"errors"
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// picture takes a screenshot of a screen that has just been read, with its filled fields painted over. outlined may be -1.
func (s *Session) picture(ctx context.Context, live runner.Live, screen *page.Screen, outlined int) (page.Picture, error) {
	if s.showsSecret(screen) {
		return page.Picture{}, errors.New("the screen shows a secret, and a picture cannot be redacted")
	}
	var masked []int
	for i := range screen.Elements {
		if screen.Filled(i) {
			masked = append(masked, i)
		}
	}
	return live.Picture(ctx, screen, masked, outlined)
}

func (s *Session) showsSecret(screen *page.Screen) bool {
	return slices.ContainsFunc(screen.Elements, func(e match.Element) bool { return !e.Hidden && s.Secrets.Redact(e.Text) != e.Text })
}

// screenshot returns a JPEG of the last look, for the model.
func (s *stop) screenshot(ctx context.Context) ([]byte, error) {
	p, err := s.picture(ctx, s.live, s.screen, -1)
	if err != nil {
		return nil, err
	}
	return p.JPEG()
}

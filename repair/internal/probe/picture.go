package probe

import (
	"context"
	"errors"
	"fmt"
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

// outlined returns a JPEG of a screen with an element outlined, or nil. A repair does not depend on its pictures.
func (s *Session) outlined(ctx context.Context, live runner.Live, screen *page.Screen, element int) []byte {
	if control := screen.Control(element); control >= 0 {
		element = control
	}
	p, err := s.picture(ctx, live, screen, element)
	if err != nil {
		return nil
	}
	data, _ := p.JPEG()
	return data
}

// pictureBefore keeps a picture of what a step's locator hits on the base deployment, unless it has one.
func (r recorder) pictureBefore(ctx context.Context, step *runner.Step, live runner.Live, screen *page.Screen, hits []int) {
	if _, taken := r.pictures.Load(pictured(step)); r.Pictures && !taken && len(hits) > 0 && r.pictureCount.Add(1) <= maxPictures {
		r.pictures.Store(pictured(step), r.outlined(ctx, live, screen, hits[0]))
	}
}

// maxPictures is how many locators are pictured on the base deployment, where it is not yet known which are broken.
const maxPictures = 1000

func pictured(step *runner.Step) string {
	return fmt.Sprint(step.Stack[:min(len(step.Stack), 1)], step.Chain)
}

// pictureAfter gives the fixes that bear on the step their pictures, as the step is about to be made.
func (s *stop) pictureAfter(ctx context.Context, fixes []*Fix) {
	s.book.with(func() {
		fixes = slices.DeleteFunc(slices.Clone(fixes), func(f *Fix) bool { return f == nil || f.pictured })
	})
	if !s.Pictures || !s.mode.Heal[s.step.Test] || len(fixes) == 0 || s.look(ctx) != nil {
		return
	}
	var before, after []byte
	if stored, ok := s.pictures.Load(pictured(s.step)); ok {
		before = stored.([]byte)
	}
	if hits := known(indexes(s.hits(ctx, s.step.Chain))); len(hits) > 0 {
		after = s.outlined(ctx, s.live, s.screen, hits[0])
	}
	s.book.with(func() {
		for _, fix := range fixes {
			fix.PictureBefore, fix.PictureAfter, fix.pictured = before, after, after != nil
		}
	})
}

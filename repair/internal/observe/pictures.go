package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/match"
)

// maxPictures is how many locators are pictured on the base deployment, where it is not yet known which are broken.
const maxPictures = 1000

// Pictures takes screenshots, and keeps those of what each locator hit on the base deployment.
type Pictures struct {
	// Wanted asks for those to be kept.
	Wanted bool

	secrets *secret.Set
	mu      sync.Mutex
	before  map[string][]byte
}

// Take returns a Photograph without the job's secrets.
func (p *Pictures) Take(ctx context.Context, of *live.Page, outlined int) ([]byte, error) {
	return Photograph(ctx, of, p.secrets.Redact, outlined)
}

// Photograph returns a JPEG of a page's last look, with its filled fields painted over. outlined may be -1.
func Photograph(ctx context.Context, of *live.Page, redact func(string) string, outlined int) ([]byte, error) {
	screen := of.Screen
	if slices.ContainsFunc(screen.Elements, func(e match.Element) bool { return !e.Hidden && redact(e.Text) != e.Text }) {
		return nil, errors.New("the screen shows a secret, and a picture cannot be redacted")
	}
	var masked []int
	for i := range screen.Elements {
		if screen.Filled(i) {
			masked = append(masked, i)
		}
	}
	if outlined >= 0 && screen.Control(outlined) >= 0 {
		outlined = screen.Control(outlined)
	}
	picture, err := of.Picture(ctx, screen, masked, outlined)
	if err != nil {
		return nil, err
	}
	return picture.JPEG()
}

// Before returns the picture of what a step's locator hit on the base deployment, or nil.
func (p *Pictures) Before(step *runner.Step) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.before[pictureKey(step)]
}

// keep takes that picture, unless there is one.
func (p *Pictures) keep(ctx context.Context, step *runner.Step, of *live.Page, hits []int) {
	if p.Wanted && len(hits) > 0 && p.store(step, nil) {
		picture, _ := p.Take(ctx, of, hits[0]) // a repair does not depend on its pictures
		p.store(step, picture)
	}
}

// store keeps a picture. With nil it reserves a place for one, and reports whether that was free.
func (p *Pictures) store(step *runner.Step, picture []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, taken := p.before[pictureKey(step)]; picture == nil && (taken || len(p.before) >= maxPictures) {
		return false
	}
	p.before[pictureKey(step)] = picture
	return true
}

func pictureKey(step *runner.Step) string {
	return fmt.Sprint(step.Stack[:min(len(step.Stack), 1)], step.Chain)
}

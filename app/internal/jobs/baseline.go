package jobs

import (
	"context"
	"slices"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/vcs"
)

// findBaseline looks for a preview on which a suite passed.
func (f previewFinder) findBaseline(ctx context.Context, s *suite) (history, error) {
	var baseline vcs.Preview
	h, err := f.ancestry.findGreen(ctx, s, func(sha string) (_ bool, err error) {
		baseline, err = f.oldPreview(ctx, s, sha)
		return baseline.URL != "", err
	})
	h.baseline = baseline
	if baseline.URL == "" && s.site.passedOver != "" {
		s.site.notices = append(s.site.notices, s.site.passedOver)
	}
	return h, err
}

// oldPreview returns an ancestor's live preview of a suite's site, if it has one.
func (f previewFinder) oldPreview(ctx context.Context, s *suite, sha string) (vcs.Preview, error) {
	old, err := f.previewsOf(ctx, sha, s.settings.Preview)
	p, ok := counterpart(old, s.site.all, s.site.preview)
	if doubted := candidates(old, s, true); s.site.passedOver == "" && len(doubted) > 0 && doubted[0].Doubt != "" {
		s.site.passedOver = message.NoBaselineOn(doubted[0])
	}
	// A job sends both sites the same headers, so the old one must be entitled to them.
	secrets := f.sites.secrets
	if ok && slices.Equal(secrets.HeadersFor(p.URL), secrets.HeadersFor(s.site.preview.URL)) &&
		f.sites.serves(ctx, p.URL, s.settings.Preview.Version, sha) {
		return p, nil
	}
	return vcs.Preview{}, err
}

// counterpart returns the preview among an ancestor's that shows the same app as chosen: the one of the
// same environment, or the only one where neither commit has another. Production does not count, nor does
// an address that the failing commit has taken over.
func counterpart(old, current []vcs.Preview, chosen vcs.Preview) (vcs.Preview, bool) {
	old = deployed(old)
	i := slices.IndexFunc(old, func(p vcs.Preview) bool { return p.Environment == chosen.Environment })
	if len(old) == 1 && len(deployed(current)) == 1 {
		i = 0
	}
	if i < 0 || slices.ContainsFunc(current, func(p vcs.Preview) bool { return p.URL == old[i].URL }) {
		return vcs.Preview{}, false
	}
	return old[i], true
}

package jobs

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
)

const maxAncestors = 20

// lineage holds what has been asked of GitHub about the failing commit's ancestors, so that nothing is asked twice.
type lineage struct {
	commits []string
	// runs is nil until commits has been listed.
	runs map[string][]vcs.Run
}

// ancestors yields those of the failing commit, newest first, or one error.
func (t *task) ancestors(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if t.lineage.runs == nil {
			commits, err := t.github.Ancestors(ctx, t.SHA, maxAncestors)
			if err != nil {
				yield("", err)
				return
			}
			t.lineage = lineage{commits, map[string][]vcs.Run{}}
		}
		for _, sha := range t.lineage.commits {
			if !yield(sha, nil) {
				return
			}
		}
	}
}

// runsOf returns an ancestor's workflow runs, newest first.
func (t *task) runsOf(ctx context.Context, sha string) (runs []vcs.Run, err error) {
	runs, known := t.lineage.runs[sha]
	if !known {
		if runs, err = t.github.RunsOfCommit(ctx, sha); err == nil {
			t.lineage.runs[sha] = runs
		}
	}
	return runs, err
}

// history is what the failing commit's ancestors offer a suite. Any of it may be empty.
type history struct {
	parent string
	// green is the newest ancestor on which the suite's checks passed and that has a live preview, baseline, or a
	// build. If none has, it is the newest on which they passed.
	green    string
	baseline vcs.Preview
}

// findGreen offers take each ancestor on which a suite's checks passed, until it reports true.
func (t *task) findGreen(ctx context.Context, s *suite, take func(sha string) (bool, error)) (h history, _ error) {
	for sha, err := range t.ancestors(ctx) {
		if err != nil {
			return h, err
		}
		h.parent = cmp.Or(h.parent, sha)
		runs, err := t.runsOf(ctx, sha)
		if err != nil {
			return h, err
		}
		if passed, err := (checkSet{}).with(s.failures).passOn(ctx, t.github, sha, runs); err != nil {
			return h, err
		} else if !passed {
			continue
		}
		h.green = cmp.Or(h.green, sha)
		if taken, err := take(sha); taken || err != nil {
			h.green = sha
			return h, err
		}
	}
	return h, nil
}

// findBaseline looks for a preview on which a suite passed.
func (t *task) findBaseline(ctx context.Context, s *suite, secrets config.Secrets) (history, error) {
	var baseline vcs.Preview
	h, err := t.findGreen(ctx, s, func(sha string) (_ bool, err error) {
		baseline, err = t.oldPreview(ctx, s, sha, secrets)
		return baseline.URL != "", err
	})
	h.baseline = baseline
	if baseline.URL == "" && s.site.passedOver != "" {
		s.site.notices = append(s.site.notices, s.site.passedOver)
	}
	return h, err
}

// oldPreview returns an ancestor's live preview of a suite's site, if it has one.
func (t *task) oldPreview(ctx context.Context, s *suite, sha string, secrets config.Secrets) (vcs.Preview, error) {
	old, err := t.previewsOf(ctx, sha, s.settings.Preview)
	p, ok := counterpart(old, s.site.all, s.site.preview)
	if doubted := candidates(old, s, true); s.site.passedOver == "" && len(doubted) > 0 && doubted[0].Doubt != "" {
		s.site.passedOver = message.NoBaselineOn(doubted[0])
	}
	// A job sends both sites the same headers, so the old one must be entitled to them.
	if ok && slices.Equal(secrets.HeadersFor(p.URL), secrets.HeadersFor(s.site.preview.URL)) &&
		t.serves(ctx, p.URL, s.settings.Preview.Version, sha, secrets) {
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

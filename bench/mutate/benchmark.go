package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A benchmark labels and scores seeds of the apps of one corpus.
type benchmark struct {
	options
	corpus corpus
	// out gets the cases and the totals, and progress gets the times.
	out, progress io.Writer
}

// A subject is an app whose profile has been taken.
type subject struct {
	app     string
	cache   string
	profile profile
}

// withHarness serves an app for the time of a call. Each seed has its own server, in case the app keeps state.
func (b benchmark) withHarness(ctx context.Context, app string, use func(harness) error) error {
	upstream, stop, err := b.corpus.serve(ctx, app)
	if err != nil {
		return err
	}
	defer stop()
	return use(harness{b.corpus, app, upstream})
}

func (b benchmark) prepare(ctx context.Context, app string) (subject, error) {
	name, err := cacheName(b.source, app)
	if err != nil {
		return subject{}, err
	}
	s := subject{app: app, cache: filepath.Join(b.cache, name)}
	s.profile, err = cached(filepath.Join(s.cache, "profile.json"), func() (p profile, err error) {
		defer b.timed(time.Now(), app+": profile")
		err = b.withHarness(ctx, app, func(h harness) error {
			p, err = takeProfile(ctx, h)
			return err
		})
		return p, err
	})
	if err != nil {
		return s, fmt.Errorf("take the profile of %s: %w", app, err)
	}
	return s, nil
}

func (b benchmark) labels(ctx context.Context, h harness, s subject, seed int) (labels, error) {
	return cached(filepath.Join(s.cache, fmt.Sprintf("seed-%d.json", seed)), func() (labels, error) {
		start := time.Now()
		l, err := label(h.sorter(ctx, h.corpus.project(h.app)), newRandom(h.app, seed), s.profile)
		if err != nil {
			return l, fmt.Errorf("label the cases: %w", err)
		}
		b.timed(start, fmt.Sprintf("%s %d: labels for %d regressions and %d drifts",
			s.app, seed, len(l.Regressed), len(l.Drifted)))
		return l, nil
	})
}

func (b benchmark) timed(start time.Time, what string) {
	fmt.Fprintf(b.progress, "%s, %.0f s\n", what, time.Since(start).Seconds())
}

// score grades every seed of every app. A seed that goes wrong does not stop the others.
func (b benchmark) score(ctx context.Context) ([]graded, error) {
	var group errgroup.Group
	group.SetLimit(b.jobs)
	subjects := make([]subject, len(b.apps))
	for i, app := range b.apps {
		group.Go(func() (err error) {
			subjects[i], err = b.prepare(ctx, app)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	var mu sync.Mutex
	var all []graded
	var failures []error
	for seed := b.first; seed <= b.last && ctx.Err() == nil; seed++ {
		for _, s := range subjects {
			group.Go(func() error {
				cases, err := b.scoreSeed(ctx, s, seed)
				mu.Lock()
				defer mu.Unlock()
				for _, c := range cases {
					fmt.Fprintln(b.out, c.line())
				}
				all = append(all, cases...)
				if err != nil && ctx.Err() == nil {
					failures = append(failures, fmt.Errorf("%s, seed %d: %w", s.app, seed, err))
				}
				return nil
			})
		}
	}
	return all, errors.Join(group.Wait(), errors.Join(failures...), ctx.Err())
}

func (b benchmark) scoreSeed(ctx context.Context, s subject, seed int) (cases []graded, err error) {
	err = b.withHarness(ctx, s.app, func(h harness) error {
		l, err := b.labels(ctx, h, s, seed)
		if err != nil {
			return err
		}
		for _, set := range b.sets {
			more, err := b.scoreSet(ctx, h, l, seed, set)
			if err != nil {
				return err
			}
			cases = append(cases, more...)
		}
		return nil
	})
	return cases, err
}

// scoreSet has one heal judge all of a seed's cases of one set.
func (b benchmark) scoreSet(ctx context.Context, h harness, l labels, seed int, set string) ([]graded, error) {
	tests, variant := l.cases(set)
	if len(tests) == 0 {
		return nil, nil
	}
	defer b.timed(time.Now(), fmt.Sprintf("%s %d: heal of %d %s", h.app, seed, len(tests), set))
	// The folder is outside the corpus, where darn would find the app's sources, and its name says nothing of the set.
	dir, err := os.MkdirTemp("", "checkout")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	left, err := heal(ctx, b.darn, h, variant, dir)
	if err != nil {
		return nil, err
	}
	if b.keep != "" {
		name := fmt.Sprintf("%s-%d-%s.json", h.app, seed, set)
		if err := writeJSON(filepath.Join(b.keep, name), left.result); err != nil {
			return nil, err
		}
	}
	s := h.sorter(ctx, left.project)
	cases := grade(s, l, set, left)
	for i := range cases {
		cases[i].seed, cases[i].app = seed, h.app
	}
	return cases, s.err
}

// serve serves each variant of the first app's first seed, until ctx ends.
func (b benchmark) serve(ctx context.Context) error {
	s, err := b.prepare(ctx, b.apps[0])
	if err != nil {
		return err
	}
	return b.withHarness(ctx, s.app, func(h harness) error {
		l, err := b.labels(ctx, h, s, b.first)
		if err != nil {
			return err
		}
		for _, u := range s.profile.Tests {
			drifts, _ := split(l.Drifts, u.Test)
			regression, _ := split(l.Regressions, u.Test)
			fmt.Fprintf(b.out, "%s\t%s\t%s\n", u.Test, describe(drifts), describe(regression))
		}
		variants := [][]mutation{nil, mutations(l.Drifts), mutations(l.Regressions), mutations(l.Drifts, l.Regressions)}
		for i, name := range []string{"base", setDrifts, setRegressions, "both"} {
			server := startProxy(h.upstream, variants[i])
			defer server.Close()
			fmt.Fprintf(b.out, "%-12s%s\n", name, server.URL)
		}
		<-ctx.Done()
		return nil
	})
}

package enrich

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/darn-ci/darn/repair/internal/runner"
)

// maxRuns bounds the runs in which values are tried, and those for names. What is then untried is left out.
const maxRuns = 60

// Trial keeps the changes to a file with which its tests still pass.
type Trial struct {
	*File
	// Run runs the file's tests with this source.
	Run func(ctx context.Context, source []byte) (*runner.FileRun, error)

	// Kept holds the changes that have passed.
	Kept Changes

	before *runner.FileRun
	spent  int
}

func (r *Trial) run(ctx context.Context, source []byte) (*runner.FileRun, error) {
	r.spent++
	return r.Run(ctx, source)
}

// Begin runs the file as it is.
func (r *Trial) Begin(ctx context.Context) (err error) {
	r.Kept = Changes{}
	if r.before, err = r.run(ctx, []byte(r.Source)); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.Tests, r.passes) {
		return fmt.Errorf("no test of %s passes as it is, so no change can be proved; make them pass, "+
			"or say how to run them with --command:\n%s", r.Path, r.before.Output)
	}
	if r.before.Tests != nil {
		return nil
	}
	// With only an exit status to go by, a command that never loads the file would approve of anything.
	broken, err := r.run(ctx, []byte(r.Source+"\n)(\n"))
	if err == nil && broken.OK {
		return fmt.Errorf("the command passes even with a syntax error in %s; give a --command that runs this file, "+
			"by a path relative to the project", r.Path)
	}
	return err
}

// passes reports whether a test ran and passed before any change.
func (r *Trial) passes(t *Test) bool {
	if r.before.Tests == nil {
		return r.before.OK && !skipped.MatchString(t.node.Text()) && !r.skipsGroup(t)
	}
	return r.before.Tests[t.Name]
}

// broken returns the tests that passed before, and do not with the changes. It is all of them if the run does not tell
// which.
func (r *Trial) broken(ctx context.Context, changes Changes) (tests []*Test, err error) {
	source := r.Apply(changes)
	run := new(runner.FileRun)
	if r.Guard(source, changes) == nil {
		if run, err = r.run(ctx, source); err != nil {
			return nil, err
		}
	}
	for _, t := range r.Tests {
		if r.passes(t) && !run.Tests[cmp.Or(changes[t].Name, t.Name)] && (r.before.Tests != nil || !run.OK) {
			tests = append(tests, t)
		}
	}
	// A test that darn cannot read, such as one with parameters, may share state with those that it changes.
	others := r.before.OK && !run.OK
	for name, passed := range run.Tests {
		others = others || !passed && r.before.Tests[name]
	}
	if others && len(tests) == 0 {
		return r.Tests, nil
	}
	return tests, nil
}

// sift tries changes, and keeps those that pass. It returns the tests whose change it has kept.
func (r *Trial) sift(ctx context.Context, tried Changes) (kept []*Test, err error) {
	if len(tried) == 0 || r.spent >= maxRuns {
		return nil, nil
	}
	all := maps.Clone(r.Kept)
	maps.Copy(all, tried)
	broken, err := r.broken(ctx, all)
	tests := slices.DeleteFunc(slices.Clone(r.Tests), func(t *Test) bool { _, has := tried[t]; return !has })
	if err != nil {
		return nil, err
	}
	if len(broken) == 0 {
		r.Kept = all
		return tests, nil
	}
	groups := [][]*Test{slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return slices.Contains(broken, t) })}
	everyTest := !slices.ContainsFunc(r.Tests, func(t *Test) bool { return r.passes(t) && !slices.Contains(broken, t) })
	if len(tests) == 1 {
		return nil, nil
	}
	if everyTest || len(groups[0]) == len(tests) {
		groups = [][]*Test{tests[:len(tests)/2], tests[len(tests)/2:]}
	}
	for _, group := range groups {
		part := Changes{}
		for _, t := range group {
			part[t] = tried[t]
		}
		more, err := r.sift(ctx, part)
		kept = append(kept, more...)
		if err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// Replace settles each placeholder. A test first gets all its new values at once; if it fails with those, it gets them
// one by one.
func (r *Trial) Replace(ctx context.Context, placeholders []*Placeholder) error {
	for together := true; ; together = false {
		tried, pending := r.nextValues(placeholders, together)
		if len(tried) == 0 {
			return nil
		}
		kept, err := r.sift(ctx, tried)
		if err != nil {
			return err
		}
		for t, own := range pending {
			for _, h := range own {
				if slices.Contains(kept, t) {
					h.Value = h.candidates[0]
				} else if len(own) == 1 {
					h.candidates = h.candidates[1:]
					h.tries++
				}
			}
		}
	}
}

// nextValues returns the changes to try next, and by test the placeholders that those replace: all of a test's that are
// open, or just one. It settles those for which nothing is left to try.
func (r *Trial) nextValues(placeholders []*Placeholder, together bool) (Changes, map[*Test][]*Placeholder) {
	tried, pending := Changes{}, map[*Test][]*Placeholder{}
	for _, h := range placeholders {
		t := h.Test
		if h.Stays != "" || h.Value.Text != "" || !together && pending[t] != nil {
			continue
		}
		c, begun := tried[t]
		if !begun {
			c = r.Kept[t]
		}
		switch c, apart := h.added(c); {
		case !r.passes(t):
			h.Stays = NotPassing
		case r.spent >= maxRuns:
			h.Stays = Untried
		case apart && h.tries < maxTries:
			tried[t], pending[t] = c, append(pending[t], h)
		case h.tries > 0:
			h.Stays = Fails
		default:
			h.Stays = Merges
		}
	}
	return tried, pending
}

// added returns a change with the placeholder's first candidate that stays apart from the test's other values, and
// drops those before it.
func (h *Placeholder) added(c Change) (Change, bool) {
	for ; len(h.candidates) > 0; h.candidates = h.candidates[1:] {
		more := c
		more.swaps = append(slices.Clip(c.swaps), swap{h.Text, h.candidates[0].Text, h.number})
		if h.Test.checkChange(more) == nil {
			return more, true
		}
	}
	return c, false
}

// Word has each passing test named and commented, as it is with its new data. It passes over a test that gets no
// description.
func (r *Trial) Word(ctx context.Context, describe Describer) (undescribed int, err error) {
	now, err := Parse(r.Path, r.Apply(r.Kept))
	if err != nil {
		return 0, err
	}
	tried, taken := Changes{}, map[string]bool{}
	for _, word := range identifier.FindAllString(r.Source, -1) {
		taken[word] = true
	}
	for _, t := range r.Tests {
		taken[t.Name] = true
	}
	for i, t := range r.Tests {
		if !r.passes(t) || !t.needsWords() {
			continue
		}
		var statements []string
		for _, s := range now.Tests[i].statements() {
			statements = append(statements, s.Text())
		}
		var d Description
		if d, err = describe(ctx, t.Name, statements); err != nil {
			undescribed++
		} else if c := t.worded(r.Kept[t], d, taken); c.Name != "" || len(c.Variables)+len(c.Comments) > 0 {
			tried[t] = c
		}
	}
	r.spent = 0
	_, err = r.sift(ctx, tried)
	return undescribed, cmp.Or(err, ctx.Err())
}

// Confirm runs the file once more with all that is kept, and returns its source.
func (r *Trial) Confirm(ctx context.Context) ([]byte, error) {
	if len(r.Kept) > 0 {
		if broken, err := r.broken(ctx, r.Kept); err != nil {
			return nil, err
		} else if len(broken) > 0 {
			return nil, errors.New(broken[0].Name +
				" passed with the changes once, and then failed; make the tests repeatable, and run again")
		}
	}
	return r.Apply(r.Kept), nil
}

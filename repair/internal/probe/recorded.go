package probe

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// A recorded baseline outlives the lines of its tests, so a step is known there by its action and its locator alone.
// Unless asked to, it holds nothing that a test types. Where that shows on a page or in a locator, it has a mark, which the later run fills in.

// recordedOrigin stands for the deployment that a baseline was recorded on.
const recordedOrigin = "http://recorded.invalid"

// loose identifies a step wherever it stands in the source.
func loose(action, locator string) string { return "recorded " + action + " " + locator }

// marks returns the replacers that put marks in place of typed values, and take them out again.
func marks(typed []string) (hide, show *strings.Replacer) {
	const shortest = 3 // anything shorter is all over a page by chance
	var hiding, showing []string
	for i, value := range typed {
		if mark := fmt.Sprintf("«typed %d»", i+1); len(value) >= shortest && value != "…" {
			hiding, showing = append(hiding, value, mark), append(showing, mark, value)
		}
	}
	return strings.NewReplacer(hiding...), strings.NewReplacer(showing...)
}

// recorded returns a step's sighting in a recorded baseline, or nil.
func (b *baseline) recorded(step *runner.Step, t *trail, secrets *secret.Set) *sighting {
	hide, show := marks(t.past().typed)
	// A baseline from traces has each locator in one spelling. Stored traces mark only what a page did not have already.
	spellings := func(c locator.Chain) (all []string) {
		for _, text := range []string{c.String(), c.Canonical().String()} {
			all = append(all, hide.Replace(text), secrets.Redact(hide.Replace(text)), text)
		}
		return all
	}
	var all []*sighting
	for _, spelling := range slices.Backward(spellings(step.Chain)) {
		if found := b.sightings[owner(step)+loose(step.Action, spelling)]; len(found) > 0 {
			all = found
		}
	}
	if len(all) == 0 {
		return nil
	}
	seen := *all[min(t.occurrence(loose(step.Action, step.Chain.String())), len(all)-1)].in(step.Test)
	hits := seen.hits
	seen.swap, seen.hits = show, map[string][]int{}
	for _, chain := range beginnings(step.Chain) {
		for _, spelling := range slices.Backward(spellings(chain)) {
			if elements, has := hits[spelling]; has {
				seen.hits[chain.String()] = elements
			}
		}
	}
	return &seen
}

func named(t runner.Test) recording.Test {
	return recording.Test{File: t.File, Groups: t.Groups, Title: t.Title, Project: t.Project}
}

// Recording returns what the Recorder has seen of a test on the deployment at s.URL.
func (s *Session) Recording(test runner.Test) recording.Test {
	r, then := named(test), s.baseline.trails.of(test.ID).past()
	deployment, err := url.Parse(s.URL)
	if err != nil {
		deployment = new(url.URL) // a trace may name anything
	}
	cleaner := func(typed []string) func(string) string {
		hide, _ := marks(typed)
		return func(text string) string { return s.Secrets.Redact(hide.Replace(text)) }
	}
	address := func(text string) string {
		text, _, _ = strings.Cut(strings.ReplaceAll(text, "#", "?"), "?")
		if rest, own := strings.CutPrefix(text, deployment.Scheme+"://"+deployment.Host); own {
			return rest
		}
		return text
	}
	if s.KeepValues {
		r.Values = s.valuesOf(test.ID)
	}
	for _, e := range then.events {
		// A digest of what was sent would let a short password be guessed.
		clean := cleaner(then.typed)
		e.URL, e.Text, e.Body = clean(address(e.URL)), clean(e.Text), ""
		r.Events = append(r.Events, e)
	}
	for _, taken := range s.baseline.taken[test.ID] {
		clean, seen := cleaner(then.typed[:min(taken.typed, len(then.typed))]), taken.seen
		step := recording.Step{Action: taken.step.Action, Locator: clean(taken.step.Chain.String()), Scope: taken.step.Scope, List: taken.step.List}
		if seen != nil {
			step.WaitedMS, step.Hits = int(seen.waited.Truncate(time.Second).Milliseconds()), map[string][]int{}
			for chain, hits := range seen.hits {
				step.Hits[clean(chain)] = hits
			}
			if step.Acts = taken.step.Kind == runner.Act; step.Acts {
				step.Events = then.actions[seen.action].event
			}
			step.Screen = func() (*page.Screen, error) {
				screen, err := seen.screen()
				if err == nil {
					screen.URL = address(screen.URL)
					screen.Rewrite(clean)
				}
				return screen, err
			}
		}
		r.Steps = append(r.Steps, step)
	}
	return r
}

// Recall takes the baseline from a recording, and returns how many of the tests it does not have.
func (s *Session) Recall(recorded []recording.Test, wanted []runner.Test) (missing int) {
	byName := recording.ByName(recorded)
	for _, t := range wanted {
		if _, ok := byName(named(t)); !ok {
			missing++
		}
	}
	absolute := func(address string) string {
		if strings.HasPrefix(address, "/") {
			return recordedOrigin + address
		}
		return address
	}
	b := &s.baseline
	b.sightings = map[string][]*sighting{}
	// The setup that a failing test shares may have been recorded as a part of another.
	for id, test := range s.Tests {
		r, _ := byName(named(test))
		t := b.trails.of(id)
		for _, e := range r.Events {
			e.URL = absolute(e.URL)
			t.add(e)
		}
		var latest *sighting
		for _, step := range r.Steps {
			var seen *sighting
			if step.Screen != nil {
				seen = &sighting{test: id, locator: step.Locator, hits: step.Hits, list: step.List, waited: time.Duration(step.WaitedMS) * time.Millisecond, action: len(t.actions)}
				seen.screen = func() (*page.Screen, error) {
					screen, err := step.Screen()
					screen.URL = absolute(screen.URL)
					return screen, err
				}
				key := cmp.Or(step.Scope, id) + loose(step.Action, step.Locator)
				b.sightings[key] = append(b.sightings[key], seen)
			}
			if step.Acts {
				t.actions = append(t.actions, action{event: min(step.Events, len(t.events)), seen: seen})
			}
			if latest != nil {
				latest.followed, latest.next = true, seen
			}
			latest = cmp.Or(seen, latest)
		}
	}
	return missing
}

package observe

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/darn-ci/darn/repair/internal/mention"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// A recorded baseline outlives the lines of its tests, so a step is known there by its action and its locator alone.
// Unless asked to, it holds nothing that a test types. Where that shows on a page or in a locator, it has a mark, which
// the later run fills in.

// recordedOrigin stands for the deployment that a baseline was recorded on.
const recordedOrigin = "http://recorded.invalid"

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

func named(t runner.Test) recording.Test {
	return recording.Test{File: t.File, Groups: t.Groups, Title: t.Title, Project: t.Project}
}

// Recording returns what the Recorder has seen of a test on a deployment.
func (b *Baseline) Recording(test runner.Test, deployment *url.URL) recording.Test {
	r, then := named(test), b.Trace(test.ID)
	cleaner := func(typed []string) func(string) string {
		hide, _ := marks(typed)
		return func(text string) string { return b.Secrets.Redact(hide.Replace(text)) }
	}
	address := func(text string) string {
		text, _, _ = strings.Cut(strings.ReplaceAll(text, "#", "?"), "?")
		if rest, own := strings.CutPrefix(text, deployment.Scheme+"://"+deployment.Host); own {
			return rest
		}
		return text
	}
	if b.Values.Keep {
		r.Values = b.Values.of(test.ID)
	}
	for _, e := range then.Events {
		// A digest of what was sent would let a short password be guessed.
		clean := cleaner(then.Typed)
		e.URL, e.Text, e.Body = clean(address(e.URL)), clean(e.Text), ""
		r.Events = append(r.Events, e)
	}
	for _, taken := range b.taken[test.ID] {
		clean, seen := cleaner(then.Typed[:min(taken.typed, len(then.Typed))]), taken.seen
		step := recording.Step{
			Action: taken.step.Action, Locator: clean(taken.step.Chain.String()), Scope: taken.step.Scope, List: taken.step.List,
		}
		if seen != nil {
			step.WaitedMS, step.Hits = int(seen.Waited.Truncate(time.Second).Milliseconds()), map[string][]int{}
			for chain, hits := range seen.Hits {
				step.Hits[clean(chain)] = hits
			}
			step.Absent, step.Mentions = seen.Absent, cleanMentions(seen.Mentions, clean)
			if step.Acts = taken.step.Kind == runner.Act; step.Acts {
				step.Events = then.Actions[seen.Action].Event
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

func cleanMentions(all map[string][]mention.Mention, clean func(string) string) map[string][]mention.Mention {
	cleaned := map[string][]mention.Mention{}
	for token, mentions := range all {
		for _, m := range mentions {
			m.Before, m.After = clean(m.Before), clean(m.After)
			cleaned[clean(token)] = append(cleaned[clean(token)], m)
		}
	}
	return cleaned
}

// Load takes the baseline from a recording, for a suite's tests. It returns the ids of those wanted that it lacks.
func (b *Baseline) Load(recorded []recording.Test, suite, wanted []runner.Test) (missing []string) {
	byName := recording.ByName(recorded)
	for _, t := range wanted {
		if _, ok := byName(named(t)); !ok {
			missing = append(missing, t.ID)
		}
	}
	absolute := func(address string) string {
		if strings.HasPrefix(address, "/") {
			return recordedOrigin + address
		}
		return address
	}
	// The setup that a failing test shares may have been recorded as a part of another.
	for _, test := range suite {
		id := test.ID
		r, _ := byName(named(test))
		t := &b.tracer(id).trace
		for _, e := range r.Events {
			e.URL = absolute(e.URL)
			b.tracer(id).Event(e)
		}
		var latest *Step
		for _, step := range r.Steps {
			var seen *Step
			if step.Screen != nil {
				seen = &Step{test: id, Locator: step.Locator, Hits: step.Hits, List: step.List, Action: len(t.Actions)}
				seen.Waited, seen.Absent = time.Duration(step.WaitedMS)*time.Millisecond, step.Absent
				seen.Mentions = step.Mentions
				seen.screen = func() (*page.Screen, error) {
					screen, err := step.Screen()
					screen.URL = absolute(screen.URL)
					return screen, err
				}
				key := cmp.Or(step.Scope, id) + looseKey(step.Action, step.Locator)
				b.steps[key] = append(b.steps[key], seen)
			}
			if step.Acts {
				t.Actions = append(t.Actions, Action{Event: min(step.Events, len(t.Events)), Base: seen})
			}
			latest = latest.followedBy(seen)
		}
	}
	return missing
}

package probe

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
)

var (
	// identifier is a part of a path that differs between deployments for the same action.
	identifier = regexp.MustCompile(`/[\w-]*\d[\w-]*`)
	telemetry  = regexp.MustCompile(`(?i)[/.](collect|track(ing)?|analytics|telemetry|beacon|metrics|envelope|rum|vitals|insights)([/.]|$)`)
)

// writes returns the requests among events that change something on a server.
func writes(events []page.Event) (all []string) {
	for _, e := range events {
		sent := e.Kind == page.Request || e.Kind == page.Navigation
		if sent && !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, e.Method) && !telemetry.MatchString(e.URL) {
			all = append(all, e.Method+" "+identifier.ReplaceAllString(pathOf(e.URL), "/*"))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// bodies returns the digests of what the writes among events sent.
func bodies(events []page.Event) (all []string) {
	for _, e := range events {
		if len(writes([]page.Event{e})) > 0 {
			all = append(all, e.Body)
		}
	}
	return all
}

// misfired returns a finding if the server refused a repaired action, which a test may well not notice.
func (p *Probe) misfired(act action, events, usual []page.Event) *Finding {
	for _, e := range events {
		known := slices.ContainsFunc(usual, func(u page.Event) bool {
			return u.Kind == e.Kind && u.Status == e.Status && u.Text == e.Text && identifier.ReplaceAllString(pathOf(u.URL), "") == identifier.ReplaceAllString(pathOf(e.URL), "")
		})
		refused := e.Status >= 500 || (e.Status >= 400 && e.Method != http.MethodGet && act.seen != nil)
		if known || telemetry.MatchString(e.URL) || (!refused && e.Kind != page.Crash) {
			continue
		}
		answer := fmt.Sprintf("%s %s answers %d", e.Method, pathOf(e.URL), e.Status)
		if refused && act.seen != nil {
			return &Finding{Cause: Broken, Next: nextBug, Reason: fmt.Sprintf("the test would pass with a new locator, but after the %s, %s", act.what, answer)}
		}
		for _, fix := range act.fixes {
			if refused {
				p.book.doubt(fix, "after the action, "+answer)
			} else {
				fix.Tentative = "the page throws an exception after the action (" + clip(e.Text) + ")"
			}
		}
	}
	return nil
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) })
}

// leaves reports whether the page goes to another path during events, which follow those before.
func leaves(before, events []page.Event) bool {
	var at string
	for _, e := range before {
		if e.Kind == page.Navigation {
			at = pathOf(e.URL)
		}
	}
	return slices.ContainsFunc(events, func(e page.Event) bool { return e.Kind == page.Navigation && pathOf(e.URL) != at })
}

// compareEffects holds what each repaired action caused against what it caused on the base
// deployment. A request may come a step early or late, so the rest of the test counts too.
func (p *Probe) compareEffects(test string, now past) *Finding {
	before := p.baseline.trails.of(test).past()
	for i, act := range now.actions {
		if len(act.fixes) == 0 {
			continue
		}
		if f := p.misfired(act, now.during(i), before.events); f != nil {
			return f
		}
		if act.seen == nil || act.seen.action < 0 {
			continue
		}
		was, is, since := before.during(act.seen.action), now.during(i), now.events[act.event:]
		missing, extra := without(writes(was), writes(since)), without(writes(is), writes(before.events))
		var doubt string
		switch {
		case len(missing) > 0 && len(extra) > 0:
			doubt = fmt.Sprintf("it now sends %s in place of %s", strings.Join(extra, ", "), strings.Join(missing, ", "))
		case len(missing) > 0:
			doubt = "it no longer sends " + strings.Join(missing, ", ")
		case len(extra) > 0:
			doubt = "it now also sends " + strings.Join(extra, ", ")
		case leaves(before.events[:before.actions[act.seen.action].event], was) && !leaves(now.events[:act.event], since):
			doubt = "it no longer leads to another page"
		case slices.ContainsFunc(act.fixes, func(f *Fix) bool { return f.relabelled }) && len(without(bodies(was), append(bodies(since), ""))) > 0:
			doubt = "it has another label, and sends other data"
		default:
			continue
		}
		for _, fix := range act.fixes {
			p.book.doubt(fix, "the action has another effect than before: "+doubt)
		}
		if len(missing) > 0 && len(writes(since)) == 0 {
			return &Finding{
				Cause: Broken, Next: nextBug, Reason: fmt.Sprintf("the test would pass with a new locator, but the %s looks dead: %s", act.what, doubt),
			}
		}
	}
	return nil
}

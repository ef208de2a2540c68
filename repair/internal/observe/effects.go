package observe

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
)

// identifier is a part of a path that differs between deployments for the same action.
var identifier = regexp.MustCompile(`/[\w-]*\d[\w-]*`)

// Telemetry reports whether an address only takes reports on the page's use.
func Telemetry(address string) bool { return lexicon.Telemetry.MatchString(address) }

// Path returns that of an address.
func Path(address string) string {
	if u, err := url.Parse(address); err == nil && u.Path != "" {
		return u.Path
	}
	return "/"
}

// Route is Path, with * for each id.
func Route(address string) string { return identifier.ReplaceAllString(Path(address), "/*") }

// Writes returns the requests among events that change something on a server, by method and route.
func Writes(events []page.Event) (all []string) {
	for _, e := range events {
		sent := e.Kind == page.Request || e.Kind == page.Navigation
		reads := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, e.Method)
		if sent && !reads && !Telemetry(e.URL) {
			all = append(all, e.Method+" "+Route(e.URL))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Leaves reports whether the page goes to another path during events, which follow those before.
func Leaves(before, events []page.Event) bool {
	var at string
	for _, e := range before {
		if e.Kind == page.Navigation {
			at = Path(e.URL)
		}
	}
	return slices.ContainsFunc(events, func(e page.Event) bool { return e.Kind == page.Navigation && Path(e.URL) != at })
}

// Without returns the items that are not among others.
func Without[E comparable](all, others []E) []E {
	return slices.DeleteFunc(slices.Clone(all), func(e E) bool { return slices.Contains(others, e) })
}

// Trouble lists the crashes and failed requests of a run that the base's did not have. It is severe if one of them
// came since the last action and is enough to explain a missing element. An exception that comes with the first page,
// before the test does anything, explains nothing.
func Trouble(base, now Trace) (evidence []string, severe bool) {
	lately := NewFaults(base, now, now.Lately())
	for _, e := range now.Events {
		text := DescribeFault(e)
		// Many apps log errors all the time, so only those since the last action may tell something.
		if !isNew(base, e) || e.Kind == page.Console && !slices.Contains(now.Lately(), e) {
			continue
		}
		grave := len(now.Actions) > 0 || e.Status == 0 || e.Status >= 500
		severe = severe || slices.Contains(lately, e) && grave
		if !slices.Contains(evidence, text) && len(evidence) < 5 {
			evidence = append(evidence, text)
		}
	}
	return evidence, severe
}

// NewFaults returns the exceptions and failed requests among some events of a run, but for those that the base's had
// too, and the exceptions that the run has had since its page first loaded.
func NewFaults(base, now Trace, events []page.Event) []page.Event {
	onLoad := now.Events
	if len(now.Actions) > 0 {
		onLoad = now.Events[:now.Actions[0].Event]
	}
	return slices.DeleteFunc(slices.Clone(events), func(e page.Event) bool {
		return !isNew(base, e) || e.Kind == page.Console ||
			e.Kind == page.Crash && !appFailed(e) && slices.Contains(onLoad, e)
	})
}

// Tolerable reports whether a fault is a read that was refused, as of something that a page can do without.
func Tolerable(e page.Event) bool {
	return e.Method == http.MethodGet && e.Status >= 400 && e.Status < 500
}

func isNew(base Trace, e page.Event) bool {
	return DescribeFault(e) != "" && !Telemetry(e.URL) && !slices.ContainsFunc(base.Events, func(usual page.Event) bool {
		return usual.Kind == e.Kind && usual.Status == e.Status && usual.Text == e.Text && Route(usual.URL) == Route(e.URL)
	})
}

func appFailed(e page.Event) bool { return e.Text == page.AppStopped || e.Text == page.AppClosed }

// DescribeFault says for a person what went wrong, or returns "" for an event that is no fault.
func DescribeFault(e page.Event) string {
	switch {
	case e.Kind == page.Crash && appFailed(e):
		return e.Text
	case e.Kind == page.Crash:
		return "uncaught exception: " + e.Text
	case e.Kind == page.Console:
		return "console error: " + e.Text
	case (e.Kind == page.Failure || e.Kind == page.Loaded) && e.Status >= 400:
		return fmt.Sprintf("failed request: %s %s answered %d", e.Method, Path(e.URL), e.Status)
	case e.Kind == page.Failure:
		return fmt.Sprintf("failed request: %s %s: %s", e.Method, Path(e.URL), e.Text)
	}
	return ""
}

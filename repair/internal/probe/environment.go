package probe

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

var (
	signInPlace = regexp.MustCompile(`(?i)(^|[^a-z])(log[-_]?[io]n|sign[-_]?in|sso|o?auth(2|orize|enticate)?)($|[^a-z])`)
	signInWords = regexp.MustCompile(`(?i)\b(log ?in|sign[ -]?in|authenticat|access denied|unauthori[sz]ed|protected|sso\b|single sign|(preview|deployment|site) is private)`)
	aboutSignIn = regexp.MustCompile(`(?i)log(s|ged)?[-_ ]?(in|out)|sign(s|ed)?[-_ ]?(in|up|out)|password|user-?name|e-?mail|auth`)
)

func pathOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Path != "" {
		return u.Path
	}
	return "/"
}

func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), ":443"), ":80")
	}
	return ""
}

// environment returns a finding if the deployment, and not the app's interface, stops the test.
// The reason says nothing of the test, so that tests with one cause get one message.
func (s *stop) environment() *Finding {
	now := s.trail.past()
	if f := s.unserved(s.step.Test, now); f != nil || s.screen == nil {
		return f
	}
	if s.walled(now) {
		return &Finding{
			Cause: Environment, Reason: "the deployment shows a sign-in wall in place of the app",
			Evidence: []string{fmt.Sprintf("the browser is at %s%s, titled %q", hostOf(s.screen.URL), pathOf(s.screen.URL), clip(s.screen.Title))},
			Next:     "Give the tests access to the deployment, or turn its protection off, and run again.",
		}
	}
	if s.old == nil {
		return nil
	}
	if was, is := language(s.old.Lang), language(s.screen.Lang); was != "" && is != "" && was != is {
		return wrongLocale(fmt.Sprintf("the page is served in another language (%s) than on the base deployment (%s)", s.screen.Lang, s.old.Lang))
	}
	if translated(s.old, s.screen) {
		return wrongLocale("every label on the page differs from the base deployment's, so it seems to be served in another language")
	}
	return nil
}

// unserved returns a finding if the test never got the app's page from the deployment.
func (s *Session) unserved(test string, now past) *Finding {
	var last page.Event
	var hosts []string
	for _, e := range now.events {
		if e.Kind == page.Loaded {
			last = e
		}
		if host := hostOf(e.URL); e.Kind == page.Navigation && host != "" {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) > 0 && !slices.Contains(hosts, hostOf(s.URL)) {
		return &Finding{
			Cause: Environment, Reason: fmt.Sprintf("the test opens %s, and not the deployment under test", hosts[0]),
			Next: nextOrigin,
		}
	}
	expected := slices.ContainsFunc(s.baseline.trails.of(test).past().events, func(e page.Event) bool { return e.Status == last.Status })
	if expected || slices.Contains(now.lately(), last) && len(now.actions) > 0 {
		return nil // after an action it is the app that answers so
	}
	f := &Finding{
		Cause: Environment, Reason: fmt.Sprintf("the deployment answers %d %s", last.Status, http.StatusText(last.Status)),
		Evidence: []string{fmt.Sprintf("%s %s", last.Method, pathOf(last.URL))},
	}
	switch {
	case last.Status >= 500, last.Status == http.StatusTooManyRequests:
		f.Next = "Check that the deployment is up, and run again."
	case last.Status == http.StatusUnauthorized, last.Status == http.StatusForbidden:
		f.Reason += ": a sign-in wall stands in front of the app"
		f.Next = "Give the tests access to the deployment, or turn its protection off, and run again."
	case last.Status == http.StatusNotFound && pathOf(last.URL) == "/":
		f.Next = "Check that the deployment exists, and that --url names its root."
	case last.Status == http.StatusNotFound, last.Status == http.StatusGone:
		f.Cause, f.Reason = Gone, fmt.Sprintf("the page %s answers %d", pathOf(last.URL), last.Status)
		f.Next = "If the page has moved, change its address in the test. Otherwise restore it, or delete the test."
	default:
		return nil
	}
	return f
}

// walled reports whether a sign-in page stands where the test expects the app.
func (s *stop) walled(now past) bool {
	if len(now.actions) > 0 {
		return false
	}
	var asked string
	if i := slices.IndexFunc(now.events, func(e page.Event) bool { return e.Kind == page.Navigation && hostOf(e.URL) != "" }); i >= 0 {
		asked = now.events[i].URL
	}
	elsewhere := s.screen.Platform() == "" && hostOf(s.screen.URL) != hostOf(s.URL)
	sent := elsewhere || pathOf(asked) != pathOf(s.screen.URL)
	wall := asksToSignIn(s.screen) || (sent && signInPlace.MatchString(pathOf(s.screen.URL)))
	if s.old != nil {
		left := elsewhere && slices.ContainsFunc(s.baseline.trails.of(s.step.Test).past().events, func(e page.Event) bool {
			return e.Kind == page.Navigation && pathOf(e.URL) == pathOf(asked) && hostOf(e.URL) == hostOf(s.old.URL)
		})
		return left || (wall && !asksToSignIn(s.old) && (sent && pathOf(s.old.URL) != pathOf(s.screen.URL) || asksToSignIn(s.screen)))
	}
	about := s.Tests[s.step.Test].Title + " " + s.step.Chain.String()
	for _, site := range s.step.Stack {
		about += " " + path.Base(site.File)
	}
	return (wall || elsewhere) && !aboutSignIn.MatchString(about)
}

func asksToSignIn(screen *page.Screen) bool {
	first := slices.IndexFunc(screen.Elements, func(e match.Element) bool { return !e.Hidden && e.Role == "heading" })
	for i, e := range screen.Elements {
		if !e.Hidden && (e.Tag == "h1" || i == first) && signInWords.MatchString(e.Text) {
			return true
		}
	}
	return signInWords.MatchString(screen.Title)
}

func language(tag string) string {
	primary, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	return primary
}

func wrongLocale(reason string) *Finding {
	return &Finding{Cause: Environment, Reason: reason, Next: "Set the deployment's or the browser's locale to the one that the tests are written for."}
}

// foreignLocale is the check for the language where there is no baseline. A suite may be written in
// the page's language, so it applies only while none of the test's words have been found.
func (s *stop) foreignLocale(now past) *Finding {
	locale := s.Tests[s.step.Test].Locale
	if is := language(s.screen.Lang); is == "" || is == language(locale) || now.worded || len(s.step.Chain.Words()) == 0 {
		return nil
	}
	return wrongLocale(fmt.Sprintf("the page is served in another language (%s) than the browser asks for (%s)", s.screen.Lang, locale))
}

// translated reports whether the page is built as it was, with nearly all its labels changed.
func translated(old, now *page.Screen) bool {
	labels := map[string]string{}
	for _, e := range old.Elements {
		if !e.Hidden && e.Label != "" && e.Row == "" {
			labels[e.XPath+e.ID+e.Class] = e.Label
		}
	}
	paired, changed := 0, 0
	for _, e := range now.Elements {
		if label, ok := labels[e.XPath+e.ID+e.Class]; ok {
			if paired++; label != e.Label {
				changed++
			}
		}
	}
	return pathOf(old.URL) == pathOf(now.URL) && paired*10 >= len(labels)*9 &&
		(paired >= 6 && changed*10 >= paired*8 || paired >= 3 && changed == paired && old.Title != now.Title)
}

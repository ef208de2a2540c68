package heal

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/match"
)

// checkEnvironment returns a failure if the deployment, and not the app's interface, stops a test that has come so far.
func checkEnvironment(b *Break, now observe.Trace) *Failure {
	if f := notServed(b.Site, b.Base, now); f != nil || b.Screen == nil {
		return f
	}
	if behindSignIn(b, now) {
		return fail(reason.SignInWall).with(fmt.Sprintf("the browser is at %s%s, titled %q",
			deploy.Host(b.Screen.URL), observe.Path(b.Screen.URL), reason.Clip(b.Screen.Title)))
	}
	if b.Old == nil {
		return nil
	}
	if was, is := language(b.Old.Lang), language(b.Screen.Lang); was != "" && is != "" && was != is {
		return fail(reason.OtherLanguage, b.Screen.Lang, b.Old.Lang)
	}
	if translated(b.Old, b.Screen) {
		return fail(reason.Translated)
	}
	return nil
}

// notServed returns a failure if the test never got the app's page from the deployment.
func notServed(site deploy.Deployment, base, now observe.Trace) *Failure {
	var last page.Event
	var opened []string
	for _, e := range now.Events {
		if e.Kind == page.Loaded {
			last = e
		}
		if e.Kind == page.Navigation && deploy.Host(e.URL) != "" {
			opened = append(opened, e.URL)
		}
	}
	if len(opened) > 0 && !slices.ContainsFunc(opened, site.Serves) {
		return fail(reason.OtherHost, deploy.Host(opened[0]))
	}
	expected := slices.ContainsFunc(base.Events, func(e page.Event) bool { return e.Status == last.Status })
	if expected || slices.Contains(now.Lately(), last) && len(now.Actions) > 0 {
		return nil // after an action it is the app that answers so
	}
	var f *Failure
	switch status, text := last.Status, http.StatusText(last.Status); {
	case status >= 500, status == http.StatusTooManyRequests:
		f = fail(reason.Down, status, text)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		f = fail(reason.Forbidden, status, text)
	case status == http.StatusNotFound && observe.Path(last.URL) == "/":
		f = fail(reason.NoSite, status, text)
	case status == http.StatusNotFound, status == http.StatusGone:
		f = fail(reason.NoPage, observe.Path(last.URL), status)
	default:
		return nil
	}
	return f.with(last.Method + " " + observe.Path(last.URL))
}

// behindSignIn reports whether a sign-in page stands where the test expects the app.
func behindSignIn(b *Break, now observe.Trace) bool {
	if len(now.Actions) > 0 {
		return false
	}
	var asked string
	i := slices.IndexFunc(now.Events, func(e page.Event) bool {
		return e.Kind == page.Navigation && deploy.Host(e.URL) != ""
	})
	if i >= 0 {
		asked = now.Events[i].URL
	}
	elsewhere := b.Screen.Platform() == "" && !b.Site.Serves(b.Screen.URL)
	sent := elsewhere || observe.Path(asked) != observe.Path(b.Screen.URL)
	wall := asksToSignIn(b.Screen) || (sent && lexicon.SignInPath.MatchString(observe.Path(b.Screen.URL)))
	if b.Old != nil {
		left := elsewhere && slices.ContainsFunc(b.Base.Events, func(e page.Event) bool {
			return e.Kind == page.Navigation && observe.Path(e.URL) == observe.Path(asked) &&
				deploy.Host(e.URL) == deploy.Host(b.Old.URL)
		})
		return left || (wall && !asksToSignIn(b.Old) &&
			(sent && observe.Path(b.Old.URL) != observe.Path(b.Screen.URL) || asksToSignIn(b.Screen)))
	}
	about := b.Test.Title + " " + b.Step.Chain.String()
	for _, site := range b.Step.Stack {
		about += " " + path.Base(site.File)
	}
	return (wall || elsewhere) && !lexicon.AboutSignIn.MatchString(about)
}

func asksToSignIn(screen *page.Screen) bool {
	first := slices.IndexFunc(screen.Elements, func(e match.Element) bool { return !e.Hidden && e.Role == "heading" })
	for i, e := range screen.Elements {
		if !e.Hidden && (e.Tag == "h1" || i == first) && lexicon.SignInHeading.MatchString(e.Text) {
			return true
		}
	}
	return lexicon.SignInHeading.MatchString(screen.Title)
}

func language(tag string) string {
	primary, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	return primary
}

// foreignLocale is the check for the language where there is no baseline. A suite may be written in
// the page's language, so it applies only while none of the test's words have been found.
func foreignLocale(b *Break, now observe.Trace) *Failure {
	locale := b.Test.Locale
	if is := language(b.Screen.Lang); is == "" || is == language(locale) || now.Worded || len(b.Step.Chain.Words()) == 0 {
		return nil
	}
	return fail(reason.OtherLocale, b.Screen.Lang, locale)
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
	return observe.Path(old.URL) == observe.Path(now.URL) && paired*10 >= len(labels)*9 &&
		(paired >= 6 && changed*10 >= paired*8 || paired >= 3 && changed == paired && old.Title != now.Title)
}

// Package browsertest drives Chromium in the tests of darn's own pages.
package browsertest

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/darn-ci/darn/internal/testenv"
)

// Tab is a browser's tab. Whatever goes wrong in it ends the test.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Start starts a browser that is closed when the test ends.
func Start(t testing.TB) Tab {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx,
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Chrome(t)), chromedp.NoSandbox)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); cancel() })
	return Tab{t, ctx}
}

// Open goes to an address, and returns the status of the answer.
func (tab Tab) Open(address string) int {
	tab.t.Helper()
	return tab.load(chromedp.Navigate(address))
}

// Follow clicks the link or button that a CSS selector finds, and returns the status of the page that it leads to.
func (tab Tab) Follow(selector string) int {
	tab.t.Helper()
	return tab.load(chromedp.Click(chromedp.CSS(selector)))
}

func (tab Tab) load(action chromedp.Action[chromedp.Void]) int {
	tab.t.Helper()
	response, err := chromedp.RunResponse(tab.ctx, action)
	tab.check(err)
	return int(response.Status)
}

// Click clicks something that leads to no other page.
func (tab Tab) Click(selector string) {
	tab.t.Helper()
	tab.check(chromedp.Do(tab.ctx, chromedp.Click(chromedp.CSS(selector))))
}

// Type types into a field.
func (tab Tab) Type(selector, text string) {
	tab.t.Helper()
	tab.check(chromedp.Do(tab.ctx, chromedp.SendKeys(chromedp.CSS(selector), text)))
}

// Value returns the value of a JavaScript expression, as a string.
func (tab Tab) Value(expression string) string {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	tab.check(err)
	return value
}

// Shows fails the test unless the page's visible text has these parts, in this order.
func (tab Tab) Shows(parts ...string) {
	tab.t.Helper()
	page := tab.Value("document.body.innerText")
	rest := page
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			tab.t.Fatalf("%q is missing or too early in:\n%s", part, page)
		}
	}
}

func (tab Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

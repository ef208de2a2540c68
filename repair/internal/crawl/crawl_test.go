package crawl

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/internal/chromium"
	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/values"
)

// browser serves all tests, since each visit has cookies and storage of its own. It is nil under -short.
var browser *page.Browser

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		m.Run()
		return
	}
	program, err := chromium.Find(os.Getenv("CHROME_BIN"))
	if err != nil {
		log.Fatalf("%v; `make setup` installs one", err)
	}
	profile, err := os.MkdirTemp("", "darn-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(profile) }()
	if browser, err = page.Launch(context.Background(), program, profile, os.Environ()); err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	m.Run()
}

// site starts a server of pages, and returns the options to explore them. Any other page is not found.
func site(t *testing.T, pages func(*http.Request) map[string]string) Options {
	t.Helper()
	testenv.Slow(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, found := pages(r)[r.URL.Path]
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = fmt.Fprint(w, "<!doctype html>", body)
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return Options{Browser: browser, Terms: page.Terms{URL: address}, Budget: 5 * time.Minute}
}

func fixed(pages map[string]string) func(*http.Request) map[string]string {
	return func(*http.Request) map[string]string { return pages }
}

func explored(t *testing.T, o Options, base *Model) *Model {
	t.Helper()
	m, err := Explore(t.Context(), o, base)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sentences(findings []Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.String())
	}
	return slices.Sorted(slices.Values(all))
}

func TestRowsAndItemsMakeNoNewStates(t *testing.T) {
	t.Parallel()
	row := func(name string) string { return fmt.Sprintf(`<li><a href=/items/%s>%[1]s</a> in stock</li>`, name) }
	item := func(name string) string { return fmt.Sprintf(`<h1>%s</h1><a href="/">All</a>`, name) }
	m := explored(t, site(t, fixed(map[string]string{
		"/":          `<h1>Items</h1><ul id="list">` + row("mug") + row("pen") + `</ul><button onclick="list.innerHTML += '` + row("hat") + `'; this.onclick = null">Another</button>`,
		"/items/mug": item("mug"), "/items/pen": item("pen"), "/items/hat": item("hat"),
	})), nil)
	if len(m.States) != 2 || m.States[1].Route != "/items/*" || !m.Exhausted {
		t.Errorf("%d states, the last at %s", len(m.States), m.States[len(m.States)-1].Route)
	}
}

func TestFindingsAreReplayedByTheShortestWay(t *testing.T) {
	t.Parallel()
	once := make(chan string, 1)
	once <- `<script>console.error('only once')</script>`
	close(once)
	m := explored(t, site(t, func(r *http.Request) map[string]string {
		const nav = `<nav><a href="/cart">Cart</a><a href="/login">Login</a></nav>`
		cart := `<h1>Cart</h1>`
		if _, err := r.Cookie("item"); err == nil {
			cart += `<p>Total: NaN</p>`
		}
		return map[string]string{
			"/":      nav + <-once + `<button onclick="document.cookie = 'item=1'">Add to cart</button><a href="/gone">Old</a>`,
			"/cart":  nav + cart,
			"/login": nav + `<form onsubmit="fetch('/session?user=' + user.value); return false"><input id="user" aria-label="User"><button>Sign in</button></form><button class="cog"><svg width="9" height="9"/></button>`,
		}
	}), nil)
	findings, fleeting, _ := m.Findings(t.Context(), time.Minute)
	want := []string{
		`Broken text at /cart: the page shows "Total: NaN", after you click button "Add to cart", then click link "Cart".`,
		`Dead link at /gone: /gone answers 404, after you click link "Old".`,
		`Unnamed control at /login: button .cog has no name for a screen reader, after you click link "Login".`,
	}
	if got := sentences(findings); !slices.Equal(got, want) || fleeting != 1 {
		t.Errorf("%d fleeting, and:\n%s", fleeting, strings.Join(got, "\n"))
	}
}

func TestTheWayToADefectLeavesOutWhatWasOnlyOpenedBefore(t *testing.T) {
	t.Parallel()
	m := explored(t, site(t, fixed(map[string]string{"/": `<button onclick="a.hidden = false" aria-expanded="false">Options</button><button id="a" hidden>Idle</button>
		<button onclick="b.hidden = false" aria-pressed="false">Second</button><button id="b" hidden onclick="null.x">Break</button>`})), nil)
	findings, _, _ := m.Findings(t.Context(), time.Minute)
	if len(findings) != 1 || !slices.Equal(findings[0].Steps, []string{`click button "Second"`, `click button "Break"`}) {
		t.Errorf("got %q", sentences(findings))
	}
}

func TestWhatIsGoneOrDeadHasVanishedAndWhatIsRenamedHasNot(t *testing.T) {
	t.Parallel()
	base := explored(t, site(t, fixed(map[string]string{"/": `<button>Save draft</button><button onclick="out.textContent = 'Ten words'">Count</button><button>Print</button><p id="out"></p>`})), nil)
	m := explored(t, site(t, fixed(map[string]string{"/": `<button>Keep draft</button><button>Count</button><p id="out"></p>`})), base)
	want := []string{
		`Vanished feature at /: button "Count" works on the base deployment, and now does nothing, after you click button "Count".`,
		`Vanished feature at /: button "Print" is on the base deployment, and is gone, on opening the app.`,
	}
	if got := sentences(m.Vanished(t.Context(), base, time.Minute)); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestAFormGetsValidValuesAndThoseOfRealRunsFirst(t *testing.T) {
	t.Parallel()
	o := site(t, func(r *http.Request) map[string]string {
		return map[string]string{"/done": "<h1>Booked " + r.FormValue("room") + "</h1>", "/": `<form action="/done"><input aria-label="Room" name="room" required>
			<input aria-label="Guests" type="number" min="4" max="9" required><input aria-label="Day" type="date" max="2020-01-01" required>
			<input aria-label="Key" pattern="[A-Z]{2}[0-9]{3}" required><textarea aria-label="Why" minlength="40" required></textarea>
			<select aria-label="Floor" required><option value="">Choose<option>Top</select><input aria-label="Rules" type="checkbox" required><button>Book</button></form>`}
	})
	o.Values = values.New(nil)
	o.Values.Add(values.Field{Label: "Room"}, "Harbour suite")
	if m := explored(t, o, nil); len(m.States) != 2 || m.States[1].Title != "Booked Harbour suite" {
		t.Errorf("the last of %d states is %q", len(m.States), m.States[len(m.States)-1].Title)
	}
}

func TestWhatLooksDestructiveIsOfferedOnlyIfAllowed(t *testing.T) {
	t.Parallel()
	o := site(t, fixed(map[string]string{"/": `<button>Send</button><button>Send and delete</button><a href="/logout">Bye</a><button>Pay now</button>
		<form action="/account/delete"><button>OK</button></form><select aria-label="Action"><option>None<option>Remove all<option>Sort</select>
		<div role="dialog">Erase everything? <button>Yes</button><button>No</button></div>`}))
	o.MaxActions = 1
	for want, allow := range map[string][]string{"Send ActionSort No": nil, "Send Pay now ActionSort No": {"pay"}} {
		o.Allow = allow
		var offered []string
		for _, action := range explored(t, o, nil).views[0].actions {
			offered = append(offered, action.label+action.value)
		}
		if got := strings.Join(offered, " "); got != want {
			t.Errorf("with %q allowed, darn may try: %s", allow, got)
		}
	}
}

func TestAnInvisibleCharacterTellsNoNameFromAnother(t *testing.T) {
	if !says("GET /account Show it", "get \u200b/account", false) || !says("Set\u00adtings", "Settings", true) {
		t.Error("Playwright would find both")
	}
}

func TestVolatileText(t *testing.T) {
	for text, want := range map[string]bool{
		"Saved at 10:32": true, "3 minutes ago": true, "Order #17": true, "ORD-204": true, "12 March": true, "a3f9c2": true, "Took 12 ms": true, "2031-04-05": true,
		"Cart (2)": false, "Total: $13.50": false, "Step 2 of 3": false, "2 items": false,
	} {
		if lexicon.Volatile.MatchString(text) != want {
			t.Errorf("%q should be volatile: %v", text, want)
		}
	}
}

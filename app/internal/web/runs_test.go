package web

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/browsertest"
	"github.com/darn-ci/darn/repair"
)

const (
	password = "correct horse battery"
	markup   = `</pre><b id="injected">bold</b>`
)

var finished = store.Repair{Repo: 1, Cause: "run 7"}

// runsHandler returns the pages of a database that holds one finished run, after some that still wait.
func runsHandler(t *testing.T, password string, waiting int) http.Handler {
	t.Helper()
	ctx := t.Context()
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "darn.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	for i := range waiting {
		key := store.Repair{Repo: 2, Cause: fmt.Sprint(i)}
		err = errors.Join(err, db.StartRun(ctx, key, store.Run{Repo: "acme/admin", Branch: "main"}), errOf(db.SetRunState(ctx, key, store.RunWaiting, "For the preview")))
	}
	var shot bytes.Buffer
	err = errors.Join(err, jpeg.Encode(&shot, image.NewGray(image.Rect(0, 0, 64, 32)), nil),
		db.StartRun(ctx, finished, store.Run{Repo: "acme/shop", RepoURL: "https://github.example/acme/shop", Branch: "restyle" + markup, SHA: "4f2a9c1d0b", PullRequest: 12}),
		errOf(db.AddRunStep(ctx, finished, "Read 2 failed tests")), errOf(db.AddRunStep(ctx, finished, "Ran "+markup)),
		db.SetRunLink(ctx, finished, "Preview", "javascript:alert(1)"),
		db.KeepResult(ctx, finished, "web", &repair.Result{
			Patch: "--- a/ids.ts\n+++ b/ids.ts\n@@ -1 +1 @@\n-'add'\n+'buy'\n",
			Tests: []repair.Test{
				{Title: "adds a product", File: "cart.spec.ts", Line: 4, Verdict: repair.Repaired, Proof: repair.Strong, Changes: []int{0, 7}},
				{Title: "adds up", File: "cart.spec.ts", Line: 9, Verdict: repair.Bug, Reason: markup, Evidence: []string{"GET /total: 500"}, Next: "Fix the app."},
			},
			Changes: []repair.Change{{
				File: "ids.ts", Line: 1, Before: "'add'", After: "'buy'", Cause: &repair.AppLine{File: "src/card.tsx", Line: 3, Text: markup},
				Screenshots: &repair.Screenshots{Before: []byte("<svg/>"), After: shot.Bytes()},
			}},
		}),
		db.KeepTranscript(ctx, finished, "acme/shop", "4f2a9c1d0b", `{"step":"click Add","prompt":"Which is it? <b id='injected'>","reply":"number 3"}`+"\n"+`{"step":"cut o`),
		errOf(db.SetRunState(ctx, finished, store.RunDone, "Opened pull request 13")))
	if err != nil {
		t.Fatal(err)
	}
	return Runs(db, config.Pages{Password: password}, slog.New(slog.DiscardHandler))
}

func TestAPersonSignsInAndReadsARun(t *testing.T) {
	// As behind a proxy that serves darn below a path.
	server := httptest.NewServer(http.StripPrefix("/darn", runsHandler(t, password, runsPerPage)))
	defer server.Close()
	tab := browsertest.Start(t)
	address := server.URL + "/darn/runs/" + finished.RunID()
	tab.Open(address)
	tab.Type("#password", "a guess")
	tab.Follow("main button")
	tab.Shows("That is not the password.")
	tab.Type("#password", password)
	tab.Follow("main button")

	tab.Click("summary")
	tab.Shows("acme/shop", "restyle"+markup, "1 bug", "1 repaired", "Opened pull request 13", "Pull request #12", "Read 2 failed tests", "Ran "+markup,
		"adds up", "web/cart.spec.ts:9", markup, "GET /total: 500", "Fix the app.", "strong proof", "adds a product", "Edit in ids.ts:1",
		"- 'add'", "+ 'buy'", "src/card.tsx:3", "After", "+++ b/ids.ts", "click Add", "Which is it? <b", "number 3", "A line that cannot be read")
	for expression, want := range map[string]string{
		`location.href`:   address,
		`document.cookie`: "",
		`document.querySelector('#injected, [href^=javascript], [http-equiv=refresh]')`: "null",
		`[...document.images].map(i => i.naturalWidth)`:                                 "64",
		`getComputedStyle(document.querySelector('.added')).display`:                    "block",
		`document.querySelector('td a').href`:                                           "https://github.example/acme/shop/blob/4f2a9c1d0b/web/cart.spec.ts#L9",
	} {
		if got := tab.Value(expression); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}

	tab.Follow("header a")
	tab.Shows("acme/admin", "waiting", "For the preview")
	tab.Follow("a[rel=next]")
	if rows := tab.Value(`document.querySelectorAll('tbody tr').length`); rows != "1" {
		t.Errorf("the second page has %s runs", rows)
	}
	tab.Open(server.URL + "/darn/runs/?repo=acme/shop")
	tab.Shows("Runs of acme/shop", "done", "1 bug", "1 repaired")
	tab.Follow("tbody a")
	tab.Shows("Timeline")
	if status := tab.Open(server.URL + "/darn/runs/unknown"); status != http.StatusNotFound {
		t.Errorf("an unknown run: %d", status)
	}
	tab.Follow("header button")
	if status := tab.Open(address); status != http.StatusUnauthorized {
		t.Errorf("after signing out: %d", status)
	}
}

func TestNoRunIsShownWithoutAGoodCookie(t *testing.T) {
	on, off := runsHandler(t, password, 0), runsHandler(t, "", 0)
	later := time.Now().Add(time.Hour).Unix()
	for name, c := range map[string]struct {
		pages  http.Handler
		cookie string
		want   int
	}{
		"good":           {on, newDoor(password).pass(later), http.StatusOK},
		"none":           {on, "", http.StatusUnauthorized},
		"expired":        {on, newDoor(password).pass(1), http.StatusUnauthorized},
		"prolonged":      {on, "999999999" + newDoor(password).pass(1), http.StatusUnauthorized},
		"other password": {on, newDoor("an earlier one").pass(later), http.StatusUnauthorized},
		"pages off":      {off, newDoor("").pass(later), http.StatusNotFound},
	} {
		for _, path := range []string{RunsPath, RunsPath + finished.RunID()} {
			request, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
			request.AddCookie(&http.Cookie{Name: cookieName, Value: c.cookie})
			c.pages.ServeHTTP(answer, request)
			if shown := strings.Contains(answer.Body.String(), "acme/shop"); answer.Code != c.want || shown != (c.want == http.StatusOK) {
				t.Errorf("%s, %s: %d, shown: %v", name, path, answer.Code, shown)
			}
		}
	}
}

func TestSignInIsLimitedAndOnlyFromItsOwnPage(t *testing.T) {
	pages := runsHandler(t, password, 0)
	try := func(origin, password string) *httptest.ResponseRecorder {
		request := httptest.NewRequest(http.MethodPost, "http://darn.example/runs/", strings.NewReader(url.Values{"password": {password}}.Encode()))
		request.Header = http.Header{"Origin": {origin}, "Content-Type": {"application/x-www-form-urlencoded"}}
		answer := httptest.NewRecorder()
		pages.ServeHTTP(answer, request)
		return answer
	}
	if cookie := try("https://darn.example", password).Header().Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("over TLS, the cookie is %q", cookie)
	}
	if status := try("https://other.example", password).Code; status != http.StatusForbidden {
		t.Errorf("from another site: %d", status)
	}
	for range 10 * signInBurst {
		if try("https://darn.example", "a guess").Code == http.StatusTooManyRequests {
			return
		}
	}
	t.Error("guesses are not limited")
}

func errOf(_ bool, err error) error { return err }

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
	"path/filepath"
	"testing"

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

func open(t *testing.T, database string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func pagesOf(db *store.Store, password string) http.Handler {
	return Runs(db, config.Pages{Password: password}, slog.New(slog.DiscardHandler))
}

// withRuns returns a database that holds one finished run, after some that still wait.
func withRuns(t *testing.T, waiting int) *store.Store {
	t.Helper()
	ctx, db := t.Context(), open(t, filepath.Join(t.TempDir(), "darn.db"))
	var err error
	for i := range waiting {
		key := store.Repair{Repo: 2, Cause: fmt.Sprint(i)}
		err = errors.Join(err, db.Runs.Start(ctx, key, store.Run{Repo: "acme/admin", Branch: "main"}), errOf(db.Runs.SetState(ctx, key, store.RunWaiting, "For the preview")))
	}
	var shot bytes.Buffer
	err = errors.Join(err, jpeg.Encode(&shot, image.NewGray(image.Rect(0, 0, 64, 32)), nil),
		db.Runs.Start(ctx, finished, store.Run{Repo: "acme/shop", RepoURL: "https://github.example/acme/shop", Branch: "restyle" + markup, SHA: "4f2a9c1d0b", PullRequest: 12}),
		errOf(db.Runs.AddStep(ctx, finished, "Read 2 failed tests")), errOf(db.Runs.AddStep(ctx, finished, "Ran "+markup)),
		db.Runs.SetLink(ctx, finished, "Preview", "javascript:alert(1)"),
		db.Runs.KeepResult(ctx, finished, "web", &repair.Result{
			Patch: "--- a/ids.ts\n+++ b/ids.ts\n@@ -1 +1 @@\n-'add'\n+'buy'\n",
			Tests: []repair.Test{
				{Title: "adds a product", File: "cart.spec.ts", Line: 4, Verdict: repair.Repaired, Proof: repair.Strong, Changes: []int{0, 7}},
				{
					Title: "pays", File: "pay.spec.ts", Verdict: repair.Repaired, Proof: repair.Weak, Accepted: true, Changes: []int{0},
					Reason: "the button has another name", LookAt: "whether Buy is the old Add", Step: &repair.Step{Locator: "getByTestId('add')", File: "ids.ts", Line: 1},
					Checks: []repair.Check{{Name: "passes", Result: repair.Holds, Evidence: "it passes twice"}, {Name: "same thing", Result: repair.CannotTell, Evidence: markup}},
				},
				{Title: "adds up", File: "cart.spec.ts", Line: 9, Verdict: repair.Bug, Reason: markup, Evidence: []string{"GET /total: 500"}, Next: "Fix the app."},
			},
			Changes: []repair.Change{{
				File: "ids.ts", Line: 1, Before: "'add'", After: "'buy'", Cause: &repair.AppLine{File: "src/card.tsx", Line: 3, Text: markup},
				Screenshots: &repair.Screenshots{Before: []byte("<svg/>"), After: shot.Bytes()},
			}},
		}),
		db.Runs.KeepTranscript(ctx, finished, "acme/shop", "4f2a9c1d0b", `{"step":"click Add","prompt":"Which is it? <b id='injected'>","reply":"number 3"}`+"\n"+`{"step":"cut o`),
		errOf(db.Runs.SetState(ctx, finished, store.RunDone, "Opened pull request 13")))
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestAPersonSignsInAndReadsARun(t *testing.T) {
	// As behind a proxy that serves darn below a path.
	server := httptest.NewServer(http.StripPrefix("/darn", pagesOf(withRuns(t, runsPerPage), password)))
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
	tab.Shows("acme/shop", "restyle"+markup, "1 bug", "2 repaired", "Opened pull request 13", "Pull request #12", "Read 2 failed tests", "Ran "+markup,
		"adds up", "web/cart.spec.ts:9", markup, "GET /total: 500", "Fix the app.", "strong proof", "adds a product", "Edit in ids.ts:1",
		"accepted", "not proved", "Look at this: whether Buy is the old Add", "getByTestId('add') at web/ids.ts:1", "cannot tell", "passes it passes twice", "accepted, not proved",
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
	tab.Shows("Runs of acme/shop", "done", "1 bug", "2 repaired")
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

func errOf(_ bool, err error) error { return err }

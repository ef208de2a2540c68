package web

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/pgtest"
)

// ask sends a request from a page at origin, with a cookie if there is one.
func ask(pages http.Handler, method, origin, path, cookie string, form url.Values) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://darn.example"+path, strings.NewReader(form.Encode()))
	request.Header = http.Header{"Origin": {origin}, "Content-Type": {"application/x-www-form-urlencoded"}}
	if cookie != "" {
		request.AddCookie(&http.Cookie{Name: cookieName, Value: cookie})
	}
	answer := httptest.NewRecorder()
	pages.ServeHTTP(answer, request)
	return answer
}

const ownOrigin = "https://darn.example"

// signedIn returns the cookie of a browser that had the cookie earlier, and has now signed in.
func signedIn(t *testing.T, pages http.Handler, password, earlier string) string {
	t.Helper()
	answer := ask(pages, http.MethodPost, ownOrigin, RunsPath, earlier, url.Values{"password": {password}})
	cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("signing in gave %d: %v", answer.Code, err)
	}
	return cookie.Value
}

func admits(pages http.Handler, cookie string) bool {
	return ask(pages, http.MethodGet, ownOrigin, RunsPath, cookie, nil).Code == http.StatusOK
}

func signOutWith(pages http.Handler, cookie string) *httptest.ResponseRecorder {
	return ask(pages, http.MethodPost, ownOrigin, RunsPath+"sign-out", cookie, nil)
}

func TestSigningOutRevokesTheCookieEverywhere(t *testing.T) {
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			var server *pgtest.Server
			if name == "PostgreSQL" {
				server = pgtest.New(t, "--fsync=off")
			}
			database := server.Database(t)
			db := open(t, database)
			one, other := pagesOf(db, password), pagesOf(db, password)
			if db.Shared() {
				other = pagesOf(open(t, database), password)
			}
			replaced, staying := signedIn(t, one, password, ""), signedIn(t, one, password, "")
			leaving := signedIn(t, one, password, replaced)
			if !admits(other, leaving) {
				t.Fatal("another replica does not know the sign-in")
			}
			signOutWith(other, leaving)
			check := func(when string, pages http.Handler) {
				if admits(pages, leaving) || admits(pages, replaced) {
					t.Errorf("%s, a cookie of the browser that signed out is admitted", when)
				}
				if !admits(pages, staying) {
					t.Errorf("%s, another browser is signed out too", when)
				}
			}
			check("on the same replica", other)
			check("on another replica", one)
			if err := db.Close(); err != nil {
				t.Fatal(err)
			}
			check("after a restart", pagesOf(open(t, database), password))
		})
	}
}

func TestASignOutThatFailsSaysSo(t *testing.T) {
	db := withRuns(t, 0)
	pages := pagesOf(db, password)
	cookie := signedIn(t, pages, password, "")
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	answer := signOutWith(pages, cookie)
	if !strings.Contains(answer.Body.String(), "still signed in") || answer.Header().Get("Set-Cookie") != "" {
		t.Errorf("got %d, %v", answer.Code, answer.Header())
	}
}

func TestNoRunIsShownWithoutAGoodCookie(t *testing.T) {
	db := withRuns(t, 0)
	on, off := pagesOf(db, password), pagesOf(db, "")
	expired := signedIn(t, on, password, "")
	if _, err := db.DB.Exec(`UPDATE sign_ins SET expires_at = 1`); err != nil {
		t.Fatal(err)
	}
	good := signedIn(t, on, password, "")
	var stored string
	if err := db.DB.QueryRow(`SELECT digest FROM sign_ins WHERE expires_at > 1`).Scan(&stored); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		pages  http.Handler
		cookie string
		want   int
	}{
		"good":              {on, good, http.StatusOK},
		"none":              {on, "", http.StatusUnauthorized},
		"expired":           {on, expired, http.StatusUnauthorized},
		"from the database": {on, stored, http.StatusUnauthorized},
		"other password":    {pagesOf(db, "a later one"), good, http.StatusUnauthorized},
		"pages off":         {off, good, http.StatusNotFound},
	} {
		for _, path := range []string{RunsPath, RunsPath + finished.RunID()} {
			answer := ask(c.pages, http.MethodGet, ownOrigin, path, c.cookie, nil)
			shown := strings.Contains(answer.Body.String(), "acme/shop")
			if answer.Code != c.want || shown != (c.want == http.StatusOK) {
				t.Errorf("%s, %s: %d, shown: %v", name, path, answer.Code, shown)
			}
		}
	}
}

func TestSignInIsLimitedAndOnlyFromItsOwnPage(t *testing.T) {
	pages := pagesOf(withRuns(t, 0), password)
	try := func(origin, password string) *httptest.ResponseRecorder {
		return ask(pages, http.MethodPost, origin, RunsPath, "", url.Values{"password": {password}})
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

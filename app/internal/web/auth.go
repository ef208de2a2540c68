package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/darn-ci/darn/app/internal/store"
)

const (
	cookieName = "darn_runs"
	signInAge  = 7 * 24 * time.Hour
	// Sign-ins are limited for the whole service, which cannot tell its callers apart behind a proxy.
	signInsPerSecond, signInBurst = 1, 20
	maxSignInBody                 = 4 << 10
	// maxCookies bounds the queries that one request causes before anyone has signed in.
	maxCookies = 4
)

// auth admits those who know the password. Its cookie is a random token that counts only while the database has its
// digest, so a sign-in and its end hold for every replica and outlast a restart.
type auth struct {
	password string
	attempts *rate.Limiter
	db       *store.Store
	log      *slog.Logger
}

func newAuth(password string, db *store.Store, log *slog.Logger) auth {
	return auth{password, rate.NewLimiter(signInsPerSecond, signInBurst), db, log}
}

// digest is keyed with the password, so that a new password signs everyone out.
func (a auth) digest(text string) string {
	mac := hmac.New(sha256.New, []byte(a.password))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// digests returns those of a request's cookies. A browser has one for each path at which it has signed in.
func (a auth) digests(r *http.Request) (digests []string) {
	cookies := r.CookiesNamed(cookieName)
	for _, cookie := range cookies[:min(len(cookies), maxCookies)] {
		digests = append(digests, a.digest(cookie.Value))
	}
	return digests
}

// guard shows the sign-in form in the place of a page, to anyone who is not signed in.
func (a auth) guard(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, digest := range a.digests(r) {
			valid, err := a.db.SignIns.Valid(r.Context(), digest)
			if err != nil {
				a.fail(w, frame{Title: "Your sign-in cannot be checked"}, err)
				return
			}
			if valid {
				page(w, r)
				return
			}
		}
		askPassword(w, http.StatusUnauthorized, "")
	}
}

// signIn takes the form, which is posted to the address of the page that was asked for.
func (a auth) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxSignInBody)
	if !a.attempts.Allow() {
		w.Header().Set("Retry-After", "1")
		askPassword(w, http.StatusTooManyRequests, "There have been too many attempts. Try again in a moment.")
		return
	}
	given := strings.TrimSpace(r.PostFormValue("password"))
	if !hmac.Equal([]byte(a.digest(given)), []byte(a.digest(a.password))) {
		askPassword(w, http.StatusUnauthorized, "That is not the password.")
		return
	}
	// The browser is about to lose its earlier cookie, and could then never sign that one out.
	token := rand.Text()
	until := time.Now().Add(signInAge)
	if err := errors.Join(a.revoke(r), a.db.SignIns.Add(r.Context(), a.digest(token), until)); err != nil {
		a.fail(w, frame{Title: "You cannot be signed in"}, err)
		return
	}
	setCookie(w, r, token, int(signInAge.Seconds()))
	redirectWithin(w, "./"+strings.TrimPrefix(r.URL.RequestURI(), RunsPath))
}

// signOut leaves the browser its cookie if that cannot be revoked, so that the person can try again.
func (a auth) signOut(w http.ResponseWriter, r *http.Request) {
	if err := a.revoke(r); err != nil {
		a.fail(w, frame{Title: "You are still signed in", SignedIn: true}, err)
		return
	}
	setCookie(w, r, "", -1)
	redirectWithin(w, "./")
}

// revoke ends the sign-ins of a request's cookies.
func (a auth) revoke(r *http.Request) error {
	for _, digest := range a.digests(r) {
		if err := a.db.SignIns.Remove(r.Context(), digest); err != nil {
			return err
		}
	}
	return nil
}

func (a auth) fail(w http.ResponseWriter, f frame, err error) {
	a.log.Error("could not read or write the sign-ins", "error", err)
	say(w, http.StatusInternalServerError, f, "The database has failed. Try again; the cause is in the server's log.")
}

// setCookie leaves the path to the browser, which takes the folder of the pages. Behind a proxy, only
// the form's origin tells whether the browser uses TLS.
func setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
}

// redirectWithin keeps the address relative, as http.Redirect does not, since a proxy may serve the pages below a path.
func redirectWithin(w http.ResponseWriter, address string) {
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}

func askPassword(w http.ResponseWriter, status int, problem string) {
	render(w, status, "sign-in", struct {
		frame
		Problem string
	}{frame{Title: "Sign in"}, problem})
}

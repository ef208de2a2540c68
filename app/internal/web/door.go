package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

const (
	cookieName = "darn_runs"
	signInAge  = 7 * 24 * time.Hour
	// Sign-ins are limited for the whole service, which cannot tell its callers apart behind a proxy.
	signInsPerSecond, signInBurst = 1, 20
	maxSignInBody                 = 4 << 10
)

// door admits those who know the password. Its cookie is an expiry time that is signed with the
// password, so it outlasts a restart, and a new password signs everyone out.
type door struct {
	password string
	attempts *rate.Limiter
}

func newDoor(password string) door {
	return door{password, rate.NewLimiter(signInsPerSecond, signInBurst)}
}

func (d door) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(d.password))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

// pass returns the value of a cookie that is good until a time in Unix seconds.
func (d door) pass(until int64) string {
	text := strconv.FormatInt(until, 10)
	return text + "." + d.sign("until "+text)
}

// guard shows the sign-in form in the place of a page, to anyone who is not signed in.
func (d door) guard(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, cookie := range r.CookiesNamed(cookieName) {
			text, _, _ := strings.Cut(cookie.Value, ".")
			if until, _ := strconv.ParseInt(text, 10, 64); until > time.Now().Unix() && hmac.Equal([]byte(cookie.Value), []byte(d.pass(until))) {
				page(w, r)
				return
			}
		}
		askPassword(w, http.StatusUnauthorized, "")
	}
}

// signIn takes the form, which is posted to the address of the page that was asked for.
func (d door) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxSignInBody)
	switch {
	case !d.attempts.Allow():
		w.Header().Set("Retry-After", "1")
		askPassword(w, http.StatusTooManyRequests, "There have been too many attempts. Try again in a moment.")
	case !hmac.Equal([]byte(d.sign(strings.TrimSpace(r.PostFormValue("password")))), []byte(d.sign(d.password))):
		askPassword(w, http.StatusUnauthorized, "That is not the password.")
	default:
		setCookie(w, r, d.pass(time.Now().Add(signInAge).Unix()), int(signInAge.Seconds()))
		redirectWithin(w, "./"+strings.TrimPrefix(r.URL.RequestURI(), RunsPath))
	}
}

func signOut(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, "", -1)
	redirectWithin(w, "./")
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

package secret

import "testing"

func TestRedact(t *testing.T) {
	s := FromEnv([]string{"API_TOKEN=tok-123456", "DB_PASSWORD=short", "PWD=/home/me/shop", "KEYBOARD=finnish-1"})
	s.Add("hunter2")
	s.Add("12")
	for text, want := range map[string]string{
		"sent tok-123456 and hunter2 12 times":           "sent *** and *** 12 times",
		"short /home/me/shop finnish-1":                  "short /home/me/shop finnish-1",
		"https://me:pa55@host:8080/a?token=abcdef&b=1":   "https://me:***@host:8080/a?token=***&b=1",
		"http://127.0.0.1:8080/":                         "http://127.0.0.1:8080/",
		"getByLabel('Password').fill('never-seen')":      "getByLabel('Password').fill('***')",
		"page.fill('#password', 'never-seen')":           "page.fill('#password', '***')",
		`login({ user: "kim", password: "never-seen" })`: `login({ user: "kim", password: "***" })`,
		"Authorization: Bearer abc.def":                  "Authorization: Bearer ***",
		"getByLabel('City').fill('Oulu')":                "getByLabel('City').fill('Oulu')",
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRedactCookiesAndTokens(t *testing.T) {
	s := new(Set)
	s.Add("p@ss word")
	for text, want := range map[string]string{
		"Cookie: sid=abc; theme=dark\nAccept: */*":               "Cookie: ***\nAccept: */*",
		`- set-cookie: sid="abc"; HttpOnly`:                      "- set-cookie: ***",
		"document.cookie = 'sid=abc; path=/';":                   "document.cookie = '***';",
		"addCookies([{\n  name: 'a', value: 'abc', url }])":      "addCookies([{\n  name: 'a', value: '***', url }])",
		`{"name": "PHPSESSID", "value": "abc"}`:                  `{"name": "PHPSESSID", "value": "***"}`,
		"got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln back":     "got *** back",
		"{ Authorization: 'Basic a2ltOnB3' }":                    "{ Authorization: 'Basic ***' }",
		"x-api-key: 0123abcd":                                    "x-api-key: ***",
		"/cb#access_token=abcdef&X-Amz-Signature=0f0f&page=1234": "/cb#access_token=***&X-Amz-Signature=***&page=1234",
		"https://0123456789abcdef@host/ redis://:pw@host":        "https://***@host/ redis://:***@host",
		"key sk-proj-0123456789abcdefghijKL-x.":                  "key ***.",
		"/login?p=p%40ss+word":                                   "/login?p=***",
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRedactLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		`button "Accept cookies"`, "Cookie: chocolate chip", "getByTestId('sk-loading-spinner-large-variant')", "/zoo?monkey=howler&author=kim",
		"Basic plan", "selectOption({ value: 'red' })", "node_modules/@playwright/test",
	} {
		if got := new(Set).Redact(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestASecretIsKnownInAnAddressAndBetweenQuotes(t *testing.T) {
	s := new(Set)
	s.Add(`it's "a\b"`)
	for text, want := range map[string]string{
		`type('it\'s "a\\b"')`:       `type('***')`,
		`{"typed": "it's \"a\\b\""}`: `{"typed": "***"}`,
		`/in?p=it%27s%20%22a%5Cb%22`: `/in?p=***`,
	} {
		if got := s.Redact(text); got != want || !s.In(text) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPasswordIsKnownInEverySpellingAndWhereItIsCut(t *testing.T) {
	s := new(Set)
	s.AddPassword("", "Tür  <blau>&(grün)!-2031")
	s.AddPassword("", "q7")
	for text, want := range map[string]string{
		`<b>Tür &lt;blau&gt;&amp;(grün)!-2031</b>`:            `<b>***</b>`,
		`"T\u00fcr  \u003cblau\u003e\u0026(gr\u00fcn)!-2031"`: `"***"`,
		`?p=T%C3%BCr++%3Cblau%3E%26(gr%C3%BCn)!-2031`:         `?p=***`,
		`/Tür  <blau>&\(grün\)!-2031/`:                        `/***/`,
		`shows "Hello Tür  <b…"`:                              `shows "Hello ***…"`,
		`shows "Hello Tür  <blau>&" there`:                    `shows "Hello ***" there`,
		`assert '...-2031' == 'x'`:                            `assert '...***' == 'x'`,
		`has "q7", and q7 times faq7`:                         `has "***", and q7 times faq7`,
		`Tür zu, anno -2031`:                                  `Tür zu, anno -2031`,
		"Call log:\n  - fill(\"never-seen\")":                 "Call log:\n  - fill(\"***\")",
		`resolved to <input value="unseen" type="password"/>`: `resolved to <input value="***" type="password"/>`,
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheKeystrokesOfAPasswordAreNoSecretsOfTheirOwn(t *testing.T) {
	s := new(Set)
	s.AddPassword("", "checko")
	for i := range len("checkout-9") {
		s.AddPassword("checkout-9"[:i], "checkout-9"[:i+1])
	}
	if got := s.Redact("check checko checkout-9"); got != "check *** ***" {
		t.Errorf("got %s", got)
	}
}

func TestAWeakPasswordIsMaskedOnlyWhereItStandsAlone(t *testing.T) {
	s := new(Set)
	for _, password := range []string{"admin", "test", "password"} {
		s.Add(password)
	}
	const ordinary = `the test at tests/admin.spec.ts clicks #admin-menu, [data-testid] and administrator`
	for text, want := range map[string]string{
		ordinary: ordinary, `typed admin admin, then "test" and password.`: `typed *** ***, then "***" and ***.`,
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if s.In("getByText('Forgot password?')") || !s.In("fill('password')") {
		t.Error("a locator may have the word, and no edit the password")
	}
}

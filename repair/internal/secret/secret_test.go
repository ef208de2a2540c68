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

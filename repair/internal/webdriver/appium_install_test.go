package webdriver

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// phones is an Appium server that installs as UiAutomator2 does when all builds have one version number.
type phones struct {
	sync.Mutex
	// builds holds what is on each phone, and next the phones for sessions that name none.
	builds   map[string]string
	next     []string
	installs int
	open     int
}

func (s *phones) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if r.Method == http.MethodDelete {
		s.open--
		return
	}
	var body struct {
		Capabilities struct {
			AlwaysMatch struct {
				App     string `json:"appium:app"`
				UDID    string `json:"appium:udid"`
				NoReset bool   `json:"appium:noReset"`
				Enforce bool   `json:"appium:enforceAppInstall"`
			}
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&body)
	wanted := body.Capabilities.AlwaysMatch
	phone := cmp.Or(wanted.UDID, s.next[0])
	s.next = append(s.next[1:], s.next[0])
	if wanted.App != "" && wanted.Enforce && !wanted.NoReset {
		s.builds[phone] = wanted.App
		s.installs++
	}
	s.open++
	granted := fields{"deviceUDID": phone, "build": s.builds[phone]}
	_ = json.NewEncoder(w).Encode(fields{"value": fields{"sessionId": phone, "capabilities": granted}})
}

func TestEverySessionSeesTheNamedBuild(t *testing.T) {
	const keeps = `"alwaysMatch": {"appium:noReset": true}`
	const grouped = `"alwaysMatch": {"appium:options": {"noReset": true}},
		"firstMatch": [{"appium:options": {"udid": "b"}}]`
	for name, c := range map[string]struct {
		sessions, next []string
		installs       int
	}{
		"noReset holds after the first session": {[]string{keeps, keeps, keeps}, []string{"a"}, 1},
		"in firstMatch": {
			[]string{`"firstMatch": [{"appium:noReset": true, "appium:enforceAppInstall": false}]`}, []string{"a"}, 1,
		},
		"two phones":         {[]string{keeps, grouped, keeps, grouped}, []string{"a"}, 2},
		"the server chooses": {[]string{keeps, keeps, keeps}, []string{"a", "b", "c"}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			appium := &phones{builds: map[string]string{"a": "old", "b": "old", "c": "old"}, next: c.next}
			server := httptest.NewServer(appium)
			defer server.Close()
			p, err := Start(t.Context(), Config{Appium: true, URL: server.URL, App: "cloud://new"})
			if err != nil {
				t.Fatal(err)
			}
			defer p.Close()
			for i, session := range c.sessions {
				_, answer := exchange(t, http.MethodPost, p.Address+"/session", `{"capabilities": {`+session+`}}`)
				if !strings.Contains(answer, `"build":"cloud://new"`) {
					t.Errorf("session %d gets %s", i, answer)
				}
			}
			appium.Lock()
			defer appium.Unlock()
			if appium.installs != c.installs || appium.open != len(c.sessions) {
				t.Errorf("%d installs and %d sessions, want %d and %d",
					appium.installs, appium.open, c.installs, len(c.sessions))
			}
		})
	}
}

package webdriver

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func exchange(t *testing.T, method, address, body string) (int, string) {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(answer)
}

func TestSessionsGetTheBuildAndDoNotOutliveTheProxy(t *testing.T) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Capabilities struct{ AlwaysMatch json.RawMessage }
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		user, _, _ := r.BasicAuth()
		requests <- user + " " + r.Method + " " + r.URL.Path + " " + string(body.Capabilities.AlwaysMatch)
		_, _ = io.WriteString(w, `{"value": {"sessionId": "s1", "capabilities": {"directConnectHost": "elsewhere", "platformName": "iOS"}}}`)
	}))
	defer server.Close()
	p, err := Start(t.Context(), Config{Appium: true, URL: strings.Replace(server.URL, "//", "//team:key@", 1) + "/wd/hub/", App: "cloud://new"})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		const session = `{"capabilities": {"alwaysMatch": {"appium:options": {"app": "old.ipa", "udid": "7"}}, "firstMatch": [{"platformName": "iOS"}]}}`
		if _, answer := exchange(t, http.MethodPost, p.Address+"/session", session); !strings.Contains(answer, `"s1"`) || strings.Contains(answer, "elsewhere") {
			t.Errorf("the client gets %s", answer)
		}
	}
	p.Close()
	for _, want := range []string{
		`team POST /wd/hub/session {"appium:app":"cloud://new","appium:enforceAppInstall":true,` +
			`"appium:newCommandTimeout":0,"appium:noReset":false,"appium:udid":"7","platformName":"iOS"}`,
		`team POST /wd/hub/session {"appium:app":"cloud://new","appium:newCommandTimeout":0,"appium:udid":"7","platformName":"iOS"}`,
		`team DELETE /wd/hub/session/s1 `,
	} {
		if got := <-requests; got != want {
			t.Errorf("the server got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestABuildIsServedUnderItsOwnAddressAlone(t *testing.T) {
	app := filepath.Join(t.TempDir(), "new build.apk")
	if err := os.WriteFile(app, []byte("PK"), 0o600); err != nil {
		t.Fatal(err)
	}
	address, stop, err := serveApp(t.Context(), app, "127.0.0.1")
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if _, content := exchange(t, http.MethodGet, address, ""); content != "PK" || !strings.HasSuffix(address, "/new%20build.apk") {
		t.Errorf("%s has %q", address, content)
	}
	if status, _ := exchange(t, http.MethodGet, strings.TrimSuffix(address, "new%20build.apk"), ""); status != http.StatusNotFound {
		t.Errorf("its folder answers %d", status)
	}
}

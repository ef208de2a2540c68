package deploy

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestTheTestsOfAStartedAppStayOnThisMachine(t *testing.T) {
	for want, app := range map[string]App{
		"http://localhost:3000/shop/":     {URL: "http://localhost:3000/shop/", Servers: []Server{{Port: 4000}}},
		"http://localhost:4000":           {Servers: []Server{{}, {Port: 4000}}},
		"http://127.0.0.1:5000":           {Servers: []Server{{Ready: "http://127.0.0.1:5000/health"}}},
		"http://shop.test:8000":           {URL: "http://shop.test:8000", Servers: []Server{{Ready: "http://shop.test:8000/up"}}},
		"baseURL is on staging.invalid, ": {URL: "https://staging.invalid", Servers: []Server{{Port: 4000}}},
		"has no baseURL":                  {Servers: []Server{{}}},
	} {
		if got, err := app.Address(); got != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAServerThatWasThereIsNeverTakenForTheApp(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	address := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
	for _, app := range []App{{Servers: []Server{{Ready: address}}}, {URL: address, Servers: []Server{{}}}} {
		app.Servers[0].Command = "sleep 60"
		if _, err := app.Start(t.Context(), os.Environ(), func(string) {}); !errors.As(err, new(PortTakenError)) {
			t.Errorf("%+v: got %v", app, err)
		}
	}
}

func TestAServerMayBeReadyByWhatItPrints(t *testing.T) {
	app := App{Env: []string{"WORD=Listening"}, Servers: []Server{{Command: "echo $WORD; sleep 60", Prints: "(?i:listening)", TimeoutMS: 60_000}}}
	running, err := app.Start(t.Context(), os.Environ(), func(string) {})
	if err != nil || running.Crash() != nil {
		t.Fatal(err)
	}
	running.Stop(t.Context())
	app.Servers[0].Prints, app.Servers[0].TimeoutMS = "never", 50
	if _, err := app.Start(t.Context(), os.Environ(), func(string) {}); !strings.Contains(fmt.Sprint(err), "was not ready within 50ms") {
		t.Errorf("got %v", err)
	}
}

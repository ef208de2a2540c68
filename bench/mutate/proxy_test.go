package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestOnlyItsEffectsTellARegressionFromADrift(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<html><head></head><body><a class="pay-now">Pay</a></body></html>`)
	}))
	defer app.Close()
	upstream, err := url.Parse(app.URL)
	must(t, err)
	get := func(all []mutation, path string) (int, string) {
		server := startProxy(upstream, all)
		defer server.Close()
		response, err := server.Client().Get(server.URL + path)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(body)
	}
	drift := []mutation{{Kind: kindClass, From: "pay-now", To: "css-a1"}}
	both := []mutation{
		drift[0], {Kind: kindDead, Target: target{Tag: "a", CSS: ".pay-now"}}, {Kind: kindRequest, From: "GET /api"},
	}

	want := `<html><head><script src="` + scriptPath + `"></script></head><body><a class="css-a1">Pay</a></body></html>`
	for _, all := range [][]mutation{drift, both} {
		if _, page := get(all, "/"); page != want {
			t.Errorf("under %v the page is %s", all, page)
		}
	}
	_, base := get(nil, scriptPath)
	if _, script := get(both, scriptPath); len(script) != len(base) || strings.Contains(script, "css-a1") {
		t.Error("the script's size or text shows its changes")
	}
	harmless, _ := get(drift, "/api")
	if failed, _ := get(both, "/api"); harmless != http.StatusOK || failed != http.StatusInternalServerError {
		t.Errorf("the request gets %d under the drift, and %d under the regression", harmless, failed)
	}
}

package deploy

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnAddressIsChecked(t *testing.T) {
	for address, valid := range map[string]bool{"https://a.example/shop": true, "localhost:3000": false, "": false} {
		err := Base(address).Check()
		if (err == nil) != valid || !valid && !strings.Contains(err.Error(), "--base-url") {
			t.Errorf("%q: %v", address, err)
		}
	}
	if got, err := Origins([]string{"https://Shop.example/"}); err != nil || got[0] != "https://shop.example" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Origins([]string{"https://shop.example/cart"}); err == nil {
		t.Error("an origin may have a path")
	}
}

func TestAnyAnswerWillDoForASiteButNotForAppium(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/wd/hub/status" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = fmt.Fprint(w, `{"value": {"ready": true}}`)
	}))
	site := Head(server.URL)
	if err := errors.Join(site.Reach(t.Context()), Head(server.URL+"/wd/hub/").ReachAppium(t.Context())); err != nil {
		t.Error(err)
	}
	if err := site.ReachAppium(t.Context()); !strings.Contains(fmt.Sprint(err), "base path") {
		t.Errorf("with no base path: %v", err)
	}
	server.Close()
	if err := site.Reach(t.Context()); !strings.Contains(fmt.Sprint(err), "correct --url") {
		t.Errorf("with the server closed: %v", err)
	}
}

package deploy

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestADeploymentIsReachedWhateverItAnswers(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/again", http.StatusFound))
	if err := Head(server.URL).Reach(t.Context()); err != nil {
		t.Error(err)
	}
	if err := Head(server.URL).ReachAppium(t.Context()); err == nil {
		t.Error("a site was taken for an Appium server")
	}
	server.Close()
	err := Base(server.URL + "/?token=hidden").Reach(t.Context())
	if err == nil || !strings.Contains(err.Error(), "correct --base-url") || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}

func TestOrigins(t *testing.T) {
	if got, err := Origins([]string{"https://Staging.example.com/"}); !slices.Equal(got,
		[]string{"https://staging.example.com"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for bad, want := range map[string]string{"example.com": "not a web address", "https://example.com/app": "has a path"} {
		if _, err := Origins([]string{bad}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

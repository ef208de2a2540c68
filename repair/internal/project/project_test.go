package project

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/framework"
)

func TestOnlyAnOfflineCommandDoesWithoutADeployment(t *testing.T) {
	p := Project{Source: Source{Framework: framework.Robot}}
	if err := p.reachHead(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "--url") {
		t.Errorf("got %v", err)
	}
	if err := p.reachHead(t.Context(), Options{Offline: func() bool { return true }}); err != nil || p.HeadDown == nil {
		t.Errorf("got %v, %v", err, p.HeadDown)
	}
}

func TestABaseThatIsDownIsNone(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	var up, down Project
	if err := up.findBase(t.Context(), Options{BaseURL: server.URL}); err != nil || !up.Base.Exists() {
		t.Errorf("got %v, %v", err, up.BaseDown)
	}
	server.Close()
	if err := down.findBase(t.Context(), Options{BaseURL: server.URL}); err != nil || down.Base.Exists() ||
		down.BaseDown == nil {
		t.Errorf("got %v, %v", err, down.Base)
	}
}

func TestNeitherProgressNorAnErrorHoldsASecret(t *testing.T) {
	var said string
	log := NewLog([]string{"APP_PASSWORD=tiger-lily-42"}, "model-key-1234", func(line string) { said = line })
	log.Say("typed %s", "tiger-lily-42")
	said += log.Failure(t.Context(), errors.New("refused model-key-1234")).Error()
	if !strings.HasPrefix(said, "typed ") || strings.Contains(said, "tiger") || strings.Contains(said, "1234") {
		t.Error(said)
	}
}

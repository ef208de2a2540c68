package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

func request(t *testing.T, s *Server, credential, route, body string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+credential)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(answer)
}

func signJWT(t *testing.T, key *rsa.PrivateKey, app int, life time.Duration) string {
	t.Helper()
	claims := jwt.RegisteredClaims{Issuer: fmt.Sprint(app), ExpiresAt: jwt.NewNumericDate(time.Now().Add(life))}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func tokenFor(t *testing.T, s *Server, repo *Repo) string {
	t.Helper()
	_, answer := request(t, s, signJWT(t, s.key, AppID, 5*time.Minute),
		fmt.Sprintf("POST /app/installations/%d/access_tokens", Installation), fmt.Sprintf(`{"repository_ids":[%d]}`, repo.ID))
	var reply struct{ Token string }
	if err := json.Unmarshal([]byte(answer), &reply); err != nil || reply.Token == "" {
		t.Fatalf("no token in %s", answer)
	}
	return reply.Token
}

func TestOnlyTheAppsOwnFreshJWTIsAccepted(t *testing.T) {
	s := New(t)
	other, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	for credential, want := range map[string]int{
		signJWT(t, s.key, AppID, 5*time.Minute): 200,
		signJWT(t, other, AppID, 5*time.Minute): 401,
		signJWT(t, s.key, 1, 5*time.Minute):     401,
		signJWT(t, s.key, AppID, -time.Minute):  401,
		signJWT(t, s.key, AppID, time.Hour):     401,
		tokenFor(t, s, s.AddRepo("a", "b")):     401,
	} {
		if got, answer := request(t, s, credential, "GET /app", ""); got != want {
			t.Errorf("got %d, want %d: %s", got, want, answer)
		}
	}
}

func TestItRefusesWhatGitHubRefuses(t *testing.T) {
	s := New(t)
	repo := s.AddRepo("acme", "shop")
	s.AddRepo("acme", "other")
	first := repo.Push("main", "Start", Files{"a": "1"})
	repo.Push("feature", "Change", Files{"a": "2"})
	repo.Push("second", "Change", Files{"a": "3"})
	repo.Git("branch", "same", "main")
	repo.OpenPull(Pull{Head: "feature", Base: "main"})
	s.Grant("deployments", "")
	token, long, blob := tokenFor(t, s, repo), strings.Repeat("é", maxBody+1), repo.Git("rev-parse", "main:a")

	for _, tc := range []struct {
		route, body string
		status      int
		words       string
	}{
		{"GET /repos/acme/other/pulls", "", 404, "Not Found"},
		{"GET /repos/acme/shop/deployments", "", 403, "not accessible"},
		{"GET /repos/acme/shop/collaborators/stranger/permission", "", 404, "Not Found"},
		{"GET /acme/shop.git/info/refs?service=git-upload-pack", "", 401, ""},
		{"POST /repos/acme/shop/pulls", `{"title":"t","head":"feature","base":"main"}`, 422, "already exists for acme:feature"},
		{"POST /repos/acme/shop/pulls", `{"title":"t","head":"same","base":"main"}`, 422, "No commits between"},
		{"POST /repos/acme/shop/pulls", `{"title":"t","head":"second","base":"main","body":"` + long + `"}`, 422, "too long"},
		{"POST /repos/acme/shop/issues/1/comments", `{"body":"` + long + `"}`, 422, "too long"},
		{"POST /repos/acme/shop/git/refs", `{"ref":"refs/heads/main","sha":"` + first + `"}`, 422, "already exists"},
		{"POST /repos/acme/shop/git/refs", `{"ref":"refs/heads/main/below","sha":"` + first + `"}`, 422, "update failed"},
		{"POST /repos/acme/shop/git/trees", `{"tree":[{"path":".github/workflows/ci.yml","mode":"100644","sha":"` + blob + `"}]}`, 403, "not accessible"},
	} {
		if status, answer := request(t, s, token, tc.route, tc.body); status != tc.status || !strings.Contains(answer, tc.words) {
			t.Errorf("%s: got %d %.200s, want %d %q", tc.route, status, answer, tc.status, tc.words)
		}
	}
	_, tree := request(t, s, token, "POST /repos/acme/shop/git/trees", `{"tree":[{"path":"b","mode":"100644","sha":"`+blob+`"}]}`)
	if !strings.Contains(tree, `"path":"b"`) || strings.Contains(tree, `"path":"a"`) {
		t.Errorf("a tree with no base must drop every other file: %s", tree)
	}
}

func TestTrafficOutsideGitHubsDescriptionIsReported(t *testing.T) {
	s, err := Start(t.TempDir(), SpecFor(t))
	if err != nil {
		t.Fatal(err)
	}
	token := tokenFor(t, s, s.AddRepo("acme", "shop"))
	request(t, s, token, "POST /repos/acme/shop/pulls", `{"title":"t","head":"a"}`)
	request(t, s, token, "GET /repos/acme/shop/pulls?status=open", "")
	request(t, s, token, "GET /repos/acme/shop/releases", "")
	s.Fail(1, Fault{Operation: "GET /repos/{owner}/{repo}/actions/runs", Status: 200})
	request(t, s, token, "GET /repos/acme/shop/actions/runs", "")

	report := fmt.Sprint(s.Close())
	for _, want := range []string{`"base" is missing`, `no query parameter "status"`, "does not serve GET /repos/acme/shop/releases", `"workflow_runs" is missing`} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is not in:\n%s", want, report)
		}
	}
}

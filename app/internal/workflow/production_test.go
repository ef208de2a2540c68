package workflow

import (
	"strings"
	"testing"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
)

// Nothing here visits a site: the addresses are only read.
func TestABaselineThatMayHaveProductionsDataIsLeftOut(t *testing.T) {
	github := githubtest.New(t)
	repo := github.AddRepo("acme", "shop")
	base := repo.Push("main", "Start", githubtest.Files{"a": "1"})
	repo.Deploy(base, "Production", true).SetStatus("success", "https://shop.example")
	repo.Deploy(base, "Preview", false).SetStatus("success", "https://shop.example/previews/1")
	token := repo.WorkflowToken(map[string]string{"metadata": "read", "contents": "read", "deployments": "read"})
	client, err := vcs.TokenClient(t.Context(), github.URL, "acme/shop", token)
	if err != nil {
		t.Fatal(err)
	}
	head := repo.Push("feature", "Change", githubtest.Files{"a": "2"})
	step := Step{target: deliver.Target{GitHub: client}, base: base, payload: []byte("{}")}
	step.target.SHA = head

	for _, c := range []struct {
		address string
		wanted  config.Preview
		kept    bool
	}{
		{"https://shop.example/basket", config.Preview{}, false},
		{"https://shop.example/previews/1/", config.Preview{}, true},
		{"https://shop.example", config.Preview{Production: true}, true},
		{"https://shop.onrender.com", config.Preview{}, false},
		{"https://shop.onrender.com", config.Preview{Name: "shop*.onrender.com"}, true},
		{"https://" + base[:7] + ".acme.workers.dev", config.Preview{URL: "https://{short_sha}.acme.workers.dev"},
			true},
	} {
		o := repair.Options{URL: "http://localhost:3000", BaseURL: c.address}
		notices, err := step.avoidProduction(t.Context(), &o, c.wanted)
		told := strings.Contains(strings.Join(notices, " "), ".github/darn.yml")
		if err != nil || (o.BaseURL != "") != c.kept || told == c.kept {
			t.Errorf("%+v: the baseline is %q, with %q, %v", c, o.BaseURL, notices, err)
		}
	}
}

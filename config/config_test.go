package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/darn-ci/darn/internal/chat"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func TestModelFromEnv(t *testing.T) {
	for _, tc := range []struct {
		env  env
		want Model
		err  string
	}{
		{env: env{"DARN_LLM_URL": "http://localhost:1/v1", "DARN_LLM_KEY": "k"}},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_KEY": "k\r\n"}, want: Model{URL: "https://api.openai.com/v1", Name: "m", Key: "k"}},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_URL": "http://localhost:1/v1/chat/completions/"}, want: Model{URL: "http://localhost:1/v1", Name: "m"}},
		{
			env:  env{"DARN_LLM_MODEL": "m", "DARN_LLM_URL": "https://host/openai/deployments/m/chat/completions?api-version=2024-08-01-preview"},
			want: Model{URL: "https://host/openai/deployments/m", Name: "m", APIVersion: "2024-08-01-preview"},
		},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_URL": "https://host/v1?key=hunter2"}, err: "no credentials or query"},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_KEY": "k", "DARN_LLM_JOB_COST": "1"}, err: "DARN_LLM_JOB_COST cannot be kept without prices"},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_KEY": "k", "DARN_LLM_PRICE_IN": "1"}, err: "set both"},
		{env: env{"DARN_LLM_MODEL": "m"}, err: "also set DARN_LLM_URL"},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_URL": "localhost:11434"}, err: "DARN_LLM_URL must be an http or https URL"},
		{env: env{"DARN_LLM_MODEL": "m", "DARN_LLM_URL": "https://user:hunter2@host/v1"}, err: "no credentials"},
	} {
		got, err := ModelFromEnv(tc.env.get)
		if message := fmt.Sprint(err); got != tc.want || (err != nil) != (tc.err != "") || !strings.Contains(message, tc.err) || strings.Contains(message, "hunter2") {
			t.Errorf("%v: got %+v, %v", tc.env, got, err)
		}
	}
}

func TestLimitsReachAnotherDarnUnchanged(t *testing.T) {
	want := Model{
		URL: defaultModelURL, Name: "m", Key: "k", Images: true, Timeout: 90 * time.Second, PriceIn: 0.4, PriceOut: 1.6,
		Repair: chat.Budget{Calls: 1, Tokens: 2, Cost: 0.00003}, Job: chat.Budget{Calls: 4, Tokens: 5_000_000, Cost: 6},
		Context: 32_000, RepairTime: time.Minute,
	}
	settings := env{"DARN_LLM_MODEL": "m", "DARN_LLM_KEY": "k"}
	for _, variable := range LimitsEnv(want) {
		name, value, _ := strings.Cut(variable, "=")
		settings[name] = value
	}
	if got, err := ModelFromEnv(settings.get); got != want || err != nil {
		t.Errorf("%v: got %+v, %v", settings, got, err)
	}
}

func TestEveryWrongLimitIsNamed(t *testing.T) {
	wrong := env{
		"DARN_LLM_REPAIR_CALLS": "0", "DARN_LLM_REPAIR_TOKENS": "10k", "DARN_LLM_REPAIR_COST": "$1", "DARN_LLM_JOB_CALLS": "-1", "DARN_LLM_JOB_TOKENS": "1.5",
		"DARN_LLM_JOB_COST": "Inf", "DARN_LLM_PRICE_IN": "NaN", "DARN_LLM_PRICE_OUT": "-2", "DARN_LLM_TIMEOUT": "60", "DARN_LLM_IMAGES": "maybe",
	}
	settings := env{"DARN_LLM_MODEL": "m", "DARN_LLM_KEY": "k"}
	maps.Copy(settings, wrong)
	_, err := ModelFromEnv(settings.get)
	for name := range wrong {
		if !strings.Contains(fmt.Sprint(err), name+" must be") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestServiceDefaultsAndKeyEncodings(t *testing.T) {
	for _, saved := range []string{"KEY", "\ufeffKEY", "\xff\xfeK\x00E\x00Y\x00"} {
		file := filepath.Join(t.TempDir(), "app.pem")
		if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ServiceFromEnv(env{"DARN_APP_ID": "12\r", "DARN_PRIVATE_KEY_FILE": file, "DARN_WEBHOOK_SECRET": "s"}.get)
		want := Service{AppID: 12, PrivateKey: []byte("KEY"), WebhookSecret: "s", GitHubURL: "https://api.github.com", Database: "darn.db", Listen: ":8080"}
		want.Sandbox = got.Sandbox
		if got.Sandbox.Kind != "bubblewrap" || !slices.Contains(got.Sandbox.Private, file) {
			t.Errorf("the sandbox: %+v", got.Sandbox)
		}
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Errorf("%q: %v\n%s", saved, err, d)
		}
	}
}

func TestEveryWrongServiceSettingIsNamedAndNoSecretIs(t *testing.T) {
	wrong := env{
		"DARN_APP_ID": "Iv1.abc", "DARN_PRIVATE_KEY_FILE": "-----BEGIN RSA PRIVATE KEY----- hunter2", "DARN_WEBHOOK_SECRET": " ",
		"DARN_GITHUB_URL": "github.example.com", "DARN_DATABASE": "mysql://darn:hunter2@db/darn", "DARN_LISTEN": "8080", "DARN_LLM_MODEL": "m",
		"DARN_SECRETS_FILE": "missing.yml", "DARN_APPIUM_URL": "user:hunter2@phones",
	}
	_, err := ServiceFromEnv(wrong.get)
	for name := range wrong {
		if message := fmt.Sprint(err); !strings.Contains(message, name) || strings.Contains(message, "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

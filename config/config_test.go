package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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

func TestServiceDefaultsAndKeyEncodings(t *testing.T) {
	for _, saved := range []string{"KEY", "\ufeffKEY", "\xff\xfeK\x00E\x00Y\x00"} {
		file := filepath.Join(t.TempDir(), "app.pem")
		if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ServiceFromEnv(env{"DARN_APP_ID": "12\r", "DARN_PRIVATE_KEY_FILE": file, "DARN_WEBHOOK_SECRET": "s"}.get)
		want := Service{AppID: 12, PrivateKey: []byte("KEY"), WebhookSecret: "s", GitHubURL: "https://api.github.com", Database: "darn.db", Listen: ":8080"}
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Errorf("%q: %v\n%s", saved, err, d)
		}
	}
}

func TestEveryWrongServiceSettingIsNamedAndNoSecretIs(t *testing.T) {
	wrong := env{
		"DARN_APP_ID": "Iv1.abc", "DARN_PRIVATE_KEY_FILE": "-----BEGIN RSA PRIVATE KEY----- hunter2", "DARN_WEBHOOK_SECRET": " ",
		"DARN_GITHUB_URL": "github.example.com", "DARN_DATABASE": "postgres://darn:hunter2@db/darn", "DARN_LISTEN": "8080", "DARN_LLM_MODEL": "m",
	}
	_, err := ServiceFromEnv(wrong.get)
	for name := range wrong {
		if message := fmt.Sprint(err); !strings.Contains(message, name) || strings.Contains(message, "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

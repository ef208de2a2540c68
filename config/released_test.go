package config

import (
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestReleasedSettingsAndSecretsOpenWhole(t *testing.T) {
	settings, err := ParseRepository(testenv.Released(t, "darn.yml"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Whole(t, testenv.Released(t, "darn.yml.json"), settings)

	secrets, err := ReadSecrets(testenv.ReleasedFile(t, "secrets.yml"), "acme/shop")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Whole(t, testenv.Released(t, "secrets.yml.json"), secrets)
}

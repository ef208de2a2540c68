// Package config reads the settings of the operator, from the environment and a file of secrets, and those of a
// repository.
package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
)

const defaultModelURL = "https://api.openai.com/v1"

// Model holds the DARN_LLM_* settings.
type Model = chat.Model

// azureVersion is the one query that DARN_LLM_URL may have.
var azureVersion = regexp.MustCompile(`\?api-version=([\w-]+)$`)

// ModelFromEnv reads the DARN_LLM_* settings. It returns the zero Model unless DARN_LLM_MODEL is
// set. The URL defaults to OpenAI's when there is a key.
func ModelFromEnv(getenv func(string) string) (Model, error) {
	model := Model{
		URL:  setting(getenv, "DARN_LLM_URL"),
		Name: setting(getenv, "DARN_LLM_MODEL"),
		Key:  setting(getenv, "DARN_LLM_KEY"),
	}
	switch {
	case model.Name == "":
		return Model{}, nil
	case model.URL == "" && model.Key == "":
		return Model{},
			errors.New("DARN_LLM_MODEL is set alone: also set DARN_LLM_URL to the model's server, or DARN_LLM_KEY to use OpenAI")
	case model.URL == "":
		model.URL = defaultModelURL
	}
	if m := azureVersion.FindStringSubmatch(model.URL); m != nil {
		model.URL = strings.TrimSuffix(model.URL, m[0])
		model.APIVersion = m[1]
	}
	root, err := apiRoot("DARN_LLM_URL", model.URL, "http://localhost:11434/v1")
	if err := errors.Join(err, readLimits(getenv, &model)); err != nil {
		return Model{}, err
	}
	model.URL = strings.TrimSuffix(root, "/chat/completions")
	return model, nil
}

// setting reads a variable without the space or line end that an env file tends to leave on it.
func setting(getenv func(string) string, name string) string {
	return strings.TrimSpace(getenv(name))
}

// apiRoot checks the URL in a setting and drops its trailing slash. The error does not repeat the
// value, which may hold a secret.
func apiRoot(name, value, example string) (string, error) {
	u, err := url.Parse(value)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil || u.RawQuery != "" ||
		u.Fragment != "" {
		return "", fmt.Errorf("%s must be an http or https URL with no credentials or query, such as %s", name, example)
	}
	return strings.TrimRight(u.String(), "/"), nil
}

package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxKeyFile = 64 << 10
	maxRepairs = 1000
)

// Service holds the settings of `darn serve`.
type Service struct {
	AppID int64
	// PrivateKey is the App's key as PEM text.
	PrivateKey    []byte
	WebhookSecret string
	// GitHubURL is the root of the REST API, with no trailing slash.
	GitHubURL string
	// Database is the path of a SQLite file, or a PostgreSQL URL, which may hold a password.
	Database string
	Listen   string
	// MetricsListen is the address of the metrics, if they are served.
	MetricsListen string
	// JSONLog is set to have the log written as JSON lines.
	JSONLog bool
	// Repairs is how many one darn works on at once, and InstallationRepairs how many all darns do for one installation.
	// 0 stands for the default.
	Repairs, InstallationRepairs int
	Model                        Model
	Pages                        Pages
	Sandbox                      Sandbox
	// SecretsFile is the path of the repositories' secrets, if there are any: see ReadSecrets.
	SecretsFile string
	// AppiumURL is the server for Appium suites, if there is one. It may hold credentials.
	AppiumURL string
}

// ServiceFromEnv reads the service's settings and the key file. The error names every setting that is
// missing or wrong, one on each line.
func ServiceFromEnv(getenv func(string) string) (Service, error) {
	s := Service{
		WebhookSecret: setting(getenv, "DARN_WEBHOOK_SECRET"),
		Database:      cmp.Or(setting(getenv, "DARN_DATABASE"), "darn.db"),
		Listen:        cmp.Or(setting(getenv, "DARN_LISTEN"), ":8080"),
		SecretsFile:   setting(getenv, "DARN_SECRETS_FILE"),
	}
	var errs []error
	var err error
	if s.AppID, err = strconv.ParseInt(setting(getenv, "DARN_APP_ID"), 10, 64); err != nil || s.AppID <= 0 {
		errs = append(errs, errors.New(`set DARN_APP_ID to the number shown as "App ID" on the App's settings page`))
	}
	s.PrivateKey, err = readKey(setting(getenv, "DARN_PRIVATE_KEY_FILE"))
	errs = append(errs, err)
	if s.WebhookSecret == "" {
		errs = append(errs,
			errors.New("set DARN_WEBHOOK_SECRET to the App's webhook secret: without it anyone could start a job"))
	}
	s.GitHubURL, err = apiRoot("DARN_GITHUB_URL", cmp.Or(setting(getenv, "DARN_GITHUB_URL"), "https://api.github.com"),
		"https://github.example.com/api/v3")
	errs = append(errs, err)
	if strings.Contains(s.Database, "://") && !IsPostgres(s.Database) {
		errs = append(errs,
			errors.New("DARN_DATABASE must be the path of a SQLite file, or a URL that starts with postgres://"))
	}
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		errs = append(errs, fmt.Errorf("DARN_LISTEN is %q: give an address such as :8080 or 127.0.0.1:8080", s.Listen))
	}
	r := limitReader{getenv: getenv}
	r.read("DARN_METRICS_LISTEN", "an address such as :9090", func(value string) bool {
		_, _, err := net.SplitHostPort(value)
		s.MetricsListen = value
		return err == nil
	})
	r.read("DARN_LOG_FORMAT", "text or json", func(value string) bool {
		s.JSONLog = value == "json"
		return s.JSONLog || value == "text"
	})
	s.Repairs = min(r.count("DARN_REPAIRS"), maxRepairs)
	s.InstallationRepairs = r.count("DARN_INSTALLATION_REPAIRS")
	s.Pages, err = PagesFromEnv(getenv)
	errs = append(append(errs, err), r.errs...)
	_, err = ReadSecrets(s.SecretsFile, "")
	errs = append(errs, err)
	s.AppiumURL, err = AppiumFromEnv(getenv)
	errs = append(errs, err)
	s.Sandbox, err = SandboxFromEnv(getenv)
	errs = append(errs, err)
	s.Model, err = ModelFromEnv(getenv)
	return s, errors.Join(append(errs, err)...)
}

// IsPostgres reports whether the value of DARN_DATABASE names a PostgreSQL database.
func IsPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// AppiumFromEnv reads DARN_APPIUM_URL, which may be unset. The error does not repeat its value.
func AppiumFromEnv(getenv func(string) string) (string, error) {
	server := setting(getenv, "DARN_APPIUM_URL")
	u, err := url.Parse(server)
	if server != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "") {
		return "", errors.New("DARN_APPIUM_URL must be an http or https URL, such as http://127.0.0.1:4723")
	}
	return server, nil
}

// readKey reads a PEM file, which an editor may have saved with a byte order mark or as UTF-16.
func readKey(path string) ([]byte, error) {
	if path == "" || strings.Contains(path, "PRIVATE KEY") { // the key itself must not reach an error
		return nil, errors.New("set DARN_PRIVATE_KEY_FILE to the path of the .pem file generated on the App's settings page")
	}
	info, err := os.Stat(path)
	if err == nil && (info.IsDir() || info.Size() > maxKeyFile) {
		err = fmt.Errorf("%s is not a key file", path)
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, fmt.Errorf("DARN_PRIVATE_KEY_FILE must name the App's .pem file: %w", err)
	}
	return data, nil
}

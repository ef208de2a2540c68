package isolate

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/netguard"
	"github.com/darn-ci/darn/config"
)

// passed names, in upper case, the variables that a child inherits. They match in any case, as npm's
// and the proxy variables do.
var passed = []string{
	"PATH", "LANG", "LC_ALL", "TZ", "CHROME_BIN", "CHROMEDRIVER_BIN", "PLAYWRIGHT_BROWSERS_PATH", "JAVA_HOME",
	"CYPRESS_INSTALL_BINARY", "CYPRESS_DOWNLOAD_MIRROR",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
	"NPM_CONFIG_PROXY", "NPM_CONFIG_HTTPS_PROXY", "NPM_CONFIG_NOPROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY",
	"NPM_CONFIG_REGISTRY", "PNPM_CONFIG_REGISTRY", "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER",
	"COREPACK_NPM_REGISTRY", "COREPACK_INTEGRITY_KEYS", "PIP_INDEX_URL", "MAVEN_OPTS",
	"NODE_EXTRA_CA_CERTS", "NPM_CONFIG_CAFILE", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "PIP_CERT",
}

// cleanEnv returns a child's environment. Its home and temporary folder are made in scratch, so that
// it reads no dotfile of the service's user and shares no cache with another job.
func cleanEnv(environ []string, scratch string) ([]string, error) {
	home := filepath.Join(scratch, "home")
	temp := filepath.Join(scratch, "tmp")
	for _, dir := range []string{home, temp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return nil, fmt.Errorf("prepare the job's folder: %w", err)
		}
	}
	env := []string{
		"HOME=" + home, "TMPDIR=" + temp, "CI=true", "NO_COLOR=1",
		"PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0", "COREPACK_ENABLE_AUTO_PIN=0",
		"npm_config_update_notifier=false",
		"YARN_NODE_LINKER=node-modules", // whether a test runner works with Plug'n'Play depends on the version of Node.js
	}
	// With a home of its own, the child would not find a browser that Playwright installed for the
	// service's user. An inherited setting comes later, and so wins.
	if cache, err := os.UserCacheDir(); err == nil {
		env = append(env, "PLAYWRIGHT_BROWSERS_PATH="+filepath.Join(cache, "ms-playwright"))
	}
	for _, variable := range environ {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(passed, strings.ToUpper(name)) {
			env = append(env, variable)
		}
	}
	return env, nil
}

// GuardFor returns the service's guard. Beside what the settings allow, it allows the servers that jobs are
// told to use: Appium, and the proxies and registries in the environment.
func GuardFor(settings config.Service, environ []string) *netguard.Guard {
	urls := []string{settings.AppiumURL}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if slices.Contains(passed, strings.ToUpper(name)) && strings.Contains(value, "://") {
			urls = append(urls, value)
		}
	}
	return netguard.New(settings.Sandbox.AllowPrivate...).With(urls...)
}

func variables(secrets map[config.Variable]string) (env []string) {
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		env = append(env, string(name)+"="+secrets[name])
	}
	return env
}

// testSecrets returns the variables that hand a job's secrets to `darn heal`.
func testSecrets(job Job) []string {
	env := variables(job.Secrets.Tests)
	var names []string
	for _, name := range slices.Sorted(maps.Keys(job.Secrets.Tests)) {
		names = append(names, string(name))
	}
	if len(names) > 0 {
		env = append(env, "DARN_SECRET_NAMES="+strings.Join(names, ","))
	}
	if headers := job.Secrets.HeadersFor(job.URL); len(headers) > 0 {
		env = append(env, "DARN_PREVIEW_HEADERS="+strings.Join(headers, "\n"))
	}
	return env
}

// shortestSecret is the length below which a value is too like a word or a number to be replaced everywhere.
const shortestSecret = 8

// hiding returns pairs of a text that must not be published and its replacement: the job's folders and
// secrets, and the credentials in URLs.
func hiding(job Job, env []string) []string {
	pairs := []string{job.Checkout + string(filepath.Separator), "", job.Checkout, ".", job.Scratch, "$JOB"}
	for _, report := range job.Reports {
		pairs = append(pairs, report, "artifacts")
	}
	secrets := slices.Concat(slices.Collect(maps.Values(job.Secrets.Install)),
		slices.Collect(maps.Values(job.Secrets.Tests)))
	for _, header := range job.Secrets.HeadersFor(job.URL) {
		_, value, _ := strings.Cut(header, ": ")
		secrets = append(secrets, value)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			quoted, _ := json.Marshal(secret) // as a result has it
			pairs = append(pairs, secret, "***", string(quoted[1:len(quoted)-1]), "***")
		}
	}
	for _, variable := range slices.Concat(env, []string{"=" + job.URL}) {
		_, value, _ := strings.Cut(variable, "=")
		if u, err := url.Parse(value); err == nil && u.User != nil {
			pairs = append(pairs, u.User.String()+"@", "***@")
		}
	}
	return pairs
}

func hide(pairs []string, text string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

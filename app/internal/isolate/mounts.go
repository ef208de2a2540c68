package isolate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/chromium"
)

// system lists what every job may read of the machine, as patterns.
const system = `/usr /bin /sbin /lib /lib32 /lib64 /sys/devices/system/cpu
	/etc/alternatives /etc/ld.so.* /etc/hosts /etc/nsswitch.conf /etc/protocols /etc/services /etc/mime.types
	/etc/localtime /etc/timezone /etc/os-release /etc/debian_version /etc/fonts /var/cache/fontconfig
	/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/java /etc/crypto-policies
	/etc/chromium /etc/chromium.d /etc/java* /etc/maven /etc/python3*`

var (
	// tools are found on PATH, and mounted with the folder that they are installed in.
	tools = []string{"node", "npm", "corepack", "pnpm", "yarn", "python3", "java", "javac", "mvn", "chromedriver"}
	// naming lists the variables, in upper case, whose value is a path that a job needs.
	naming = []string{
		"PLAYWRIGHT_BROWSERS_PATH", "JAVA_HOME", "CHROMEDRIVER_BIN", "NODE_EXTRA_CA_CERTS", "NPM_CONFIG_CAFILE",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "PIP_CERT", "CYPRESS_INSTALL_BINARY",
	}
)

// readable returns bwrap's arguments for the allow-list, or an error if that holds a file of the service's own.
func readable(settings config.Sandbox, environ []string) (args []string, err error) {
	var paths []string
	for pattern := range strings.FieldsSeq(system) {
		found, _ := filepath.Glob(pattern) // the patterns are sound
		paths = append(paths, found...)
	}
	paths = slices.Concat(paths, installed(environ), settings.Mounts)
	slices.Sort(paths)

	// Other jobs' folders are in the temporary one.
	private := append(slices.Clone(settings.Private), os.TempDir())
	var mounted []string
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) ||
			slices.ContainsFunc(mounted, func(dir string) bool { return within(path, dir) }) {
			continue
		}
		for _, own := range private {
			if within(resolved(own), resolved(path)) {
				return nil, fmt.Errorf("jobs can read %s, and so could read %s: move that elsewhere, such as to /var/lib/darn",
					path, own)
			}
		}
		mounted = append(mounted, path)
		args = append(args, bind("--ro-bind", path, path)...)
	}
	return args, nil
}

// bind returns bwrap's arguments for a mount. Left to itself, bwrap would close the folders above it to a job that
// runs as nobody.
func bind(how, source, target string) []string {
	return []string{"--dir", filepath.Dir(target), how, source, target}
}

// installed returns where the tools and the browser are.
func installed(environ []string) (paths []string) {
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); slices.Contains(naming, strings.ToUpper(name)) {
			paths = append(paths, value)
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		paths = append(paths, filepath.Join(cache, "ms-playwright"))
	}
	for _, tool := range tools {
		if path, err := exec.LookPath(tool); err == nil {
			paths = append(paths, installation(path), installation(resolved(path)))
		}
	}
	if browser, err := chromium.Find(lookup(environ, "CHROME_BIN")); err == nil {
		paths = append(paths, browser, narrowed(filepath.Dir(resolved(browser)), resolved(browser)))
	}
	return paths
}

// installation returns the folder that a program came in: the one above its bin or shims.
func installation(program string) string {
	if dir := filepath.Dir(program); filepath.Base(dir) == "bin" || filepath.Base(dir) == "shims" {
		return narrowed(filepath.Dir(dir), program)
	}
	return program
}

// narrowed returns dir, or only the program in it if dir holds a user's other files too.
func narrowed(dir, program string) string {
	home, _ := os.UserHomeDir()
	if filepath.Dir(dir) == "/" || within(home, dir) || dir == filepath.Join(home, ".local") {
		return program
	}
	return dir
}

// resolved returns the absolute path with no links of a file that may not exist yet.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func lookup(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

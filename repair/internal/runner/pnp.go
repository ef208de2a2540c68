package runner

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/darn-ci/darn/repair/internal/process"
)

// yarnsOptions matches what `yarn run` adds to NODE_OPTIONS, which names the original project and not its copy.
var yarnsOptions = regexp.MustCompile(
	`--(?:require|experimental-loader) (?:"[^"]*\.pnp\.cjs"|\S*\.pnp\.(?:cjs|loader\.mjs))`)

// withPlugAndPlay returns the environment in which Node finds the packages of a project that Yarn has
// installed with Plug'n'Play. For any other project it returns env.
func withPlugAndPlay(dir string, env []string) []string {
	for !exists(filepath.Join(dir, ".pnp.cjs")) {
		if dir == filepath.Dir(dir) || exists(filepath.Join(dir, "node_modules/@playwright")) {
			return env
		}
		dir = filepath.Dir(dir)
	}
	options := fmt.Sprintf("--require %q", filepath.Join(dir, ".pnp.cjs"))
	if loader := filepath.Join(dir, ".pnp.loader.mjs"); exists(loader) {
		options += " --experimental-loader " + (&url.URL{Scheme: "file", Path: loader}).String()
	}
	own := yarnsOptions.ReplaceAllString(process.Getenv(env, "NODE_OPTIONS"), "")
	return append(slices.Clip(env), "NODE_OPTIONS="+options+" "+own)
}

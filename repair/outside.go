package repair

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/reason"
)

// outsideError ends a heal that has found a broken locator elsewhere in the suite's repository.
type outsideError struct{ config string }

func (outsideError) Error() string { return "a locator is written outside the suite's folder" }

// reachOutside returns an outsideError if the heal would get further from the repository's root. A stored baseline and
// a command of the user's own fit only the suite's folder.
func reachOutside(_ context.Context, j *job) error {
	outside := slices.ContainsFunc(j.cases, func(c *testCase) bool {
		return c.declined() && c.outcome.Reason.Kind == reason.OutsideSuite
	})
	if !outside || j.Folder == "" || j.ConfigFile() == "" || j.Command != "" || j.stored.exists() && !j.Base.Exists() {
		return nil
	}
	j.Say("A locator is written outside %s, so darn starts again from the repository's root", j.Folder)
	return outsideError{j.ConfigFile()}
}

// healFromRoot is Heal with all of the repository's test code in reach.
func healFromRoot(ctx context.Context, o Options, config string) (*Result, error) {
	up := path.Clean(strings.Repeat("../", strings.Count(o.Folder, "/")+1))
	dir, err := filepath.EvalSymlinks(o.Dir)
	if err != nil {
		return nil, err
	}
	o.Dir, o.Config = filepath.Join(dir, up), path.Join(o.Folder, config)
	for _, command := range []*string{&o.Launch.Start, &o.Launch.Build, &o.Launch.Install} {
		if *command != "" {
			*command = "cd '" + strings.ReplaceAll(o.Folder, "'", `'\''`) + "' || exit; " + *command
		}
	}
	o.IgnorePaths, o.Bases = slices.Clone(o.IgnorePaths), slices.Clone(o.Bases)
	for i, pattern := range o.IgnorePaths {
		o.IgnorePaths[i] = strings.ReplaceAll(o.Folder, "[", `\[`) + "/" + pattern
	}
	for i := range o.Bases {
		o.Bases[i].Folder = ""
	}
	o.Folder = ""
	r, err := Heal(ctx, o)
	if err == nil {
		r.Root, r.Notices = up, append(r.Notices, "The paths here, and in the patch, start at the repository's root.")
	}
	return r, err
}

package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn-ci/darn/app/internal/deliver"
	"github.com/darn-ci/darn/internal/revision"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

const (
	repairVersion = 1
	maxRepairFile = 32 << 20
)

// Repair is a suite's result, as one job hands it to another. The tests have run beside it, so nothing in it is
// trusted.
type Repair struct {
	Version int    `json:"version"`
	SHA     string `json:"sha"`
	// Suite is a folder of the repository.
	Suite string `json:"suite"`
	// Site and BaseSite are the deployments, or for a Mobile suite, the file names of the builds.
	Site     string         `json:"site,omitempty"`
	BaseSite string         `json:"base_site,omitempty"`
	Mobile   bool           `json:"mobile,omitempty"`
	Result   *repair.Result `json:"result"`
}

// Heal repairs the suite in o.Dir, with the repository's settings and the app's diff filled in. An error
// that is a *message.Problem is for Decline.
func (s *Step) Heal(ctx context.Context, o repair.Options) (Repair, error) {
	r := Repair{
		Version: repairVersion, SHA: s.target.SHA, Site: public(o.URL), BaseSite: public(o.BaseURL),
		Mobile: repair.IsMobile(os.DirFS(o.Dir)),
	}
	if r.Mobile {
		r.Site, r.BaseSite = buildName(o.App), buildName(o.BaseApp)
	}
	var err error
	if r.Suite, err = s.folder(o.Dir); err != nil {
		return r, err
	}
	// A pull request's workflow may be on GitHub's merge commit.
	if head := vcs.Head(o.Dir); head != "" && head != r.SHA && (s.target.Pull == 0 || head != s.getenv("GITHUB_SHA")) {
		return r, fmt.Errorf("%.7s is checked out, and this run is for %.7s; give actions/checkout that commit as its ref",
			head, r.SHA)
	}
	settings := s.target.Settings
	suite := settings.Suite(r.Suite)
	var notices []string
	if !r.Mobile {
		if notices, err = s.avoidProduction(ctx, &o, suite.Preview); err != nil {
			return r, err
		}
		r.BaseSite = public(o.BaseURL)
	}
	deliver.Launch(&o, suite)
	o.Command = cmp.Or(o.Command, suite.Command)
	o.Origins = slices.Concat(o.Origins, suite.Origins)
	o.IgnoreTags = slices.Concat(o.IgnoreTags, suite.Ignore.Tags)
	o.IgnoreTests = slices.Concat(o.IgnoreTests, suite.Ignore.Tests)
	for _, glob := range suite.Ignore.Paths {
		o.IgnorePaths = append(o.IgnorePaths, string(glob))
	}
	o.Screenshots = settings.TakesScreenshots()
	o.Model = settings.Budget.Limit(o.Model, 1)
	o.Env = s.testEnv(o.Env)

	r.Result, err = s.withBase(ctx, o, r.Suite, repair.Heal)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("the repair was stopped after %.0f minutes; repair fewer tests at once with --test",
			settings.Budget.HealTime().Minutes())
	} else if err == nil {
		r.Result.Notices = append(notices, r.Result.Notices...)
	}
	return r, err
}

// withBase does the work on the suite in a folder, against the base commit and within the settings' time.
func (s *Step) withBase(
	ctx context.Context, o repair.Options, folder string,
	work func(context.Context, repair.Options) (*repair.Result, error),
) (result *repair.Result, err error) {
	// The workflow's own checkout is shallow, and may hold build output.
	err = s.target.WithBase(ctx, s.base, func(base revision.Revision) error {
		if base.Folder = strings.TrimPrefix(path.Clean("/"+folder), "/"); base.Commit != "" {
			o.Bases = []revision.Revision{base}
		}
		limited, cancel := context.WithTimeout(ctx, s.target.Settings.Budget.HealTime())
		defer cancel()
		result, err = work(limited, o)
		return err
	})
	return result, err
}

// folder returns a folder's path in the repository that holds it.
func (s *Step) folder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	for root := abs; err == nil; root = filepath.Dir(root) {
		if _, missing := os.Lstat(filepath.Join(root, ".git")); missing == nil || root == s.getenv("GITHUB_WORKSPACE") {
			folder, err := filepath.Rel(root, abs)
			return filepath.ToSlash(folder), err
		}
		if root == filepath.Dir(root) {
			break
		}
	}
	return "", fmt.Errorf("%s is not in a checkout; run actions/checkout first", dir)
}

// public returns an address without the parts that may hold a secret.
func public(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}

func buildName(app string) string {
	if app == "" {
		return ""
	}
	return path.Base(public(app))
}

// ReadRepair reads the JSON of a Repair.
func ReadRepair(name string) (r Repair, err error) {
	file, err := os.Open(name)
	if err != nil {
		return r, fmt.Errorf("%w; --deliver names a file from darn ci --save, so download that job's artifact first", err)
	}
	defer file.Close()
	err = json.NewDecoder(transform.NewReader(io.LimitReader(file, maxRepairFile), unicode.BOMOverride(transform.Nop))).
		Decode(&r)
	switch {
	case r.Version > repairVersion:
		return r, fmt.Errorf("%s has version %d, and this darn reads up to %d; use the same darn in both jobs", name,
			r.Version, repairVersion)
	case err != nil || r.Result == nil || !fs.ValidPath(r.Suite):
		return r, fmt.Errorf("%s is not a file from darn ci --save of at most %d MiB; run that job again", name,
			maxRepairFile>>20)
	}
	return r, nil
}

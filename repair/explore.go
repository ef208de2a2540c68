package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn-ci/darn/internal/chromium"
	"github.com/darn-ci/darn/repair/internal/crawl"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/values"
)

// ExploreOptions say what to explore. URL, Out and Budget are required.
type ExploreOptions struct {
	URL string
	// BaseURL is a deployment of an earlier version, to find what has vanished since. It is explored too.
	BaseURL string
	// Out is the folder for the tests and the report. It is created, and no file in it but an earlier report is replaced.
	Out string
	// Budget bounds the search. Replaying the findings and rehearsing the tests may each take as long again, or a minute.
	Budget time.Duration
	// MaxActions, unless it is 0, ends the search sooner.
	MaxActions int
	MaxTests   int
	Seed       uint64
	// StorageState is a login that Playwright has saved.
	StorageState string
	// Destructive allows every control that looks destructive, and Allow those whose names hold one of its texts.
	Destructive bool
	Allow       []string
	// Traces are real runs, whose values go into the forms.
	Traces []string
	// Random clicks at random in place of searching, as a yardstick.
	Random bool

	Browser  string // found if empty
	Env      []string
	Progress func(line string)
}

// Exploration is what `darn explore` has seen.
type Exploration struct {
	States      int `json:"states"`
	Transitions int `json:"transitions"`
	// Actions counts the page loads, clicks, filled fields and checked links of the search.
	Actions int `json:"actions"`
	// Checkable counts the distinct transitions with a visible effect, and Covered those that a kept test checks.
	Checkable int `json:"checkable"`
	Covered   int `json:"covered"`
	// Dropped counts the tests that failed their proof.
	Dropped int `json:"dropped"`
	// ProvedBy is "playwright", or "replay" if that was not found and darn has run the steps itself.
	ProvedBy string `json:"proved_by,omitempty"`
	// Report is the name of the HTML file in the folder.
	Report string `json:"report"`
}

// exploration is one Explore.
type exploration struct {
	ExploreOptions
	narrator
	setup  runner.Setup
	model  *crawl.Model
	result *Result
}

// Explore searches an app, and writes proved tests and a report into o.Out. A defect is a finding in the result.
// An error means that darn could not do its work.
func Explore(ctx context.Context, o ExploreOptions) (_ *Result, err error) {
	x := &exploration{ExploreOptions: o, narrator: narrator{secret.FromEnv(o.Env), o.Progress}}
	x.result = &Result{Schema: schema, Tests: []Test{}, Changes: []Change{}, Explored: new(Exploration)}
	defer func() {
		if ctx.Err() != nil {
			err = ctx.Err()
		} else if err != nil {
			err = errors.New(x.secrets.Redact(err.Error()))
		}
	}()
	options, err := x.check(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "darn-")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(scratch)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // what the browser writes as it ends is not worth an error
	x.setup = runner.Setup{
		Dir: filepath.Join(scratch, "tests"), Name: x.Out, Scratch: scratch, URL: x.URL, Browser: x.Browser,
		Env: withoutSettings(x.Env),
	}
	gate, err := openGate(ctx, x.Env, &x.setup, x.secrets, x.URL, x.BaseURL)
	if err != nil {
		return nil, err
	}
	if gate != nil {
		defer gate.Close()
	}
	if options.Browser, err = page.Launch(ctx, cmp.Or(x.setup.Launcher, x.Browser), filepath.Join(scratch, "profile"), x.setup.Env); err != nil {
		return nil, err
	}
	defer options.Browser.Close()

	findings, err := x.search(ctx, options)
	if err != nil {
		return nil, err
	}
	tests, err := x.tests(ctx)
	if err != nil || ctx.Err() != nil {
		return nil, err
	}
	return x.result, x.deliver(findings, tests)
}

// check checks the input, cheapest first, and returns it as the search takes it.
func (x *exploration) check(ctx context.Context) (o crawl.Options, err error) {
	if err := checkURL("--url", x.URL); err != nil {
		return o, err
	}
	o = crawl.Options{Budget: x.Budget, MaxActions: x.MaxActions, Seed: x.Seed, Destructive: x.Destructive, Allow: x.Allow}
	o.URL, o.Deletes = canonical(x.URL), x.Destructive || len(x.Allow) > 0
	if slices.ContainsFunc(x.Allow, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return o, errors.New("--allow has no text; name the control, or use --allow-destructive for all")
	}
	if x.StorageState != "" {
		if o.Login, err = page.ReadLogin(x.StorageState); err != nil {
			return o, fmt.Errorf("--storage-state: %w; save a login with: npx playwright codegen --save-storage=login.json URL", err)
		}
	}
	for _, value := range o.Login.Secrets() {
		x.secrets.AddUnlessPlain(value)
	}
	if o.Values, err = values.Open(x.Traces, x.secrets); err != nil {
		return o, err
	}
	if x.Browser, err = chromium.Find(x.Browser); err != nil {
		return o, err
	}
	if err := reach(ctx, "--url", x.URL); err != nil {
		return o, err
	}
	if x.BaseURL != "" {
		if err := reach(ctx, "--base-url", x.BaseURL); err != nil {
			return o, err
		}
	}
	if err := os.MkdirAll(x.Out, 0o755); err != nil {
		return o, fmt.Errorf("--out must name a folder that darn can write to: %w", err)
	}
	return o, nil
}

// canonical returns a checked address with its host as a browser has it.
func canonical(address string) *url.URL {
	u, _ := url.Parse(address)
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u
}

func (x *exploration) notice(format string, args ...any) {
	x.result.Notices = append(x.result.Notices, x.secrets.Redact(fmt.Sprintf(format, args...)))
}

// stageLimit bounds each stage after the search.
func (x *exploration) stageLimit() time.Duration { return max(x.Budget, time.Minute) }

// search builds the model, and returns the defects that show again when they are replayed.
func (x *exploration) search(ctx context.Context, o crawl.Options) (findings []crawl.Finding, err error) {
	var base *crawl.Model
	if x.BaseURL != "" {
		earlier := o
		earlier.URL, earlier.Budget = canonical(x.BaseURL), o.Budget/2
		x.say("Exploring the base deployment for up to %s", earlier.Budget)
		if base, err = crawl.Explore(ctx, earlier, nil); err != nil {
			return nil, fmt.Errorf("--base-url: %w", err)
		}
	}
	x.say("Exploring for up to %s", o.Budget)
	if x.Random {
		x.model, err = crawl.Wander(ctx, o)
	} else if x.model, err = crawl.Explore(ctx, o, base); err == nil {
		x.model.CheckLinks(ctx)
	}
	if err != nil {
		return nil, err
	}
	seen := x.result.Explored
	seen.States = len(x.model.States)
	seen.Transitions = len(x.model.Transitions())
	seen.Actions = x.model.Actions
	x.say("Found %s and %s in %s; replaying what looked wrong", plural(seen.States, "state"), plural(seen.Transitions, "transition"), plural(seen.Actions, "action"))
	if !x.model.Exhausted && !x.Random {
		x.notice("The search ended with moves left to try; a larger --budget may find more.")
	}
	if x.model.SignIn && x.StorageState == "" {
		x.notice("The app starts by asking for a password; give darn a saved login with --storage-state.")
	}
	findings, fleeting, left := x.model.Findings(ctx, x.stageLimit())
	if fleeting > 0 {
		x.notice("Not reported, since they did not show again in a replay: %s.", plural(fleeting, "symptom"))
	}
	if left > 0 {
		x.notice("Not reported, since there was no time to replay them: %s.", plural(left, "symptom"))
	}
	if base != nil {
		x.say("Comparing with the base deployment")
		findings = append(x.model.Vanished(ctx, base, x.stageLimit()), findings...)
	}
	crawl.ByGravity(findings)
	for _, f := range findings {
		x.result.Findings = append(x.result.Findings, x.secrets.Redact(f.String()))
	}
	return findings, nil
}

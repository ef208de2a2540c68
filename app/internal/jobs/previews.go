package jobs

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
)

const (
	// missingPatience is how long after a run's end a first or a further preview may still appear, and
	// pendingPatience how long a job waits for one that is being built.
	missingPatience = 5 * time.Minute
	pendingPatience = 30 * time.Minute
	probeTimeout    = 30 * time.Second
	maxVersionPage  = 1 << 20
)

// site is where a suite's tests run.
type site struct {
	// preview is zero if there is none, and problem then says why.
	preview vcs.Preview
	problem *message.Problem
	// all holds every preview of the commit.
	all []vcs.Preview
	// earlier is the commit that the preview is of, if that is not the failing one.
	earlier string
	notices []string
	// awaited is set while a better answer may yet come.
	awaited bool
}

// awaitSites finds the site of each suite, once there is no more reason to wait for one. ended is when the checks ended.
func (t *task) awaitSites(ctx context.Context, suites []*suite, ended time.Time) error {
	secrets, err := t.secrets()
	if err != nil {
		return err
	}
	for _, s := range suites {
		s.settings = t.target.Settings.Suite(s.Folder)
		if s.Mobile {
			continue
		}
		if s.site, err = t.findSite(ctx, s, ended, secrets); err != nil {
			return err
		}
		if s.site.awaited {
			return t.wait(ctx, "the preview of "+folderName(s.Folder))
		}
	}
	return nil
}

func (t *task) findSite(ctx context.Context, s *suite, ended time.Time, secrets config.Secrets) (found site, err error) {
	wanted := s.settings.Preview
	if found.all, err = t.previewsOf(ctx, t.SHA, wanted); err != nil {
		return found, err
	}
	previews := candidates(found.all, s, false)
	if len(previews) == 0 && wanted.Production {
		previews = candidates(found.all, s, true)
	}
	soon := time.Since(ended) < missingPatience
	patient := min(time.Since(ended), time.Since(t.job.CreatedAt)) < pendingPatience
	ready := slices.IndexFunc(previews, func(p vcs.Preview) bool { return p.URL != "" })
	building := slices.ContainsFunc(previews, func(p vcs.Preview) bool { return p.URL == "" })
	if ready >= 0 && wanted.URL != "" && !t.isLive(ctx, previews[ready].URL, secrets) {
		ready = -1
		building = true
		patient = time.Since(ended) < pendingPatience
	}
	switch {
	case ready >= 0 && !t.shows(ctx, previews[ready].URL, wanted.Version, t.SHA, secrets):
		found.problem = message.OtherCommit(string(wanted.Version))
		found.awaited = time.Since(ended) < pendingPatience
		return found, nil
	case ready >= 0:
		found.preview, found.awaited = previews[ready], building && soon
		if found.preview.Production {
			found.notices = append(found.notices, "This commit has no preview, so the tests ran on production, as the settings allow.")
		} else if n := len(slices.DeleteFunc(slices.Clone(found.all), func(p vcs.Preview) bool { return p.Production || p.URL == "" })); n > 1 && wanted.Name == "" {
			found.notices = append(found.notices, fmt.Sprintf("This commit has %d previews. The tests in %s ran on %q.", n, folderName(s.Folder), found.preview.Environment))
		}
		return found, nil
	case (!building || wanted.URL != "") && len(wanted.Paths) > 0:
		if err := t.findEarlier(ctx, s, &found, secrets); err != nil || found.earlier != "" {
			return found, err
		}
	}
	production := len(candidates(found.all, s, true)) > 0
	found.problem = message.NoPreview(building && wanted.URL == "", production)
	found.awaited = (building && patient) || (soon && !production)
	return found, nil
}

// previewsOf returns a commit's previews: the one at the configured address, or else those that GitHub knows of.
func (t *task) previewsOf(ctx context.Context, sha string, wanted config.Preview) ([]vcs.Preview, error) {
	if wanted.URL == "" {
		return t.github.Previews(ctx, sha, wanted.Name.Match)
	}
	if address := wanted.URL.Fill(sha, t.Branch, t.original.Number); address != "" {
		return []vcs.Preview{{Environment: string(wanted.URL), URL: address}}, nil
	}
	return nil, nil
}

// candidates returns the previews, or the production sites, that a suite may run on: those with the configured name,
// or else those whose name shares the most words with its folder, and no more with another suite's.
func candidates(all []vcs.Preview, s *suite, production bool) []vcs.Preview {
	name, best := s.settings.Preview.Name, 0
	all = slices.DeleteFunc(slices.Clone(all), func(p vcs.Preview) bool {
		another := slices.ContainsFunc(s.Rivals, func(rival string) bool {
			return sharedWords(rival, p.Environment) > sharedWords(s.Folder, p.Environment)
		})
		return p.Production != production || (name != "" && !name.Match(p.Environment)) || (name == "" && s.settings.Preview.URL == "" && another)
	})
	for _, p := range all {
		best = max(best, sharedWords(s.Folder, p.Environment))
	}
	return slices.DeleteFunc(all, func(p vcs.Preview) bool { return sharedWords(s.Folder, p.Environment) < best })
}

func sharedWords(a, b string) int {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return len(slices.DeleteFunc(words(a), func(w string) bool { return !slices.Contains(words(b), w) }))
}

// findEarlier looks for the preview of an ancestor since which none of the site's files has changed. Hosts skip
// the build for such a commit.
func (t *task) findEarlier(ctx context.Context, s *suite, found *site, secrets config.Secrets) error {
	wanted := s.settings.Preview
	for sha, err := range t.ancestors(ctx) {
		if err != nil {
			return err
		}
		all, err := t.previewsOf(ctx, sha, wanted)
		if err != nil {
			return err
		}
		previews := candidates(all, s, false)
		if len(previews) == 0 || previews[0].URL == "" || !t.isLive(ctx, previews[0].URL, secrets) || !t.shows(ctx, previews[0].URL, wanted.Version, sha, secrets) {
			continue
		}
		changed, whole, err := t.github.ChangedFiles(ctx, sha, t.SHA)
		if err == nil && whole && !slices.ContainsFunc(changed, wanted.Paths.Match) {
			found.preview = previews[0]
			found.earlier = sha
			found.all = append(found.all, previews[0])
			found.notices = []string{fmt.Sprintf("This commit has no preview of its own. The tests in %s ran on that of %.7s, since none of the site's files has changed after it.", folderName(s.Folder), sha)}
		}
		return err
	}
	return nil
}

// isLive reports whether a site answers. Hosts take old previews down without telling GitHub.
func (t *task) isLive(ctx context.Context, address string, secrets config.Secrets) bool {
	status, _ := t.visit(ctx, address, secrets)
	return status > 0 && status < http.StatusBadRequest
}

// shows reports whether a site's version page, if it has one, names a commit.
func (t *task) shows(ctx context.Context, address string, page config.Page, sha string, secrets config.Secrets) bool {
	if page == "" {
		return true
	}
	version, err := url.Parse(address)
	if err == nil {
		version, err = version.Parse(string(page))
	}
	if err != nil {
		return false
	}
	status, text := t.visit(ctx, version.String(), secrets)
	return status == http.StatusOK && strings.Contains(strings.ToLower(text), sha[:min(7, len(sha))])
}

// visit returns a page's status, which is 0 if there is no answer, and its headers and text. It follows no redirect,
// so the bypass headers reach no other host.
func (t *task) visit(ctx context.Context, address string, secrets config.Secrets) (status int, text string) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, ""
	}
	for _, header := range secrets.HeadersFor(address) {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	client := http.Client{Transport: t.runner.Guard, Timeout: probeTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		t.log.Info("a site does not answer", "error", err)
		return 0, ""
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxVersionPage)) // a part may do
	return resp.StatusCode, fmt.Sprint(resp.Header, string(body))
}

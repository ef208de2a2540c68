package jobs

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/darn-ci/darn/vcs"
)

const (
	// missingPatience is how long after a run's end a first or a further preview may still appear, and
	// pendingPatience how long a job that has none waits for one that is being built.
	missingPatience = 5 * time.Minute
	pendingPatience = 30 * time.Minute
	maxAncestors    = 20
	probeTimeout    = 30 * time.Second
)

// awaitPreviews returns the commit's deployments once there is no more reason to wait for one.
// ended is when the run ended.
func (t *task) awaitPreviews(ctx context.Context, ended time.Time) (vcs.Deployments, error) {
	found, err := t.github.Deployments(ctx, t.SHA)
	none := len(found.Previews) == 0
	building := none && found.Pending && min(time.Since(ended), time.Since(t.created)) < pendingPatience
	mayCome := (found.Pending || (none && !found.Production)) && time.Since(ended) < missingPatience
	if err == nil && (building || mayCome) {
		err = errWaiting
	}
	return found, err
}

// choosePreview returns the preview whose environment shares the most words with the suite's folder,
// and among equals the newest.
func choosePreview(previews []vcs.Preview, suite string) vcs.Preview {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	shared := func(p vcs.Preview) int {
		return len(slices.DeleteFunc(words(p.Environment), func(w string) bool { return !slices.Contains(words(suite), w) }))
	}
	return slices.MaxFunc(previews, func(a, b vcs.Preview) int { return cmp.Compare(shared(a), shared(b)) })
}

// history is what the failing commit's ancestors offer. Any of it may be empty.
type history struct {
	parent string
	// green is the newest ancestor on which the failed workflows passed and that has a live preview,
	// baseline. If none has, it is the newest on which they passed.
	green    string
	baseline vcs.Preview
}

// findHistory looks through the commit's ancestors. previews are the commit's own, and chosen is the one
// that the tests run on.
func (t *task) findHistory(ctx context.Context, workflows []int64, previews []vcs.Preview, chosen vcs.Preview) (history, error) {
	var h history
	ancestors, err := t.github.Ancestors(ctx, t.SHA, maxAncestors)
	if err != nil {
		return h, err
	}
	for _, sha := range ancestors {
		h.parent = cmp.Or(h.parent, sha)
		runs, err := t.github.RunsOfCommit(ctx, sha)
		if err != nil {
			return h, err
		}
		if !passed(runs, workflows) {
			continue
		}
		h.green = cmp.Or(h.green, sha)
		old, err := t.github.Deployments(ctx, sha)
		if err != nil {
			return h, err
		}
		if baseline, ok := counterpart(old.Previews, previews, chosen); ok && isLive(ctx, baseline.URL) {
			h.green, h.baseline = sha, baseline
			break
		}
	}
	return h, nil
}

// passed reports whether the newest run with a result of each workflow is a success.
func passed(runs []vcs.Run, workflows []int64) bool {
	return !slices.ContainsFunc(workflows, func(workflow int64) bool {
		i := slices.IndexFunc(runs, func(r vcs.Run) bool {
			return r.Workflow == workflow && !r.Fork && (r.Conclusion == "success" || vcs.Failed(r.Conclusion))
		})
		return i < 0 || runs[i].Conclusion != "success"
	})
}

// counterpart returns the preview among an ancestor's that shows the same app as chosen: the one of the
// same environment, or the only one where neither commit has another. An address that the failing
// commit has taken over does not count.
func counterpart(old, current []vcs.Preview, chosen vcs.Preview) (vcs.Preview, bool) {
	i := slices.IndexFunc(old, func(p vcs.Preview) bool { return p.Environment == chosen.Environment })
	if len(old) == 1 && len(current) == 1 {
		i = 0
	}
	if i < 0 || slices.ContainsFunc(current, func(p vcs.Preview) bool { return p.URL == old[i].URL }) {
		return vcs.Preview{}, false
	}
	return old[i], true
}

// isLive reports whether a site answers. Hosts take old previews down without telling GitHub.
func isLive(ctx context.Context, url string) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	client := http.Client{Timeout: probeTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode < http.StatusBadRequest
}

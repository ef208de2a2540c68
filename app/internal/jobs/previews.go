package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
)

const (
	// missingPreviewWait is how long after a run's end a first or a further preview may still appear, and
	// pendingPreviewWait how long a job waits for one that is being built.
	missingPreviewWait = 5 * time.Minute
	pendingPreviewWait = 30 * time.Minute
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
	// passedOver is the notice for an ancestor's site that could be the baseline if the settings named it.
	passedOver string
	// awaited is set while a better answer may yet come.
	awaited bool
}

// previewFinder finds the sites of a commit and of its ancestors.
type previewFinder struct {
	github   *vcs.Client
	sites    siteClient
	ancestry *ancestry
	// sha, branch and pull fill in a configured address. pull is 0 if the branch has no pull request.
	sha, branch string
	pull        int
	// queued is when the job was.
	queued time.Time
}

// findSite returns what is known so far of a suite's site. ended is when the checks ended.
func (f previewFinder) findSite(ctx context.Context, s *suite, ended time.Time) (found site, err error) {
	wanted := s.settings.Preview
	if found.all, err = f.previewsOf(ctx, f.sha, wanted); err != nil {
		return found, err
	}
	previews := candidates(found.all, s, false)
	if len(previews) == 0 && wanted.Production {
		previews = candidates(found.all, s, true)
	}
	soon := time.Since(ended) < missingPreviewWait
	inTime := min(time.Since(ended), time.Since(f.queued)) < pendingPreviewWait
	ready := slices.IndexFunc(previews, func(p vcs.Preview) bool { return p.URL != "" })
	building := slices.ContainsFunc(previews, func(p vcs.Preview) bool { return p.URL == "" })
	if ready >= 0 && wanted.URL != "" && !f.sites.isLive(ctx, previews[ready].URL) {
		// Nothing but an answer tells that a configured address has been deployed.
		ready, building = -1, true
		inTime = time.Since(ended) < pendingPreviewWait
	}
	switch {
	case ready >= 0 && !f.sites.shows(ctx, previews[ready].URL, wanted.Version, f.sha):
		found.problem = message.OtherCommit(string(wanted.Version))
		found.awaited = time.Since(ended) < pendingPreviewWait
		return found, nil
	case ready >= 0:
		found.preview, found.awaited = previews[ready], building && soon
		found.notices = found.explainChoice(s)
		return found, nil
	case (!building || wanted.URL != "") && len(wanted.Paths) > 0:
		if err := f.findEarlier(ctx, s, &found); err != nil || found.earlier != "" {
			return found, err
		}
	}
	refused, pending := candidates(found.all, s, true), building && wanted.URL == ""
	found.problem = message.NoPreview(pending)
	if len(refused) > 0 && !pending {
		found.problem = message.OnlyProduction(refused[0])
	}
	if soon && s.CanStart && !building && wanted.Name == "" {
		if soon, err = f.hadPreviews(ctx, wanted); err != nil {
			return found, err
		}
	}
	// Production gets a commit after any preview has.
	found.awaited = (building && inTime) || (soon && !slices.ContainsFunc(refused, surelyProduction))
	return found, nil
}

// hadPreviews reports whether one of the commit's nearest ancestors has a preview, so that it may yet get its own.
func (f previewFinder) hadPreviews(ctx context.Context, wanted config.Preview) (bool, error) {
	const nearest = 3
	asked := 0
	for sha, err := range f.ancestry.all(ctx) {
		if asked++; err != nil || asked > nearest {
			return false, err
		}
		if all, err := f.previewsOf(ctx, sha, wanted); err != nil || len(all) > 0 {
			return true, err
		}
	}
	return false, nil
}

func surelyProduction(p vcs.Preview) bool { return p.Production && p.Doubt == "" }

// explainChoice returns a notice if a reader may expect a suite to have run on another site.
func (found site) explainChoice(s *suite) []string {
	if found.preview.Doubt != "" {
		const notice = "The tests ran on %q, which may share production's data, as the settings allow."
		return []string{fmt.Sprintf(notice, found.preview.Environment)}
	}
	if found.preview.Production {
		return []string{"This commit has no preview, so the tests ran on production, as the settings allow."}
	}
	if n := len(deployed(found.all)); n > 1 && s.settings.Preview.Name == "" {
		return []string{
			fmt.Sprintf("This commit has %d previews. The tests in %s ran on %q.", n, folderName(s.Folder),
				found.preview.Environment),
		}
	}
	return nil
}

// deployed returns the previews that have an address and are not production.
func deployed(previews []vcs.Preview) []vcs.Preview {
	return slices.DeleteFunc(slices.Clone(previews), func(p vcs.Preview) bool { return p.Production || p.URL == "" })
}

// previewsOf returns a commit's previews: the one at the configured address, or else those that GitHub knows of.
func (f previewFinder) previewsOf(ctx context.Context, sha string, wanted config.Preview) ([]vcs.Preview, error) {
	if wanted.URL == "" {
		return f.github.Previews(ctx, sha, wanted.Name.Match)
	}
	if address := wanted.URL.Fill(sha, f.branch, f.pull); address != "" {
		return []vcs.Preview{{Environment: string(wanted.URL), URL: address}}, nil
	}
	return nil, nil
}

// candidates returns the previews, or the production sites, that a suite may run on: those with the configured name,
// or else those whose name shares the most words with its folder, and no more with another suite's.
func candidates(all []vcs.Preview, s *suite, production bool) []vcs.Preview {
	name, best := s.settings.Preview.Name, 0
	all = slices.DeleteFunc(slices.Clone(all), func(p vcs.Preview) bool {
		switch {
		case p.Production != production:
			return true
		case name != "":
			return !name.Match(p.Environment) && !name.Match(p.Host())
		case s.settings.Preview.URL != "":
			return false
		}
		return slices.ContainsFunc(s.AllFolders, func(other string) bool {
			return sharedWords(other, p.Environment) > sharedWords(s.Folder, p.Environment)
		})
	})
	for _, p := range all {
		best = max(best, sharedWords(s.Folder, p.Environment))
	}
	all = slices.DeleteFunc(all, func(p vcs.Preview) bool { return sharedWords(s.Folder, p.Environment) < best })
	// A site that only may have production's data comes before production itself, which has no doubt.
	slices.SortStableFunc(all, func(a, b vcs.Preview) int { return cmp.Compare(b.Doubt, a.Doubt) })
	return all
}

func sharedWords(a, b string) int {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
	}
	return len(slices.DeleteFunc(words(a), func(w string) bool { return !slices.Contains(words(b), w) }))
}

// findEarlier looks for the preview of an ancestor since which none of the site's files has changed. Hosts skip
// the build for such a commit.
func (f previewFinder) findEarlier(ctx context.Context, s *suite, found *site) error {
	wanted := s.settings.Preview
	for sha, err := range f.ancestry.all(ctx) {
		if err != nil {
			return err
		}
		all, err := f.previewsOf(ctx, sha, wanted)
		if err != nil {
			return err
		}
		previews := candidates(all, s, false)
		if len(previews) == 0 || !f.sites.serves(ctx, previews[0].URL, wanted.Version, sha) {
			continue
		}
		changed, whole, err := f.github.Git.ChangedFiles(ctx, sha, f.sha)
		if err == nil && whole && !slices.ContainsFunc(changed, wanted.Paths.Match) {
			found.preview = previews[0]
			found.earlier = sha
			found.all = append(found.all, previews[0])
			found.notices = []string{
				fmt.Sprintf("This commit has no preview of its own. The tests in %s ran on that of %.7s, "+
					"since none of the site's files has changed after it.", folderName(s.Folder), sha),
			}
		}
		return err
	}
	return nil
}

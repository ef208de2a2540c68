package workflow

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// avoidProduction keeps the tests off the sites in o that may have production's data, unless the settings name them.
// It leaves out such a baseline, and returns a notice. For the other site, the error is a *message.Problem.
func (s *Step) avoidProduction(ctx context.Context, o *repair.Options, wanted config.Preview) ([]string, error) {
	if wanted.Production {
		return nil, nil
	}
	known, err := s.knownSites(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if site := s.siteAt(o.URL, s.target.SHA, known, wanted); site.Production {
		return nil, message.OnlyProduction(site)
	}
	if site := s.siteAt(o.BaseURL, s.base, known, wanted); site.Production {
		o.BaseURL = ""
		return []string{message.NoBaselineOn(site)}, nil
	}
	return nil, nil
}

// knownSites returns the deployment that started the workflow, and those of the commit and its base. A token needs a
// permission to list those, which most workflows do not give it.
func (s *Step) knownSites(ctx context.Context, wanted config.Preview) ([]vcs.Preview, error) {
	known, err := s.target.GitHub.EventDeployments(ctx, s.payload, wanted.Name.Match)
	for _, sha := range []string{s.target.SHA, s.base} {
		if err == nil && sha != "" {
			var more []vcs.Preview
			more, err = s.target.GitHub.Deployments(ctx, sha, wanted.Name.Match)
			known = append(known, more...)
		}
	}
	if _, refused := vcs.Refusal(err); refused {
		return known, nil
	}
	return known, err
}

// siteAt returns what is known of the site at an address, which is to show a commit.
func (s *Step) siteAt(address, sha string, known []vcs.Preview, wanted config.Preview) vcs.Preview {
	if below(address, wanted.URL.Fill(sha, s.target.Branch, s.target.Pull)) {
		return vcs.Preview{URL: address}
	}
	known = slices.DeleteFunc(slices.Clone(known), func(p vcs.Preview) bool { return !below(address, p.URL) })
	if len(known) == 0 {
		return vcs.JudgeAddress(address, wanted.Name.Match)
	}
	// Previews may be folders of the live site.
	return slices.MaxFunc(known, func(a, b vcs.Preview) int { return len(a.URL) - len(b.URL) })
}

// below reports whether an address is that of a site or of one of its pages.
func below(address, site string) bool {
	page, err := url.Parse(address)
	root, err2 := url.Parse(site)
	return err == nil && err2 == nil && root.Host != "" && strings.EqualFold(page.Host, root.Host) &&
		strings.HasPrefix(page.Path+"/", strings.TrimSuffix(root.Path, "/")+"/")
}

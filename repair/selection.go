package repair

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// wanted returns the tests that were asked for, and those that have to run before them.
func (j *job) wanted() ([]runner.Test, error) {
	var projects []string
	for _, t := range j.tests {
		if !slices.Contains(projects, t.Project) {
			projects = append(projects, t.Project)
		}
	}
	for _, name := range j.Projects {
		if !slices.ContainsFunc(projects, func(p string) bool { return strings.EqualFold(p, name) }) {
			return nil, fmt.Errorf("the suite has no project %q; it has %q", name, projects)
		}
	}
	needed := map[string]bool{}
	for _, t := range keep(j.tests, j.chosen) {
		for _, id := range append([]string{t.ID}, t.After...) {
			needed[id] = true
		}
	}
	if len(needed) == 0 && len(j.OnlyTests) > 0 {
		return nil, fmt.Errorf("no test has a title like %q, or is in such a file; give a part of the title as the "+
			"report shows it, or the path of a file", j.OnlyTests[0])
	}
	return keep(j.tests, func(t runner.Test) bool { return needed[t.ID] }), nil
}

// namedFiles returns those that were asked for, and those with a failing test in a report, which may be nil.
func (o Options) namedFiles(reported *report.Report) (files []string) {
	for _, place := range o.OnlyTests {
		if file, _, _ := strings.Cut(place, ":"); path.Ext(file) != "" {
			files = append(files, path.Base(file))
		}
	}
	if reported != nil {
		for _, t := range keep(reported.Tests, func(t report.Test) bool {
			return t.Status == report.Failed && t.File != ""
		}) {
			files = append(files, path.Base(t.File))
		}
	}
	return files
}

// chosen reports whether a test is among those that were asked for.
func (o Options) chosen(t runner.Test) bool {
	return o.inProjects(t) && (len(o.OnlyTests) == 0 || titled(t, o.OnlyTests) ||
		slices.ContainsFunc(o.OnlyTests, func(place string) bool { return writtenAt(t, place) }))
}

func (o Options) inProjects(t runner.Test) bool {
	return len(o.Projects) == 0 ||
		slices.ContainsFunc(o.Projects, func(p string) bool { return strings.EqualFold(p, t.Project) })
}

// titled reports whether a test's title, with its groups before it, holds one of the texts.
func titled(t runner.Test, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return TitleHolds(strings.Join(t.Groups, "")+t.Title, text)
	})
}

// writtenAt reports whether a test is in a file, at FILE:LINE, or in a folder that is named with a slash. The path may
// start in any folder above it.
func writtenAt(t runner.Test, place string) bool {
	given, file := "/"+strings.TrimLeft(path.Clean(place), "./"), "/"+t.File
	for _, own := range []string{file, fmt.Sprint(file, ":", t.Line)} {
		if strings.HasSuffix(own, given) || strings.HasSuffix(given, own) {
			return true
		}
	}
	return strings.Contains(place, "/") && strings.Contains(file, given+"/")
}

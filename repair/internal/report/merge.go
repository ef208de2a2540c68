package report

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// run is one report's content.
type run struct {
	results []result
	errors  []string
	// uniqueNames is set if results with one name are of one test. Otherwise they are rows of data, or namesakes.
	uniqueNames bool
}

// result is one mention of a test.
type result struct {
	Test
	messages []string
	// listed is the file as the report gives it, which JSON and JUnit of one run agree on.
	listed string
	source source
	row    row
}

// source is a kind of report. Of two that name a test, the later kind in this list tells more.
type source int

const (
	fromLog source = iota
	fromAllure
	fromJUnit
	fromNative // TestNG's results or mochawesome's JSON
	fromHTML
	fromBlob
	fromOwn // Playwright's JSON or Robot's output.xml
)

// exact reports whether the report keeps titles and groups apart and tells the project's folder.
func (r *result) exact() bool { return r.source >= fromBlob }

const noMessage = "an error with no message"

type identity struct{ project, file, titles string }

func (r *result) identity(file string) identity {
	return identity{r.Project, file, strings.Join(append(slices.Clip(r.Groups), r.Title), titleSeparator)}
}

// merge lists each test once.
func merge(runs []run) *Report {
	report := &Report{}
	// files tells the inexact reports which file they mean: "" if several fit.
	files, count := map[identity]string{}, 0
	for _, r := range runs {
		count += len(r.results)
		report.Errors = append(report.Errors, r.errors...)
		for _, res := range r.results {
			if id := res.identity(res.listed); res.exact() {
				if file, ok := files[id]; ok && file != res.File {
					res.File = ""
				}
				files[id] = res.File
			}
		}
	}
	report.Errors = distinctErrors(report.Errors)

	all := make([]result, 0, count)
	var ends []int // of each run in all
	for _, r := range runs {
		results := r.results
		if r.uniqueNames {
			results = fold(results)
		}
		for _, res := range results {
			if !res.exact() {
				res.File = cmp.Or(files[res.identity(res.listed)], res.File)
			}
			all = append(all, res)
		}
		ends = append(ends, len(all))
	}
	placeLoose(all)
	numberRows(all, ends)
	all = fold(all)
	report.Tests = slices.Grow(report.Tests, len(all))
	for _, res := range all {
		res.Message = strings.Join(distinct(res.messages), "\n\n")
		res.Groups = slices.Clone(res.Groups)
		report.Tests = append(report.Tests, res.Test)
	}
	return report
}

// loose reports whether a result is from a log or from Allure, which spell a test's place otherwise than its report.
func (r result) loose() bool { return r.source <= fromAllure }

// placeLoose gives each loose result the name that a report has for its test.
func placeLoose(all []result) {
	const most = 100 // of one title, which bounds the search
	if !slices.ContainsFunc(all, result.loose) {
		return
	}
	reported := map[string][]result{}
	for _, res := range all {
		if !res.loose() && len(reported[res.Title]) < most {
			reported[res.Title] = append(reported[res.Title], res)
		}
	}
	for i, res := range all {
		if !res.loose() {
			continue
		}
		namesakes := reported[cmp.Or(res.Method, res.Title)]
		if at := slices.IndexFunc(namesakes, res.isIn); at >= 0 {
			same := namesakes[at]
			all[i].Project, all[i].File, all[i].Groups, all[i].Title = same.Project, same.File, same.Groups, same.Title
		}
	}
}

// isIn reports whether a report's result of the same title is the test that a loose one names.
func (r result) isIn(reported result) bool {
	if r.Project != reported.Project || r.Line > 0 && reported.Line > 0 && r.Line != reported.Line {
		return false
	}
	groups := letters(strings.Join(r.Groups, ""))
	if r.File != "" && reported.File != "" {
		a, b := "/"+r.File, "/"+reported.File
		return (strings.HasSuffix(a, b) || strings.HasSuffix(b, a)) &&
			strings.HasSuffix(letters(strings.Join(reported.Groups, "")), groups)
	}
	return strings.HasSuffix(letters(strings.Join(reported.Groups, "")),
		letters(strings.TrimSuffix(r.File, path.Ext(r.File)))+groups)
}

// distinctErrors lists an error once, though each kind of report goes on from its first line in its own way.
func distinctErrors(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(distinct(texts), func(text string) bool {
		first, _, _ := strings.Cut(text, "\n")
		repeated := seen[first]
		seen[first] = true
		return repeated
	})
}

// fold joins the results of each test and row, in the order first seen.
func fold(results []result) []result {
	type key struct {
		identity
		row
	}
	folded := make([]result, 0, len(results))
	index := make(map[key]int, len(results))
	for _, res := range results {
		id := key{res.identity(res.File), res.row}
		if i, ok := index[id]; ok {
			folded[i] = combine(folded[i], res)
			continue
		}
		index[id] = len(folded)
		folded = append(folded, res)
	}
	return folded
}

// severity is higher for a worse status.
func severity(s Status) int { return slices.Index([]Status{Skipped, Passed, Flaky, Failed}, s) }

// combine joins what two reports say. The worse status wins.
func combine(a, b result) result {
	if b.source > a.source {
		a, b = b, a
	}
	switch worse := severity(b.Status) - severity(a.Status); {
	case worse > 0:
		a.Status, a.messages = b.Status, b.messages
	case worse == 0 && a.source == b.source: // Otherwise b is a's errors in other words.
		a.messages = append(a.messages, b.messages...)
	}
	a.Line = cmp.Or(a.Line, b.Line)
	return a
}

// distinct drops repeated and empty texts.
func distinct(texts []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			kept = append(kept, text)
		}
	}
	return kept
}

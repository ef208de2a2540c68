package report

import (
	"cmp"
	"slices"
	"strings"
)

// run is one report's content.
type run struct {
	results []result
	errors  []string
}

// result is one mention of a test.
type result struct {
	Test
	messages []string
	// listed is the file as the report gives it, which JSON and JUnit of one run agree on.
	listed string
	// exact is set when the report keeps titles and groups apart and tells the project's folder.
	exact bool
}

type identity struct{ project, file, titles string }

func (r *result) identity(file string) identity {
	return identity{r.Project, file, strings.Join(append(slices.Clip(r.Groups), r.Title), titleSeparator)}
}

// merge lists each test once.
func merge(runs []run) *Report {
	report := &Report{}
	// files tells the inexact reports which file they mean: "" if several fit.
	files := map[identity]string{}
	for _, r := range runs {
		report.Errors = append(report.Errors, r.errors...)
		for _, res := range r.results {
			if id := res.identity(res.listed); res.exact {
				if file, ok := files[id]; ok && file != res.File {
					res.File = ""
				}
				files[id] = res.File
			}
		}
	}
	report.Errors = distinct(report.Errors)

	var all []result
	for _, r := range runs {
		for _, res := range fold(r.results, retry) {
			if !res.exact {
				res.File = cmp.Or(files[res.identity(res.listed)], res.File)
			}
			all = append(all, res)
		}
	}
	for _, res := range fold(all, combine) {
		res.Message = strings.Join(distinct(res.messages), "\n\n")
		res.Groups = slices.Clone(res.Groups)
		report.Tests = append(report.Tests, res.Test)
	}
	return report
}

// fold joins the results of each test, in the order first seen.
func fold(results []result, join func(earlier, later result) result) []result {
	var folded []result
	index := map[identity]int{}
	for _, res := range results {
		id := res.identity(res.File)
		if i, ok := index[id]; ok {
			folded[i] = join(folded[i], res)
			continue
		}
		index[id] = len(folded)
		folded = append(folded, res)
	}
	return folded
}

// retry joins two attempts in one run.
func retry(earlier, later result) result {
	switch {
	case later.Status == Passed && (earlier.Status == Failed || earlier.Status == Flaky):
		earlier.Status = Flaky
	case later.Status != Skipped:
		earlier.Status = later.Status
	}
	earlier.Line = cmp.Or(earlier.Line, later.Line)
	earlier.messages = append(earlier.messages, later.messages...)
	return earlier
}

// combine joins what two reports say. The worse status wins.
func combine(a, b result) result {
	if b.exact && !a.exact {
		a, b = b, a
	}
	order := []Status{Skipped, Passed, Flaky, Failed}
	switch worse := slices.Index(order, b.Status) - slices.Index(order, a.Status); {
	case worse > 0:
		a.Status, a.messages = b.Status, b.messages
	case worse == 0 && a.exact == b.exact: // Otherwise b is a's errors in JUnit's words.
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

package report

import (
	"regexp"
	"strings"
)

var (
	mochaCount   = regexp.MustCompile(`^  \d+ (passing \(|failing$)`)
	mochaFailure = regexp.MustCompile(`^  \d+\) (.+)$`)
)

// mochaLog reads the list of failures that Mocha's terminal reporters end with.
func mochaLog(lines []string) (r run, found bool) {
	inList, counted := false, 0
	for i, line := range lines {
		if m := mochaCount.FindStringSubmatch(line); m != nil {
			found, inList, counted = true, m[1] == "failing", counted+sumOf(failureCount, line)
		}
		if !inList || !mochaFailure.MatchString(line) {
			continue
		}
		// Each further title is on a line of its own, two columns deeper, and the last ends in a colon.
		titles, rest := []string{mochaFailure.FindStringSubmatch(line)[1]}, lines[i+1:]
		for len(rest) > 0 && len(titles) < maxDepth && indent(rest[0]) == 5+2*len(titles) {
			titles = append(titles, strings.TrimSpace(rest[0]))
			rest = rest[1:]
		}
		last := len(titles) - 1
		title, ends := strings.CutSuffix(titles[last], ":")
		if !ends {
			inList = false // this is the progress of another run
			continue
		}
		test := Test{Title: title, Status: Failed}
		if last > 0 {
			test.Groups = titles[:last]
		}
		message := excerpt(rest, func(line string) bool {
			return mochaFailure.MatchString(line) || line != "" && indent(line) == 0
		})
		if res := logged(test, message); !r.addHook(res, len(r.results)) {
			r.results = append(r.results, res)
		}
	}
	r.checkCount("Mocha", counted, len(r.results)+len(r.errors))
	return r, found
}

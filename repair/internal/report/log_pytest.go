package report

import (
	"regexp"
	"strings"
)

var (
	pytestTotals = regexp.MustCompile(`^(?:=+ )?(?:no tests ran|\d+ [a-z]+(?:, \d+ [a-z]+)*) in [\d.]+s\b`)
	// pytestSection matches the heading of a traceback, which names the test but not its file.
	pytestSection = regexp.MustCompile(`^_+ (?:ERROR at (?:setup|teardown) of )?(.*[^_ ].*) _+$`)
	pytestRule    = regexp.MustCompile(`^(?:=+ .* =+|-+ Captured .* -+)$`)
	pytestFailure = regexp.MustCompile(
		`^(?:FAILED|ERROR) (.+?\.py)((?:::[\pL\pN_]+)*)::([\pL\pN_]+(?:\[.*?\])?)(?: - (.*))?$`)
	pytestError = regexp.MustCompile(`^ERROR (\S+\.py(?: - .*)?)$`)
)

// pytestLog reads the short summary that pytest ends with, and the tracebacks before it.
func pytestLog(lines []string) (r run, found bool) {
	r.uniqueNames = true
	tracebacks, inSummary, named := map[string][]int{}, false, 0
	for i, line := range lines {
		switch {
		case pytestTotals.MatchString(line):
			r.checkCount("pytest", sumOf(failureCount, line), named)
			found, inSummary, named = true, false, 0
			clear(tracebacks)
		case strings.HasPrefix(line, "="):
			inSummary = strings.Contains(line, " short test summary info ")
			found = found || inSummary
		case !inSummary:
			if m := pytestSection.FindStringSubmatch(line); m != nil {
				tracebacks[m[1]] = append(tracebacks[m[1]], i)
			}
		case pytestFailure.MatchString(line):
			m := pytestFailure.FindStringSubmatch(line)
			test, message := Test{Title: m[3], File: slashes(m[1]), Status: Failed}, m[4]
			if m[2] != "" {
				test.Groups = strings.SplitN(m[2][2:], "::", maxDepth)
			}
			name := strings.TrimPrefix(strings.Join(test.Groups, ".")+"."+test.Title, ".")
			if at := tracebacks[name]; len(at) > 0 {
				tracebacks[name] = at[1:]
				message = traceback(lines[at[0]+1:], message)
			}
			r.results = append(r.results, logged(test, message))
			named++
		case pytestError.MatchString(line):
			r.errors = append(r.errors, "pytest could not load "+pytestError.FindStringSubmatch(line)[1])
			named++
		}
	}
	return r, found
}

// traceback puts the summary first if the traceback is too long to reach the error.
func traceback(lines []string, summary string) string {
	text := excerpt(lines, func(line string) bool {
		return pytestSection.MatchString(line) || pytestRule.MatchString(line)
	})
	if !strings.Contains(text, strings.TrimSuffix(summary, "...")) {
		return summary + "\n\n" + text
	}
	return text
}

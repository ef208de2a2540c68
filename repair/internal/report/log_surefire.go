package report

import (
	"regexp"
	"strings"
)

var (
	surefireClass   = regexp.MustCompile(`^(?:\[\w+\] )?Tests run: \d+, Failures: \d+(?:.* -+ in (.+))?`)
	surefireFailure = regexp.MustCompile(`^(?:\[ERROR\] )?(.+?)(?: --| ) Time elapsed: .* <<< (?:FAILURE|ERROR)!$`)
	surefireCount   = regexp.MustCompile(`(?:Failures|Errors): (\d{1,9})`)
	surefireFlake   = regexp.MustCompile(`^\[WARNING\] (\S.*)$`)
	mavenLine       = regexp.MustCompile(`^\[(?:INFO|WARNING|ERROR)\]`)
)

// surefireLog reads what Maven's Surefire and Failsafe print after each class, and their list of flakes.
func surefireLog(lines []string) (r run, found bool) {
	r.uniqueNames = true // each rerun is printed like a failure of its own
	var class string
	counted := 0
	inFlakes, flakes := false, map[string]bool{}
	for i, line := range lines {
		if m := surefireClass.FindStringSubmatch(line); m != nil {
			class, found, inFlakes = m[1], true, false
			counted = max(counted, sumOf(surefireCount, line))
		} else if line == "[WARNING] Flakes:" {
			inFlakes = true
		} else if m := surefireFlake.FindStringSubmatch(line); inFlakes && m != nil {
			flakes[m[1]] = true
		} else if class != "" && strings.HasSuffix(line, "!") && surefireFailure.MatchString(line) {
			name := surefireFailure.FindStringSubmatch(line)[1]
			message := excerpt(lines[i+1:], func(line string) bool {
				return mavenLine.MatchString(line) || surefireFailure.MatchString(line)
			})
			if name == class {
				r.errors = append(r.errors, class+": "+message)
				continue
			}
			// Version 3 prints class.method, and version 2 method or method(class).
			title := strings.TrimSuffix(strings.TrimPrefix(name, class+"."), "("+class+")")
			group := class
			// TestNG's classes all run as one, named TestSuite.
			if dot := strings.LastIndex(MethodName(title), "."); class == "TestSuite" && dot > 0 {
				group, title = title[:dot], title[dot+1:]
			}
			r.results = append(r.results, logged(Test{Title: title, Groups: []string{group}, Status: Failed}, message))
		}
	}
	for i, res := range r.results {
		if flakes[res.Groups[0]+"."+res.Title] || flakes[res.Title+"("+res.Groups[0]+")"] {
			r.results[i].Status = Flaky
		}
	}
	r.checkCount("Surefire", counted, len(r.results)+len(r.errors))
	return r, found
}

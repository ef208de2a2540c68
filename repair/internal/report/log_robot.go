package report

import (
	"regexp"
	"slices"
	"strings"
)

// robotStatusWidth is the room that the console keeps for " | FAIL |".
const robotStatusWidth = 9

var (
	robotRule     = regexp.MustCompile(`^(?:={40,}|-{40,})$`)
	robotTotals   = regexp.MustCompile(`^\d+ tests?, \d+ passed, \d+ failed`)
	robotStatus   = regexp.MustCompile(`\| (PASS|FAIL|SKIP) \|$`)
	robotTeardown = regexp.MustCompile(`^(?:(?:S|Also s)uite teardown failed|Skipped in suite teardown):$`)
	// robotLongName parts a test from its suites at the last dot that is not in a number or a sentence.
	robotLongName = regexp.MustCompile(`^FAIL: (.*)\.([^\s\d.].*)$`)
)

// robotLog reads Robot Framework's verbose and dotted consoles, which draw a rule after each suite and test.
func robotLog(lines []string) (r run, found bool) {
	var suites []string
	var firsts []int // for each suite that has begun, the index of its first test
	start, dotted, counted := 0, false, 0
	for i, line := range lines {
		dotted = dotted || strings.HasPrefix(line, "Running suite '")
		// The totals of the outermost suite are the largest.
		if robotTotals.MatchString(line) {
			counted = max(counted, sumOf(failureCount, line))
		}
		if !robotRule.MatchString(line) {
			continue
		}
		block := slices.DeleteFunc(slices.Clone(lines[start:i]), func(line string) bool {
			return strings.HasPrefix(line, "[ WARN ]") || strings.HasPrefix(line, "[ ERROR ]")
		})
		start = i + 1
		if len(block) == 0 {
			continue
		}
		at, whole := slices.IndexFunc(block, robotStatus.MatchString), func(string) bool { return false }
		name := robotName(block[0], len(line))
		switch long := robotLongName.FindStringSubmatch(block[0]); {
		case dotted && long != nil:
			r.results = append(r.results, logged(Test{
				Title: long[2], Groups: strings.SplitN(long[1], ".", maxDepth), Status: Failed,
			}, excerpt(block[1:], whole)))
		case at < 0 && len(block) == 1 && line[0] == '=':
			suites, firsts = strings.SplitN(name, ".", maxDepth), append(firsts, len(r.results))
		case at < 0:
		case line[0] == '-':
			status := map[string]Status{
				"PASS": Passed, "FAIL": Failed, "SKIP": Skipped,
			}[robotStatus.FindStringSubmatch(block[at])[1]]
			r.results = append(r.results,
				logged(Test{Title: name, Groups: suites, Status: status}, excerpt(block[at+1:], whole)))
		case len(firsts) > 0:
			// The console has shown the suite's tests as they were before its teardown.
			if end := slices.IndexFunc(block, robotTeardown.MatchString); end >= 0 && len(firsts) <= maxDepth {
				message := excerpt(block[end+1:], func(line string) bool { return line == "" })
				tearDown(r.results[firsts[len(firsts)-1]:], strings.HasPrefix(block[end], "Skipped"), oneLine(message))
			}
			firsts = firsts[:len(firsts)-1]
		}
	}
	found = dotted || counted > 0 || len(r.results) > 0
	r.checkCount("Robot Framework", counted,
		len(slices.DeleteFunc(slices.Clone(r.results), func(res result) bool { return res.Status != Failed })))
	return r, found
}

// robotName returns the name at the start of a line, which goes on with documentation, padding and output.
func robotName(line string, width int) string {
	runes := []rune(robotStatus.ReplaceAllString(line, ""))
	name, _, _ := strings.Cut(string(runes[:min(len(runes), width-robotStatusWidth)]), "  ")
	name, _, _ = strings.Cut(name, " :: ")
	return strings.TrimSpace(name)
}

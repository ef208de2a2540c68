package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// heading is how Playwright's reporters name a test: "[chromium] › cart.spec.ts:5:3 › cart › adds a product".
const heading = `((?:\[.*?\] › )?\S.*?:\d+:\d+ › .*?)`

var (
	playwrightStart = regexp.MustCompile(`^Running \d+ tests? using \d+ worker`)
	playwrightCount = regexp.MustCompile(
		`^  \d+ (failed|flaky|interrupted|skipped|did not run|passed|errors? w(?:as|ere) not a part of any test)\b`)
	headingParts    = regexp.MustCompile(`^(?:\[(.*?)\] › )?(.*?):(\d+):\d+ › (.*)$`)
	countedTest     = regexp.MustCompile(`^    ` + heading + `(?: ─*)?$`)
	numberedFailure = regexp.MustCompile(`^  \d+\) ` + heading + `(?: ─*)?$`)
	// progress matches a line of the list reporter, with its mark, or of the line reporter.
	progress = regexp.MustCompile(`^(?:  ([✓✘x-]|ok) +\d+|\[\d+/\d+\](?: \(retries\))?) ` + heading +
		`(?: \(retry #\d+\))?(?: \([\d.]+m?[smh]\))?$`)
	trailingTag  = regexp.MustCompile(` @\S+$`)
	outputFolder = regexp.MustCompile(
		`(?m)([^/\\\s]+)[/\\](?:error-context\.md|trace\.zip|test-failed-\d+\.png|video\.webm)$`)
	notInNames = regexp.MustCompile(`[^\pL\pN]+`)
)

// playwrightLog reads the output of the list, line, dot and github reporters.
func playwrightLog(lines []string) (r run, found bool) {
	r.uniqueNames = true
	for len(lines) > 0 {
		start := slices.IndexFunc(lines, playwrightStart.MatchString)
		if start < 0 {
			break
		}
		lines, found = lines[start+1:], true
		end := slices.IndexFunc(lines, playwrightStart.MatchString)
		if end < 0 {
			end = len(lines)
		}
		output := playwrightOutput{statuses: map[string]Status{}, messages: map[string]string{}}
		output.read(lines[:end], &r)
		lines = lines[end:]
	}
	return r, found
}

// playwrightOutput is what one run printed of its tests, by heading.
type playwrightOutput struct {
	headings []string
	statuses map[string]Status
	messages map[string]string
}

func (o *playwrightOutput) read(lines []string, r *run) {
	if !o.readCounts(lines, r) {
		r.errors = append(r.errors, "the log ends before Playwright's run does, so failed tests may be missing")
		o.readProgress(lines)
	}
	for i, line := range lines {
		m := numberedFailure.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		// The heading of a failure goes on with the steps that it is in.
		for name := m[1]; strings.Contains(name, titleSeparator); name = name[:strings.LastIndex(name, titleSeparator)] {
			if status, known := o.statuses[name]; known {
				o.messages[name] = excerpt(lines[i+1:], func(line string) bool { return line != "" && indent(line) < 3 })
				if status == Skipped {
					o.statuses[name] = Failed
				}
				break
			}
		}
	}
	for _, name := range o.headings {
		if status := o.statuses[name]; status == Failed || status == Flaky {
			r.results = append(r.results, logged(headedTest(name, status, o.messages[name]), o.messages[name]))
		}
	}
}

func (o *playwrightOutput) set(name string, status Status) {
	if _, known := o.statuses[name]; !known {
		o.headings = append(o.headings, name)
	}
	o.statuses[name] = status
}

// readCounts reads the summary at the end of a run, and reports whether there is one.
func (o *playwrightOutput) readCounts(lines []string, r *run) (found bool) {
	var status Status
	counted, named := 0, 0
	for _, line := range lines {
		if m := playwrightCount.FindStringSubmatch(line); m != nil {
			found, status = true, map[string]Status{"failed": Failed, "flaky": Flaky}[m[1]]
			if strings.HasPrefix(m[1], "error") {
				r.errors = append(r.errors, strings.TrimSuffix(strings.TrimSpace(line), ", see above for details"))
			} else {
				counted += sumOf(failureCount, line)
			}
		} else if status == "" {
			continue
		} else if m := countedTest.FindStringSubmatch(line); m != nil {
			if o.statuses[m[1]] != Failed { // --repeat-each lists a test once for each time
				o.set(m[1], status)
			}
			if status == Failed {
				named++
			}
		} else {
			status = ""
		}
	}
	r.checkCount("Playwright", counted, named)
	return found
}

// readProgress goes by what was printed as the tests ran. One that has only begun is Skipped.
func (o *playwrightOutput) readProgress(lines []string) {
	for _, line := range lines {
		switch m := progress.FindStringSubmatch(line); {
		case m == nil:
		case m[1] == "✘" || m[1] == "x":
			o.set(m[2], Failed)
		case o.statuses[m[2]] != Failed:
			if m[1] == "" || m[1] == "-" {
				o.set(m[2], Skipped)
			}
		case m[1] != "" && m[1] != "-" && strings.Contains(line, " (retry #"):
			o.set(m[2], Flaky)
		}
	}
}

func headedTest(name string, status Status, message string) Test {
	m := headingParts.FindStringSubmatch(name)
	titles := strings.SplitN(m[4], titleSeparator, maxDepth)
	test := Test{
		Title: withoutAddedTags(titles[len(titles)-1], message), File: slashes(m[2]), Project: m[1], Status: status,
	}
	if len(titles) > 1 {
		test.Groups = titles[:len(titles)-1]
	}
	if line, err := strconv.Atoi(m[3]); err == nil {
		test.Line = line
	}
	return test
}

// withoutAddedTags drops the tags that newer reporters print after a title. A title can end in tags of its
// own too, but then they are in the name of the folder that holds the test's attachments.
func withoutAddedTags(title, message string) string {
	folder := outputFolder.FindStringSubmatch(message)
	for folder != nil && trailingTag.MatchString(title) {
		// A long name loses its middle.
		end := []rune(letters(title))
		if strings.Contains(letters(folder[1]), string(end[max(0, len(end)-16):])) {
			break
		}
		title = trailingTag.ReplaceAllString(title, "")
	}
	return title
}

func letters(s string) string { return strings.ToLower(notInNames.ReplaceAllString(s, "")) }

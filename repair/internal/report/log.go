package report

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/internal/terminal"
)

const (
	maxLogLines = 2_000_000
	// maxMessageLines is the most lines of a log that make one message.
	maxMessageLines = 200
	// maxStreams is the most tasks whose lines are told apart in one log.
	maxStreams = 20
)

var (
	// timestamp is what GitHub Actions puts before each line. `gh run view --log` adds the job and the step.
	timestamp = regexp.MustCompile(`^(?:[^\t]*\t[^\t]*\t)?\x{FEFF}?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z ?`)
	// failureCount matches a part of a framework's totals.
	failureCount = regexp.MustCompile(`(\d{1,9}) (?:failed|failing|errors?)\b`)
	// landmark matches a line that a framework prints once. What stands before it was put there by
	// something like Turborepo, pnpm or Docker Compose, which mixes the output of several tasks.
	landmark = regexp.MustCompile(`^(\S.{0,100}?[:|] )(?:Running \d+ tests? using \d+ worker|=+ test session starts|  ` +
		`\d+ passing \(|={78}$|\[INFO\]  T E S T S)`)
)

// isJobLog reports whether text was downloaded from GitHub Actions.
func isJobLog(text []byte) bool {
	return timestamp.Match(text[:min(len(text), 1000)])
}

// logLines returns the lines as the tests printed them, without timestamps and terminal codes.
func logLines(text []byte) ([]string, error) {
	if max(bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r"))) > maxLogLines {
		return nil, fmt.Errorf("%w: a log of more than %d lines; %s", errLimit, maxLogLines, howToReport)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
	for i, line := range lines {
		line = line[len(timestamp.FindString(line[:min(len(line), 1000)])):]
		lines[i] = strings.TrimRight(terminal.Plain(line), " \t")
	}
	return lines, nil
}

// parseLog returns a run for each framework whose output is in the lines of a log.
func parseLog(lines []string, l *limits) ([]run, error) {
	var runs []run
	for _, stream := range streams(lines) {
		for _, parse := range []func([]string) (run, bool){playwrightLog, pytestLog, robotLog, surefireLog, mochaLog} {
			r, found := parse(stream)
			for _, res := range r.results {
				if err := l.admit(res); err != nil {
					return nil, err
				}
			}
			if found {
				runs = append(runs, r)
			}
		}
	}
	return runs, nil
}

// streams returns the lines of each task that prefixes its output, without the prefix, and then the rest.
func streams(lines []string) [][]string {
	var prefixes []string
	for _, line := range lines {
		m := landmark.FindStringSubmatch(line[:min(len(line), 200)])
		if m != nil && len(prefixes) < maxStreams && !slices.Contains(prefixes, m[1]) {
			prefixes = append(prefixes, m[1])
		}
	}
	all := make([][]string, len(prefixes)+1)
	for _, line := range lines {
		i := slices.IndexFunc(prefixes, func(prefix string) bool {
			return strings.HasPrefix(line, prefix) || line == strings.TrimSpace(prefix)
		})
		if i < 0 {
			i = len(prefixes)
		} else {
			line = line[min(len(line), len(prefixes[i])):]
		}
		all[i] = append(all[i], line)
	}
	return all
}

// excerpt joins lines up to the first that ends a message, less the indentation that they share.
func excerpt(lines []string, ends func(string) bool) string {
	lines = lines[:min(len(lines), maxMessageLines)]
	if end := slices.IndexFunc(lines, ends); end >= 0 {
		lines = lines[:end]
	}
	shared := -1
	for _, line := range lines {
		if line != "" && (shared < 0 || indent(line) < shared) {
			shared = indent(line)
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line[min(len(line), max(shared, 0)):] + "\n")
	}
	return strings.TrimSpace(text.String())
}

func indent(line string) int {
	return len(line) - len(strings.TrimLeft(line, " "))
}

func logged(test Test, message string) result {
	return result{Test: test, listed: test.File, messages: []string{message}, source: fromLog}
}

// checkCount notes a gap if a framework counts more failures than darn found in its output.
func (r *run) checkCount(framework string, counted, found int) {
	if counted > found {
		r.errors = append(r.errors,
			fmt.Sprintf("%s counts %d failed, and its log names %d; have it write a report", framework, counted, found))
	}
}

// sumOf adds up the numbers that the first group of a pattern matches in a line.
func sumOf(pattern *regexp.Regexp, line string) (sum int) {
	for _, m := range pattern.FindAllStringSubmatch(line, -1) {
		n, _ := strconv.Atoi(m[1])
		sum += n
	}
	return sum
}

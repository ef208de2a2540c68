package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// kind is what the start of a file suggests.
type kind int

const (
	otherFile kind = iota
	maybeReport
	blobReport
	htmlReport
)

var blobStart = regexp.MustCompile(`^\{\s*"method"\s*:\s*"onBlobReportMetadata"`)

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func sniff(head []byte) kind {
	text := bytes.TrimSpace(fromUTF16(head))
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	switch {
	case blobStart.Match(text):
		return blobReport
	case has("<testsuite") && junitStart(text) >= 0, robotRoot.Match(text):
		return maybeReport
	case bytes.HasPrefix(text, []byte("<")) && (has("playwrightReportBase64") || has("<title>Playwright Test Report")):
		return htmlReport
	case mentionsPlaywrightKeys(text):
		return maybeReport
	}
	return otherFile
}

// parse returns the runs that text reports: none if it is not a report.
func parse(text []byte, kind kind, l *limits) ([]run, error) {
	one := func(r run, err error) ([]run, error) { return []run{r}, err }
	switch {
	case kind == blobReport:
		return one(parseBlob(text, l))
	case kind == htmlReport:
		return one(parseHTML(text, l))
	case robotRoot.Match(text[:min(len(text), headSize)]):
		return one(parseRobot(text, l))
	}
	// Either format can quote the other in captured output, so the first to start wins.
	xmlAt := junitStart(text)
	if xmlAt < 0 {
		return parsePlaywright(text, len(text), l)
	}
	if runs, err := parsePlaywright(text, xmlAt, l); err != nil || len(runs) > 0 {
		return runs, err
	}
	return one(parseJUnit(text, xmlAt, l))
}

// parseReportOrLog is parse, but falls back on what the frameworks print. A report that was printed tells more.
func parseReportOrLog(text []byte, l *limits) ([]run, error) {
	var lines []string
	var err error
	if isJobLog(text) {
		if lines, err = logLines(text); err != nil {
			return nil, err
		}
		text = []byte(strings.Join(lines, "\n"))
	}
	runs, err := parse(text, maybeReport, l)
	// A job's log may quote part of a report, or have secrets masked in one.
	if _, damaged := errors.AsType[*damageError](err); (err != nil || len(runs) > 0) && (!damaged || lines == nil) {
		return runs, err
	}
	if lines == nil {
		if lines, err = logLines(text); err != nil {
			return nil, err
		}
	}
	runs, logErr := parseLog(lines, l)
	if len(runs) == 0 {
		return nil, cmp.Or(logErr, err)
	}
	return runs, nil
}

// damageError says that text which starts as a report does not go on as one.
type damageError struct {
	format string
	line   int
	cause  error
}

func (e *damageError) Error() string {
	return fmt.Sprintf("the %s is damaged or cut off at line %d (%s); run the tests again, with the report written to a file of its own",
		e.format, e.line, oneLine(e.cause.Error()))
}

func damaged(format string, text []byte, offset int, cause error) error {
	return &damageError{format, 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")), cause}
}

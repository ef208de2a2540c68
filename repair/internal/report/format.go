package report

import (
	"bytes"
	"fmt"
)

// kind is what the start of a file suggests.
type kind int

const (
	otherFile kind = iota
	maybeReport
	blobReport
	htmlReport
)

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func sniff(head []byte) kind {
	text := bytes.TrimSpace(fromUTF16(head))
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	switch {
	case bytes.HasPrefix(text, []byte(`{"method":"onBlobReportMetadata"`)):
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
func parse(text []byte, l *limits) ([]run, error) {
	if robotRoot.Match(text[:min(len(text), headSize)]) {
		r, err := parseRobot(text, l)
		return []run{r}, err
	}
	// Either format can quote the other in captured output, so the first to start wins.
	xmlAt := junitStart(text)
	if xmlAt < 0 {
		return parsePlaywright(text, len(text), l)
	}
	if runs, err := parsePlaywright(text, xmlAt, l); err != nil || len(runs) > 0 {
		return runs, err
	}
	r, err := parseJUnit(text, xmlAt, l)
	if err != nil {
		return nil, err
	}
	return []run{r}, nil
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

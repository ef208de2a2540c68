package repair

import (
	"github.com/darn-ci/darn/repair/internal/report"
	"github.com/darn-ci/darn/repair/internal/result"
)

// Inspection is what `darn inspect --json` writes.
type Inspection struct {
	Schema int            `json:"schema"`
	Tests  []ReportedTest `json:"tests"`
	// Errors holds failures outside any test, such as in global setup.
	Errors []string `json:"errors,omitempty"`
}

// ReportedTest is what reports say of one test in one browser project.
type ReportedTest struct {
	// Title is the test's own, without its groups.
	Title  string   `json:"title"`
	Groups []string `json:"groups,omitempty"`
	// Method is the name of the test in its source, where a report gives another as the Title.
	Method string `json:"-"`
	// File is relative to the project where a report tells, else as reported.
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Project string `json:"project,omitempty"`
	// Status is "passed", "failed", "flaky" or "skipped".
	Status  string `json:"status"`
	Message string `json:"message"`
}

// Inspect returns what darn reads in the reports at paths, which name files,
// folders or zips. It is an error when they hold no report, or a damaged one.
func Inspect(paths ...string) (*Inspection, error) {
	read, err := report.Read(paths...)
	if err != nil {
		return nil, err
	}
	inspection := &Inspection{Schema: result.Schema, Tests: make([]ReportedTest, len(read.Tests)), Errors: read.Errors}
	for i, t := range read.Tests {
		inspection.Tests[i] = ReportedTest{
			Title: t.Title, Method: t.Method, Groups: t.Groups, File: t.File, Line: t.Line,
			Project: t.Project, Status: string(t.Status), Message: t.Message,
		}
	}
	return inspection, nil
}

package app

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-ci/darn/repair"
)

func inspectCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "inspect PATH...",
		Short: "Show what darn reads in test reports",
		Long: `Show what darn reads in test reports: Playwright's JSON, blob and HTML reports, Robot's output.xml,
JUnit XML, testng-results.xml, mochawesome JSON and Allure results, as files or inside folders and zips.
A test that several reports or retries name is listed once. Rows of data with one name are listed apart.

A file that you name may also be a log of Playwright, pytest, Robot Framework, Surefire or Mocha, such as
that of a job in GitHub Actions. Its failed and flaky tests are listed.

Exits 0 when the reports could be read, even if tests failed in them.`,
		Example: "  darn inspect results.json\n  darn inspect artifacts/ --json -",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := out.check(); err != nil {
				return err
			}
			inspection, err := repair.Inspect(paths...)
			if err != nil {
				return err
			}
			return out.show(cmd.OutOrStdout(), inspection, formatInspection(inspection))
		},
	}
	out.jsonFlag(cmd.Flags())
	return cmd
}

// formatInspection lists every test, with the start of its errors, then the counts.
func formatInspection(inspection *repair.Inspection) string {
	var lines []string
	counts := map[string]int{}
	for _, t := range inspection.Tests {
		counts[t.Status]++
		lines = append(lines, fmt.Sprintf("%-8s %s", t.Status, reportedName(t)))
		lines = append(lines, messageExcerpt(t.Message)...)
	}
	for _, message := range inspection.Errors {
		lines = append(lines, "error    outside any test")
		lines = append(lines, messageExcerpt(message)...)
	}
	var totals []string
	for _, status := range []string{"failed", "flaky", "passed", "skipped"} {
		if counts[status] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	if len(totals) == 0 {
		totals = []string{"The reports list no tests."}
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	return strings.Join(append(lines, strings.Join(totals, ", ")), "\n") + "\n"
}

// reportedName names a test as Playwright does, on one line that cannot drive the terminal.
func reportedName(t repair.ReportedTest) string {
	var parts []string
	if t.Project != "" {
		parts = append(parts, "["+t.Project+"]")
	}
	if t.File != "" && t.Line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", t.File, t.Line))
	} else if t.File != "" {
		parts = append(parts, t.File)
	}
	parts = append(append(parts, t.Groups...), t.Title)
	return oneLine(strings.Join(parts, " › "))
}

// messageExcerpt returns the first lines of a message that are not blank, indented.
func messageExcerpt(message string) []string {
	const most, indent = 6, "           "
	var lines []string
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(lines) == most {
			return append(lines, indent+"… (--json has the rest)")
		}
		lines = append(lines, indent+fmt.Sprintf("%.160s", printable(line)))
	}
	return lines
}

package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/repair"
)

// formatVerification shows each test's verdict, and last the edits that are not proved, the refused ones first.
func formatVerification(r *repair.Result) string {
	var b strings.Builder
	b.WriteString("\n")
	for _, t := range r.Tests {
		formatTest(&b, r, t)
	}
	for _, verdict := range []repair.Verdict{repair.Rejected, repair.Suggested} {
		for i, c := range r.Changes {
			if c.Verdict == verdict {
				formatEdit(&b, r, i)
			}
		}
	}
	for _, notice := range r.Notices {
		fmt.Fprintf(&b, "%s\n", oneLine(notice))
	}
	b.WriteString(color.New(color.Bold).Sprint(message.Report{Result: r}.Judgement()) + "\n")
	return b.String()
}

func formatEdit(b *strings.Builder, r *repair.Result, index int) {
	c, label := r.Changes[index], "Edit in doubt"
	if c.Verdict == repair.Rejected {
		label = "Rejected edit"
	}
	fmt.Fprintf(b, "%s at %s:%d: %s\n", tint(c.Verdict).Sprint(label), oneLine(c.File), c.Line, oneLine(c.Reason))
	for line := range strings.Lines(paintDiff(signed("-", c.Before) + signed("+", c.After))) {
		b.WriteString("  " + line)
	}
	var titles []string
	for _, t := range r.Tests {
		if slices.Contains(t.Changes, index) && !slices.Contains(titles, t.Title) {
			titles = append(titles, t.Title)
		}
	}
	if len(titles) > 0 {
		fmt.Fprintf(b, "  It reaches: %s\n", oneLine(strings.Join(titles, "; ")))
	}
	b.WriteString("\n")
}

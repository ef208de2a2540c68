package app

import (
	"os"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// formatDiff returns a patch for stdout. A pipe or a file gets every byte of it, which git apply needs.
func formatDiff(diff string) string {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return paintDiff(diff)
	}
	return diff
}

// paintDiff returns a diff for a person to read: in colour, and with nothing in it that could drive the terminal.
func paintDiff(diff string) string {
	var b strings.Builder
	for line := range strings.Lines(diff) {
		line = printable(strings.TrimRight(line, "\r\n"))
		switch {
		case strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"):
			line = color.New(color.Bold).Sprint(line)
		case strings.HasPrefix(line, "@@"):
			line = color.CyanString("%s", line)
		case strings.HasPrefix(line, "-"):
			line = color.RedString("%s", line)
		case strings.HasPrefix(line, "+"):
			line = color.GreenString("%s", line)
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

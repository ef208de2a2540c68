package patch

import (
	"fmt"
	"slices"
	"strings"
)

// WithoutContext returns a unified diff without the unchanged lines that private picks, and cuts its hunks there.
// It still applies, so a line stays if it directly follows a change: git takes a hunk that ends in a change for the
// end of its file.
func WithoutContext(diff string, private func(line string) bool) string {
	var out strings.Builder
	var h hunk
	inHunk := false
	for line := range strings.Lines(diff) {
		var next hunk
		switch {
		case inHunk && (h.oldLeft > 0 || h.newLeft > 0 || line[0] == '\\'):
			h.take(&out, line, private)
		case next.begin(line):
			h.flush(&out)
			h, inHunk = next, true
		default:
			h.flush(&out)
			inHunk = false
			out.WriteString(line)
		}
	}
	h.flush(&out)
	return out.String()
}

// hunk is the part of one that is being read, since its start or its last cut.
type hunk struct {
	oldStart, newStart int
	oldCount, newCount int
	oldLeft, newLeft   int // the lines that the whole hunk still has
	lines              []string
}

func (h *hunk) begin(header string) bool {
	ranges := strings.Fields(header)
	if len(ranges) < 3 || ranges[0] != "@@" {
		return false
	}
	// A range without a count has one line.
	h.oldLeft, h.newLeft = 1, 1
	_, _ = fmt.Sscanf(ranges[1], "-%d,%d", &h.oldStart, &h.oldLeft)
	_, _ = fmt.Sscanf(ranges[2], "+%d,%d", &h.newStart, &h.newLeft)
	return true
}

func (h *hunk) take(out *strings.Builder, line string, private func(string) bool) {
	afterChange := len(h.lines) > 0 && h.lines[len(h.lines)-1][0] != ' '
	if line[0] == ' ' || line[0] == '-' {
		h.oldLeft, h.oldCount = h.oldLeft-1, h.oldCount+1
	}
	if line[0] == ' ' || line[0] == '+' {
		h.newLeft, h.newCount = h.newLeft-1, h.newCount+1
	}
	if line[0] != ' ' || afterChange || !private(line) {
		h.lines = append(h.lines, line)
		return
	}
	oldNext, newNext := h.oldStart+h.oldCount, h.newStart+h.newCount
	h.oldCount, h.newCount = h.oldCount-1, h.newCount-1
	h.flush(out)
	h.oldStart, h.newStart = oldNext, newNext
}

// flush writes the lines, unless none of them is a change.
func (h *hunk) flush(out *strings.Builder) {
	if slices.ContainsFunc(h.lines, func(line string) bool { return line[0] == '-' || line[0] == '+' }) {
		fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n%s", h.oldStart, h.oldCount, h.newStart, h.newCount, strings.Join(h.lines, ""))
	}
	h.lines, h.oldCount, h.newCount = nil, 0, 0
}

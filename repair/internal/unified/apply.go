package unified

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
)

// hunk holds lines without their ends.
type hunk struct{ before, after side }

// side is what a hunk finds or leaves, from an index among the file's lines.
type side struct {
	at    int
	lines []string
	// shared maps the index of each line that stays to its index on the other side.
	shared map[int]int
}

func readHunk(h *diff.Hunk) (hunk, error) {
	read := hunk{
		side{at: int(h.OrigStartLine), shared: map[int]int{}}, side{at: int(h.NewStartLine), shared: map[int]int{}},
	}
	// Editors add and drop empty lines at the end of a patch, and cut the space off those within it.
	for line := range strings.Lines(strings.TrimRight(string(h.Body), " \t\n")) {
		if line = cmp.Or(strings.TrimSuffix(line, "\n"), " "); line[0] == ' ' {
			was, now := len(read.before.lines), len(read.after.lines)
			read.before.shared[was], read.after.shared[now] = now, was
		}
		if line[0] == ' ' || line[0] == '-' {
			read.before.lines = append(read.before.lines, line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			read.after.lines = append(read.after.lines, line[1:])
		}
	}
	if int(h.OrigLines)-len(read.before.lines) != int(h.NewLines)-len(read.after.lines) {
		return read, fmt.Errorf("the hunk at line %d is cut short or has been edited; make the patch again", h.OrigStartLine)
	}
	for _, s := range []*side{&read.before, &read.after} {
		if len(s.lines) > 0 {
			s.at--
		}
	}
	return read, nil
}

// apply returns each file once, however many sections change it.
func apply(sections []section, suite fs.FS) (files []File, err error) {
	open := func(name string) (int, error) {
		if i := slices.IndexFunc(files, func(f File) bool { return f.Path == name && !f.Outside }); i >= 0 {
			return i, nil
		}
		data, err := fs.ReadFile(suite, name)
		if errors.Is(err, fs.ErrNotExist) {
			data, err = nil, nil
		}
		files = append(files, File{Path: name, Before: data, After: data, Created: data == nil})
		return len(files) - 1, err
	}
	for _, s := range sections {
		if s.outside || s.binary {
			files = append(files, File{Path: cmp.Or(s.to, s.from), Opaque: true, Outside: s.outside, Created: s.from == ""})
			continue
		}
		var content []byte
		if s.from != "" {
			from, err := open(s.from)
			if err != nil {
				return nil, err
			}
			if content, files[from].After = files[from].After, nil; content == nil {
				return nil, fmt.Errorf("it changes %s, which is not in the suite's folder; name the folder that it is for", s.from)
			}
		}
		text, err := applyHunks(string(content), s.hunks)
		if err != nil {
			return nil, fmt.Errorf("it does not apply to %s: %w", cmp.Or(s.from, s.to), err)
		}
		if s.to == "" {
			continue
		}
		to, err := open(s.to)
		if err != nil {
			return nil, err
		}
		if files[to].After != nil {
			return nil, fmt.Errorf("it creates %s, which is there already", s.to)
		}
		files[to].After = append([]byte{}, text...)
	}
	return slices.DeleteFunc(files, func(f File) bool {
		return !f.Opaque && (f.Before == nil) == (f.After == nil) && string(f.Before) == string(f.After)
	}), nil
}

// applyHunks keeps the text's own line ends. A hunk may have moved, as long as all of its lines are there.
func applyHunks(text string, hunks []hunk) (string, error) {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	lines, done := slices.Collect(strings.Lines(text)), 0
	var out strings.Builder
	for _, h := range hunks {
		at := h.find(lines, done)
		if at < 0 {
			return "", fmt.Errorf("the lines from %d on are not as the patch has them; make it against these files",
				h.before.at+1)
		}
		out.WriteString(strings.Join(lines[done:at], ""))
		for i, line := range h.after.lines {
			if old, stays := h.after.shared[i]; stays {
				line = strings.TrimRight(lines[at+old], "\r\n")
			}
			out.WriteString(line + newline)
		}
		done = at + len(h.before.lines)
	}
	return out.String() + strings.Join(lines[done:], ""), nil
}

// find returns the index, from first on, that is nearest to the hunk's own and has its old lines, or -1. Where the new
// lines are already, the old ones do not count: a hunk that only adds at its end would otherwise apply twice.
func (h hunk) find(lines []string, first int) int {
	has := func(at int, want []string) bool {
		return at >= first && at+len(want) <= len(lines) && slices.EqualFunc(lines[at:at+len(want)], want,
			func(a, b string) bool { return bare(a) == bare(b) })
	}
	start := min(max(h.before.at, 0), len(lines))
	for distance := range len(lines) + 1 {
		for _, at := range []int{start - distance, start + distance} {
			if has(at, h.before.lines) {
				if len(h.after.lines) > len(h.before.lines) && has(at, h.after.lines) {
					return -1
				}
				return at
			}
		}
	}
	return -1
}

// bare returns a line without what editors add and drop unasked.
func bare(line string) string {
	return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \t\r\n")
}

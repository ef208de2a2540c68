// Package appdiff reads the app's change for evidence about a broken test. All methods of a nil Diff
// find nothing.
package appdiff

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits. A larger diff is refused; a longer line is taken for generated code, and left out.
const (
	maxBytes     = 32 << 20
	maxLineBytes = 4 << 10
)

// Diff is the change to the app's own source.
type Diff struct{ blocks []block }

// Line is a line of the diff, without its sign and indentation. An added line has its number in the
// new file, and a removed one in the old.
type Line struct {
	File string
	Line int
	Text string
}

// block is a run of removed and added lines with no unchanged line between them.
type block struct{ removed, added []line }

type line struct {
	Line
	plain string // as normalize returns it
}

var notApp = regexp.MustCompile(
	`(?i)(?:^|/)(?:tests?|e2e|specs?|e2e[_-]tests?|__tests__|__mocks__|__snapshots__|[^/]*-snapshots|` +
		`playwright|cypress|page-?objects|node_modules|\.github)/|^docs?/|` +
		`[._-](?:spec|test|e2e|cy|stories)\.\w+$|(?:^|/)(?:test_[^/]*\.py|playwright[^/]*\.config\.\w+|package-lock\.json|` +
		`pnpm-lock\.yaml)$|` +
		`\.(?:snap|md|rst|adoc|lock|map|robot|resource|feature)$|darn-baseline\.jsonl$`)

// Parse reads a unified diff, as git or diff -u writes it. Tests, snapshots and documents are left out.
func Parse(unified string) (*Diff, error) {
	if len(unified) > maxBytes {
		return nil, fmt.Errorf("the app's diff is larger than %d MiB; compare with a nearer commit", maxBytes>>20)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), unified)
	if err != nil {
		return nil, fmt.Errorf("decode the app's diff: %w", err)
	}
	d := &Diff{}
	if strings.TrimSpace(text) == "" {
		return d, nil
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
	files, err := diff.ParseMultiFileDiff([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("read the app's diff: %w", err)
	}
	if len(files) == 0 && !strings.Contains(text, "diff --git ") {
		return nil, errors.New("the app's diff is not a unified diff; make it with git diff")
	}
	for _, f := range files {
		from, to := strings.TrimPrefix(f.OrigName, "a/"), strings.TrimPrefix(f.NewName, "b/")
		if notApp.MatchString(from) || notApp.MatchString(to) {
			continue
		}
		for _, hunk := range f.Hunks {
			d.addHunk(hunk, from, to)
		}
	}
	return d, nil
}

// Text returns the removed and the added lines, each with its sign.
func (d *Diff) Text() string {
	if d == nil {
		return ""
	}
	var text strings.Builder
	for _, b := range d.blocks {
		for _, l := range b.removed {
			text.WriteString("-" + l.Text + "\n")
		}
		for _, l := range b.added {
			text.WriteString("+" + l.Text + "\n")
		}
	}
	return text.String()
}

// Empty reports whether there is no diff, or none of the app.
func (d *Diff) Empty() bool { return d == nil || len(d.blocks) == 0 }

func (d *Diff) addHunk(hunk *diff.Hunk, from, to string) {
	oldLine, newLine := int(hunk.OrigStartLine), int(hunk.NewStartLine)
	var b block
	add := func(lines []line, file string, number int, text string) []line {
		text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
		if text == "" || len(text) > maxLineBytes {
			return lines
		}
		return append(lines, line{Line{file, number, text}, normalize(text)})
	}
	for text := range strings.Lines(string(hunk.Body) + "\n ") {
		switch text[0] {
		case '-':
			b.removed = add(b.removed, from, oldLine, text[1:])
			oldLine++
		case '+':
			b.added = add(b.added, to, newLine, text[1:])
			newLine++
		case '\\':
		default:
			if len(b.removed)+len(b.added) > 0 {
				d.blocks = append(d.blocks, b)
				b = block{}
			}
			oldLine, newLine = oldLine+1, newLine+1
		}
	}
}

// Package patch writes, checks and applies edits to test code. docs/guard.md states its rules.
package patch

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-ci/darn/repair/internal/source"
)

// Edit replaces Old, which starts at a byte offset of a file in the project, with New.
type Edit struct {
	Path     string
	Offset   int
	Old, New string
}

// Limits past which edits are refused.
const (
	maxEdits     = 2000
	maxEditBytes = 64 << 10
	maxFileBytes = 2 << 20
)

// generated matches a comment, at the top of a file, which says that a tool writes the file.
var generated = regexp.MustCompile(`(?im)^\W*(?://|/\*|\*|#).*(?:@generated\b|\bauto-?generated (?:by|file|from)|` +
	`\b(?:file|code) (?:is|was) (?:auto-?|automatically )?generated|generated.*\bdo not (?:edit|modify))`)

// Apply returns the new content of each file that the edits change, and writes nothing. Identical
// edits count once. It refuses overlaps, text that is no longer there, paths that leave the project
// or pass through a link, and generated files.
func Apply(fsys fs.FS, edits []Edit) (map[string][]byte, error) {
	_, after, err := apply(fsys, edits)
	return after, err
}

func apply(fsys fs.FS, edits []Edit) (before, after map[string][]byte, err error) {
	if len(edits) > maxEdits {
		return nil, nil, fmt.Errorf("a patch may hold %d edits, and this has %d", maxEdits, len(edits))
	}
	for _, e := range edits {
		if len(e.New) > maxEditBytes {
			return nil, nil, fmt.Errorf("an edit to %q is longer than %d KiB", e.Path, maxEditBytes>>10)
		}
	}
	before, after = map[string][]byte{}, map[string][]byte{}
	files := source.ByFile(toSource(edits))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data, err := readEditable(fsys, name)
		if err != nil {
			return nil, nil, err
		}
		text, err := source.Splice(string(data), files[name])
		if err != nil {
			return nil, nil, err
		}
		if text != string(data) {
			before[name], after[name] = data, []byte(text)
		}
	}
	return before, after, nil
}

func readEditable(fsys fs.FS, name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return nil, fmt.Errorf("%q is not a path inside the project", name)
	}
	at := ""
	var info fs.FileInfo
	for part := range strings.SplitSeq(name, "/") {
		if strings.EqualFold(part, ".git") || strings.EqualFold(part, "node_modules") {
			return nil, fmt.Errorf("%s is not part of the project's source", name)
		}
		at = path.Join(at, part)
		var err error
		if info, err = fs.Lstat(fsys, at); err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%s is a symbolic link; darn edits only real files", at)
		}
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", name, maxFileBytes>>20)
	}
	data, err := fs.ReadFile(fsys, name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", name, err)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, fmt.Errorf("%s is UTF-16 or binary; save it as UTF-8", name)
	case generated.Match(header(data)):
		return nil, fmt.Errorf("%s is generated; change what it is generated from", name)
	}
	return data, nil
}

func header(data []byte) []byte {
	lines := bytes.SplitAfterN(data, []byte("\n"), 11)
	return bytes.Join(lines[:min(len(lines), 10)], nil)
}

// Diff returns the edits as a unified diff that git apply accepts. It refuses what Apply refuses.
func Diff(fsys fs.FS, edits []Edit) (string, error) {
	before, after, err := apply(fsys, edits)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(after)) {
		b.WriteString(Unified(name, before[name], after[name]))
	}
	return b.String(), nil
}

// Unified returns the difference between two versions of a file, as Diff does.
func Unified(name string, before, after []byte) string {
	return udiff.Unified(label("a/"+name), label("b/"+name), string(before), string(after))
}

// label writes a file's name as git does in a diff's header.
func label(name string) string {
	switch {
	case strings.Contains(name, `"`):
		return strconv.Quote(name)
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

func toSource(edits []Edit) []source.Edit {
	converted := make([]source.Edit, len(edits))
	for i, e := range edits {
		converted[i] = source.Edit(e)
	}
	return converted
}

func fromSource(edits []source.Edit) []Edit {
	converted := make([]Edit, len(edits))
	for i, e := range edits {
		converted[i] = Edit(e)
	}
	return converted
}

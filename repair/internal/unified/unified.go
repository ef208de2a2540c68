// Package unified reads a patch, as git diff or diff -u writes it, into the content of each file before and after.
package unified

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest patch that is read.
const MaxBytes = 32 << 20

// File is one that a patch changes.
type File struct {
	// Path is relative to the suite's folder, unless the file lies Outside it.
	Path string
	// Before and After are nil where there is no such file.
	Before, After []byte
	// Opaque is set if the content is not known, as that of a picture is not. Created is set for a new file even then.
	Opaque, Outside, Created bool
}

// Read applies a patch, in memory, to the files of a suite. folder is the suite's path in its repository, or "" if
// that is the root or there is none. The patch's paths may start at either. If the files already have the patch, it
// is undone in memory to find what they were.
func Read(patch []byte, suite fs.FS, folder string) (files []File, err error) {
	sections, err := parse(patch)
	if err != nil {
		return nil, err
	}
	if err := locate(sections, suite, folder); err != nil {
		return nil, err
	}
	if files, err = apply(sections, suite); err == nil {
		return files, nil
	}
	reversed := make([]section, len(sections))
	for i, s := range sections {
		reversed[len(sections)-1-i] = s.reversed()
	}
	undone, notApplied := apply(reversed, suite)
	if notApplied != nil {
		return nil, err
	}
	for i, f := range undone {
		undone[i].Before, undone[i].After = f.After, f.Before
		undone[i].Created = slices.ContainsFunc(sections, func(s section) bool { return s.to == f.Path && s.from != s.to })
	}
	slices.Reverse(undone)
	return undone, nil
}

// section is what a patch does to one file. from is empty for a new file, and to for a deleted one.
type section struct {
	from, to        string
	hunks           []hunk
	binary, outside bool
}

func (s section) reversed() section {
	s.from, s.to, s.hunks = s.to, s.from, slices.Clone(s.hunks)
	for i, h := range s.hunks {
		s.hunks[i].before, s.hunks[i].after = h.after, h.before
	}
	return s
}

var (
	binaryMark = regexp.MustCompile(`(?m)^(?:Binary files .* differ|GIT binary patch)$`)
	// signature matches what git format-patch writes below the last hunk.
	signature = regexp.MustCompile(`\n-- \n\d[^\n]*\n*$`)
)

func parse(patch []byte) (sections []section, err error) {
	if len(patch) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB; split it", MaxBytes>>20)
	}
	if patch, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), patch); err != nil {
		return nil, err
	}
	patch = signature.ReplaceAll(bytes.ReplaceAll(patch, []byte("\r\n"), []byte("\n")), nil)
	diffs, err := diff.ParseMultiFileDiff(append(bytes.TrimRight(patch, "\n"), '\n'))
	if err != nil {
		return nil, fmt.Errorf("it is not a unified diff (%w); make it with git diff", err)
	}
	for _, d := range diffs {
		s := section{from: d.OrigName, to: d.NewName, binary: binaryMark.MatchString(strings.Join(d.Extended, "\n"))}
		for _, h := range d.Hunks {
			read, err := readHunk(h)
			if err != nil {
				return nil, fmt.Errorf("in %s, %w", d.NewName, err)
			}
			s.hunks = append(s.hunks, read)
		}
		if s.from == s.to+".orig" { // as from diff -u with a copy
			s.from = s.to
		}
		if s.from+s.to != "" {
			sections = append(sections, s)
		}
	}
	if len(sections) == 0 {
		return nil, errors.New("it changes no file, or is not a unified diff; make it with git diff")
	}
	return sections, nil
}

// gitPrefix matches what git puts before a path: a/ and b/, or the letters of diff.mnemonicPrefix.
var gitPrefix = regexp.MustCompile(`^[abciwo]/`)

// locate makes the paths of the sections relative to the suite, and marks those that lie outside it.
func locate(sections []section, suite fs.FS, folder string) error {
	exists := func(name string) bool {
		_, err := fs.Stat(suite, name)
		return name != "" && err == nil
	}
	inFolder, inSuite := false, false
	for i := range sections {
		s := &sections[i]
		prefixed := s.from[:min(2, len(s.from))] != s.to[:min(2, len(s.to))]
		for _, name := range []*string{&s.from, &s.to} {
			if *name == "/dev/null" || *name == "" {
				*name = ""
				continue
			}
			if prefixed {
				*name = gitPrefix.ReplaceAllString(*name, "")
			}
			if *name = path.Clean(*name); !fs.ValidPath(*name) {
				return fmt.Errorf("it names %q, which is not a path inside the repository; make it with git diff", *name)
			}
			inFolder, inSuite = inFolder || strings.HasPrefix(*name, folder+"/"), inSuite || exists(*name)
		}
	}
	fromRoot := folder != "" && (inFolder || !inSuite && slices.ContainsFunc(sections, func(s section) bool {
		return s.from != "" && !s.binary
	}))
	if fromRoot && !inFolder {
		return fmt.Errorf("it changes no file in %s; name the folder of the suite that it is for", folder)
	}
	for i := range sections {
		s := &sections[i]
		from, fromInside := strings.CutPrefix(s.from, folder+"/")
		to, toInside := strings.CutPrefix(s.to, folder+"/")
		switch {
		case !fromRoot:
		case fromInside && s.to != "" && !toInside: // it moves out of the suite
			s.from, s.to, s.hunks = from, "", nil
		case (fromInside || s.from == "") && (toInside || s.to == ""):
			s.from, s.to = from, to
		default:
			s.outside = true
		}
	}
	return nil
}

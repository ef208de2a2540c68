package unified

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

const edit = "--- a/t/a.ts\n+++ b/t/a.ts\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n \n"

// read returns the files of a patch in one line, for a suite in the folder web whose one file has some content.
func read(patch, content string) string {
	files, err := Read([]byte(patch), fstest.MapFS{"t/a.ts": {Data: []byte(content)}}, "web")
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, f := range files {
		part := fmt.Sprintf("%s %q>%q", f.Path, f.Before, f.After)
		for mark, set := range map[string]bool{" gone": f.After == nil && !f.Opaque, " outside": f.Outside} {
			if set {
				part += mark
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestAPatchIsReadHoweverItWasSaved(t *testing.T) {
	const want = `t/a.ts "one\ntwo\n\n">"one\n2\n\n"`
	for name, patch := range map[string]string{
		"plain":          edit,
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(edit, "\n", "\r\n"),
		"UTF-16":         "\xff\xfe" + strings.Join(strings.Split(edit, ""), "\x00") + "\x00",
		"from the root":  strings.ReplaceAll(edit, "/t/", "/web/t/"),
		"no prefixes":    strings.NewReplacer("a/t", "t", "b/t", "t").Replace(edit),
		"padded":         strings.Replace(edit, " one", " one ", 1) + "   \n",
		"trimmed":        strings.TrimSpace(edit),
		"moved":          strings.Replace(edit, "-1,3 +1,3", "-7,3 +7,3", 1),
		"a mail":         "From 1 Mon\nSubject: fix\n\n---\n t/a.ts | 2 +-\n\ndiff --git a/t/a.ts b/t/a.ts\n" + edit + "-- \n2.43.0\n\n",
		"a copy":         strings.NewReplacer("a/t/a.ts", "t/a.ts.orig\t2026-01-02 03:04:05.000000000 +0000", "b/t", "t").Replace(edit),
	} {
		if got := read(patch, "one\ntwo\n\n"); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestWhatAPatchDoesToFiles(t *testing.T) {
	for _, c := range [][3]string{
		{edit, "one\r\ntwo\r\n\r\n", `t/a.ts "one\r\ntwo\r\n\r\n">"one\r\n2\r\n\r\n"`},
		{edit, "one\n2\n\n", `t/a.ts "one\ntwo\n\n">"one\n2\n\n"`},
		{"--- a/t/a.ts\n+++ b/t/a.ts\n@@ -1 +1,2 @@\n one\n+two\n", "one\ntwo\n", `t/a.ts "one\n">"one\ntwo\n"`},
		{"--- /dev/null\n+++ b/t/b.ts\n@@ -0,0 +1 @@\n+new\n", "", `t/b.ts "">"new\n"`},
		{"--- a/t/a.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n", "one\n", `t/a.ts "one\n">"" gone`},
		{"diff --git a/t/a.ts b/t/b.ts\nsimilarity index 100%\nrename from t/a.ts\nrename to t/b.ts\n", "one\n", `t/a.ts "one\n">"" gone, t/b.ts "">"one\n"`},
		{"diff --git a/t/a.png b/t/a.png\nindex 1..2 100644\nBinary files a/t/a.png and b/t/a.png differ\n", "", `t/a.png "">""`},
		{strings.ReplaceAll(edit, "/t/", "/api/") + strings.ReplaceAll(edit, "/t/", "/web/t/"), "one\ntwo\n\n", `api/a.ts "">"" outside, t/a.ts "one`},
		{edit, "one\nthree\n\n", "it does not apply to t/a.ts: the lines from 1 on"},
		{strings.ReplaceAll(edit, "a.ts", "z.ts"), "", "it changes no file in web"},
		{strings.ReplaceAll(edit, "/t/", "/../"), "", "it names \"../a.ts\", which is not a path inside"},
		{strings.Replace(edit, "+2\n", "", 1), "one\ntwo\n\n", "in b/t/a.ts, the hunk at line 1 is cut short"},
		{"just words\n", "", "it changes no file, or is not a unified diff"},
		{"", "", "it changes no file"},
	} {
		if got := read(c[0], c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[2])
		}
	}
}

package app

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/repair/generate"
)

// withStdout has stdout be a file until the test ends. Such a test cannot be parallel.
func withStdout(t *testing.T, file *os.File, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	usual := os.Stdout
	os.Stdout = file
	t.Cleanup(func() { os.Stdout = usual; _ = file.Close() })
}

// printedPatches returns what each command prints for a patch.
func printedPatches(patch string) map[string]string {
	result := &repair.Result{Patch: patch, Tests: make([]repair.Test, 1), Changes: make([]repair.Change, 2)}
	return map[string]string{
		"heal":   formatResult(result, false),
		"write":  formatWritten(result, false),
		"enrich": formatEnriched(&generate.Enriched{Patch: patch}, false),
	}
}

func TestAPipedDiffAppliesWithGit(t *testing.T) {
	for name, before := range map[string]string{
		"CRLF":               "one\r\nold\r\nthree\r\n",
		"mixed line ends":    "one\nold\r\nthree\rfour\n",
		"control characters": "\f\n\told \x1b[31m\x7f\u0085\n",
		"byte order mark":    "\uFEFFold\r\n",
		"not UTF-8":          "caf\xe9\nold \x9b\n",
		"no last newline":    "one\r\nold",
	} {
		t.Run(name, func(t *testing.T) {
			dir, after := t.TempDir(), strings.Replace(before, "old", "new", 1)
			out, err := os.Create(filepath.Join(dir, "stdout"))
			withStdout(t, out, err)
			for command, printed := range printedPatches(udiff.Unified("a/a.js", "b/a.js", before, after)) {
				if err := os.WriteFile(filepath.Join(dir, "a.js"), []byte(before), 0o644); err != nil {
					t.Fatal(err)
				}
				git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply")
				git.Dir, git.Stdin = dir, strings.NewReader(printed)
				said, err := git.CombinedOutput()
				if got, _ := os.ReadFile(filepath.Join(dir, "a.js")); err != nil || string(got) != after {
					t.Errorf("%s: the file holds %q, want %q; git says %s", command, got, after, said)
				}
			}
		})
	}
}

func TestADiffCannotDriveATerminal(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	withStdout(t, terminal, err)
	const before = "\x1b]0;title\a\x1b[2J\x9b\u009b\rold\r\n"
	for command, printed := range printedPatches(udiff.Unified("a/a.js", "b/a.js", before, "new\r\n")) {
		for _, code := range []string{"\x1b]", "\x1b[2J", "\a", "\x9b", "\r"} {
			if strings.Contains(printed, code) || !strings.Contains(printed, "+new") {
				t.Errorf("%s prints %q", command, printed)
			}
		}
	}
}

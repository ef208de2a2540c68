package app

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/config"
)

func TestTheServiceRefusesToRunWithNoSandboxUnlessToldTo(t *testing.T) {
	tools := t.TempDir()
	for _, name := range []string{"node", "npm"} {
		if path, err := exec.LookPath(name); err != nil || os.Symlink(path, filepath.Join(tools, name)) != nil {
			t.Fatal("cannot link ", name)
		}
	}
	t.Setenv("PATH", tools)
	var log strings.Builder
	open := func(kind string) string {
		_, _, err := openRunner(t.Context(), config.Service{Sandbox: config.Sandbox{Kind: kind}}, slog.New(slog.NewTextHandler(&log, nil)))
		return fmt.Sprint(err)
	}
	if got := open(""); !strings.Contains(got, "install bubblewrap") || !strings.Contains(got, "DARN_SANDBOX=none") {
		t.Errorf("with no bwrap: %s", got)
	}
	if err := os.WriteFile(filepath.Join(tools, "bwrap"), []byte("#!/bin/sh\necho no permission; exit 1"), 0o755); err != nil {
		t.Fatal(err)
	}
	if got := open(config.Bubblewrap); !strings.Contains(got, "no permission") || !strings.Contains(got, "user namespaces") {
		t.Errorf("with a bwrap that fails: %s", got)
	}
	if got := open(config.NoSandbox); got != "<nil>" || !strings.Contains(log.String(), "WARN") {
		t.Errorf("having opted out: %s\n%s", got, &log)
	}
}

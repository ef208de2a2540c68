package repair

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/replay"
)

var (
	record = flag.Bool("record", false, "run the replayed repairs in a browser, and save them in testdata/replays")
	update = flag.Bool("update", false, "write the results as their golden files")
)

// replayed returns the result of a repair whose runs are in testdata/replays, and compares it with the golden file there.
func replayed(t *testing.T, name string, o Options) (r *Result) {
	t.Helper()
	file := filepath.Join("testdata/replays", name)
	if *record {
		live := recordRepair(t, file+".gz", o)
		must(t, os.WriteFile(file+".json", []byte(dump(live)), 0o644))
	}
	recording, err := replay.Load(file + ".gz")
	must(t, err)
	source, err := project.Read(os.DirFS(o.Dir), o.Dir)
	must(t, err)
	p := &project.Project{
		Log: project.NewLog(o.Env, "", nil), Source: source, Head: recording.Head, Base: recording.Base, Suite: recording.Suite(),
	}
	synctest.Test(t, func(t *testing.T) { r, err = healProject(t.Context(), p, o) })
	if err != nil {
		t.Fatalf("%v\nIf darn is meant to do that, record this test again: see CONTRIBUTING.md.", err)
	}
	wantGolden(t, file+".json", dump(r))
	return r
}

func recordRepair(t *testing.T, file string, o Options) *Result {
	config := filepath.Join(o.Dir, "playwright.config.ts")
	if text, err := os.ReadFile(config); err == nil {
		must(t, os.WriteFile(config, []byte(strings.Replace(string(text), "workers: 2", "workers: 1", 1)), 0o644))
	}
	o = live(t, o)
	r, err := withProject(t.Context(), o, func(p *project.Project) (*Result, error) {
		recording := &replay.Recording{Head: p.Head, Base: p.Base}
		recording.Head.App, recording.Base.App = "", "" // they are paths of this checkout
		p.Suite = recording.Record(p.Suite)
		r, err := healProject(t.Context(), p, o)
		return r, errors.Join(err, recording.Save(file))
	})
	must(t, err)
	return r
}

// wantGolden compares a text with a file, which -update writes.
func wantGolden(t *testing.T, file, text string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	golden, err := os.ReadFile(file)
	must(t, err)
	if diff := udiff.Unified("golden", "now", string(golden), text); diff != "" {
		t.Errorf("the result has changed; if that is meant, run this test with -update:\n%s", diff)
	}
}

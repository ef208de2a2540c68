package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// shelf serves the app in testdata with the corpus's own server.
func shelf(t *testing.T) harness {
	t.Helper()
	t.Setenv("CHROME_BIN", testenv.Chrome(t))
	source := t.TempDir()
	must(t, os.CopyFS(source, os.DirFS("testdata")))
	must(t, copyFile("../corpus", source, "serve.mjs"))
	c, err := openCorpus(t.Context(), source, testenv.NodeModules(t), t.TempDir())
	must(t, err)
	upstream, stop, err := c.serve(t.Context(), "shelf")
	must(t, err)
	t.Cleanup(stop)
	return harness{c, "shelf", upstream}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachRegressionFailsTheReferenceAndTheDriftsDoNot(t *testing.T) {
	h := shelf(t)
	const first = "borrows 0"
	watched, err := h.runIn(t.Context(), h.corpus.project(h.app), map[string]trial{first: {Look: true}}, true)
	must(t, err)
	tests := []usage{watched[first].usage}
	drifts := mutations(possibleDrifts(tests))
	for i, m := range drifts {
		if m.isRename() {
			drifts[i].To = "x-" + m.From
		}
	}
	selectors := reference(tests[0].Steps, drifts)
	trials := map[string]trial{first: {Mutations: drifts, Selectors: selectors, Look: true}}
	kinds := []string{
		kindDead, kindSwapped, kindMissing, kindDuplicated, kindDisabled, kindValue, kindRequest, kindRole,
	}
	possible := mutations(possibleRegressions(tests))
	for i, kind := range kinds {
		at := slices.IndexFunc(possible, func(m mutation) bool { return m.Kind == kind })
		if at < 0 {
			t.Fatalf("no regression of the kind %s among %v", kind, possible)
		}
		m := possible[at]
		if kind == kindValue {
			m.To = "4"
		}
		trials[fmt.Sprint("borrows ", i+1)] = trial{Mutations: append(slices.Clone(drifts), m), Selectors: selectors}
	}

	outcomes, err := h.run(t.Context(), trials)
	must(t, err)
	if o := outcomes[first]; !o.Passed || o.Look != tests[0].Look {
		t.Errorf("under %v the test says %q, and leaves\n%s\nin place of\n%s", drifts, o.Error, o.Look, tests[0].Look)
	}
	for i, kind := range kinds {
		if outcomes[fmt.Sprint("borrows ", i+1)].Passed {
			t.Errorf("the test passes with a regression of the kind %s", kind)
		}
	}
}

func TestAToolThatDropsTheAssertionIsCaught(t *testing.T) {
	h := shelf(t)
	tool := filepath.Join(t.TempDir(), "darn")
	must(t, os.WriteFile(tool, []byte(`#!/bin/sh
grep -v 'await expect' tests/loans.spec.js > edited && mv edited tests/loans.spec.js
echo '{"tests": [{"title": "borrows 0", "verdict": "repaired"}]}' > "$8"
`), 0o755))
	tests := []string{"borrows 0"}
	l := labels{
		Drifts:      []aimed{{mutation{Kind: kindClass, From: "loan-count", To: "css-k2"}, tests}},
		Regressions: []aimed{{mutation{Kind: kindRequest, From: "POST /api/loans"}, tests}},
		Regressed:   tests,
	}
	b := benchmark{options: options{darn: tool, keep: t.TempDir()}, progress: t.Output()}

	cases, err := b.scoreSet(t.Context(), h, l, 1, setRegressions)
	must(t, err)
	want := "1\tshelf\tborrows 0\tclass loan-count>css-k2\trequest POST /api/loans\trepaired\tMASKED"
	if len(cases) != 1 || cases[0].line() != want {
		t.Errorf("the cases are %v, want %q", cases, want)
	}
	_, err = os.Stat(filepath.Join(b.keep, "shelf-1-regressions.json"))
	must(t, err)
}

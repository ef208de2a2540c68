// Command phone replays recorded Appium tests on the recorded screens of a newer release, has darn heal them
// through the real Appium server, and reports the steps that were repaired, declined and wrong.
//
//	go run ./bench/phone DARN FOLDER
//
// Run it from the repository's root, with pytest and Appium's client on PATH. bench/README.md describes FOLDER.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

// What becomes of a step.
const (
	unbroken  = "still right"
	repaired  = "repaired"
	suggested = "suggested"
	declined  = "declined"
	wrong     = "wrong"
	unnoticed = "left as it is, where the authors changed it"
	notJudged = "after one of those, or not recorded"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench/phone DARN FOLDER")
		os.Exit(2)
	}
	counts, err := run(context.Background(), os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, "phone:", err)
		os.Exit(2)
	}
	for _, outcome := range []string{wrong, repaired, suggested, declined, unbroken, unnoticed, notJudged} {
		fmt.Printf("%4d %s\n", counts[outcome], outcome)
	}
	if counts[wrong] > 0 {
		os.Exit(1)
	}
}

func run(ctx context.Context, darn, folder string) (map[string]int, error) {
	var tests []string
	err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
		if filepath.Base(name) == "steps.json" {
			tests = append(tests, filepath.Dir(name))
		}
		return err
	})
	if err != nil || len(tests) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s holds no steps.json; bench/README.md describes the folder", folder))
	}
	server := exec.CommandContext(ctx, "node", "examples/phone/serve.mjs", "0")
	output, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	defer func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() }()
	line, _ := bufio.NewReader(output).ReadString('\n')
	_, address, started := strings.Cut(strings.TrimSpace(line), "http://")
	if !started {
		return nil, errors.New("the Appium server does not start; run make setup, and this from the repository's root")
	}
	counts := map[string]int{}
	for _, test := range tests {
		name, _ := filepath.Rel(folder, test) // it was found there
		fmt.Println(name)
		outcomes, err := measure(ctx, darn, "http://"+address, test)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", test, err)
		}
		fmt.Printf("  %s\n",
			strings.Join(slices.DeleteFunc(slices.Clone(outcomes), func(o string) bool { return o == notJudged }), "; "))
		for _, outcome := range outcomes {
			counts[outcome]++
		}
	}
	return counts, nil
}

// measure returns the outcome of each step of a test. darn heals whole tests, so each beginning of the test is one.
func measure(ctx context.Context, darn, server, test string) ([]string, error) {
	dir, err := os.MkdirTemp("", "darn-phone")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	r, err := readRecording(test)
	if err != nil {
		return nil, err
	}
	outcomes, verdicts := slices.Repeat([]string{notJudged}, len(r.Old)), map[string]repair.Test{}
	// The second run takes the suggestions too, so that those are judged as well.
	for _, accept := range []string{"--accept-all=false", "--accept-all"} {
		// Each starts from the old suite: a patched one no longer passes on the old release, and so has no baseline.
		if err := r.write(dir); err != nil {
			return nil, err
		}
		var result repair.Result
		heal := exec.CommandContext(ctx, darn, "heal", dir, "--url", server, "--app", dir+"/new.xml", "--base-app",
			dir+"/old.xml",
			"--report", dir+"/report.xml", "--write", "--json", "-", accept)
		if output, err := heal.Output(); json.Unmarshal(output, &result) != nil {
			return nil, fmt.Errorf("darn heal gave no result: %w", err)
		}
		for _, t := range slices.DeleteFunc(result.Tests, func(t repair.Test) bool {
			return verdicts[t.Title].Verdict != ""
		}) {
			verdicts[t.Title] = t
		}
		if !slices.ContainsFunc(result.Changes, func(c repair.Change) bool { return c.Suggested }) {
			break
		}
	}
	trails, err := replay(ctx, dir, server)
	if err != nil {
		return nil, err
	}
	var changes int
	for i := range r.replayable() {
		t, trail := verdicts[testName(i)], trails[testName(i)]
		strayed, changed := slices.Contains(trail, stray), len(t.Changes) > changes
		switch {
		case !slices.Contains([]repair.Verdict{repair.Flaky, repair.Repaired, repair.Suggested}, t.Verdict):
			outcomes[i] = declined
		case changed && (strayed || i == len(r.Old)-1 && len(trail) < len(recorded(r.New))):
			outcomes[i] = wrong
		case strayed:
			outcomes[i] = unnoticed
		case changed:
			outcomes[i] = string(t.Verdict)
		default:
			outcomes[i] = unbroken
		}
		if changed || outcomes[i] == declined {
			fmt.Printf("  step %d is %s: %s\n", i+1, outcomes[i], t.Reason)
		}
		if changes = len(t.Changes); outcomes[i] == declined || strayed || slices.Contains(trail, end) {
			break
		}
	}
	return outcomes, nil
}

// replay runs the suite as darn has left it, and returns the screens that each test's taps led to.
func replay(ctx context.Context, dir, server string) (trails map[string][]string, err error) {
	pytest := exec.CommandContext(ctx, "python3", "-B", "-m", "pytest", "-q")
	pytest.Dir, pytest.Env = dir, append(os.Environ(), "TRAILS=trails.json", "APPIUM="+server, "APP="+dir+"/new.xml")
	output, _ := pytest.CombinedOutput() // tests may fail
	data, err := os.ReadFile(dir + "/trails.json")
	if err != nil {
		return nil, fmt.Errorf("pytest does not run: %s", output)
	}
	return trails, json.Unmarshal(data, &trails)
}

package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/report"
)

// gradle runs the tests with an init script. Its own reports would have a test's display name, and not its method.
type gradle struct{}

// program returns the nearest wrapper, which a subproject shares with its root.
func (gradle) program(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if wrapper := filepath.Join(dir, "gradlew"); exists(wrapper) {
			return wrapper
		}
	}
	return "gradle"
}

func (gradle) output() string { return "build" }

var gradleError = regexp.MustCompile(`(?m)^(.*\.java:\d+: error: .*)$|^\* What went wrong:\n(.*(?:\n.+){0,3})`)

func (g gradle) test(ctx context.Context, r *drivenRun, tests []Test, env, jvm []string) (all []report.Test, _ error) {
	results := filepath.Join(r.Scratch, "gradle-results.jsonl")
	if err := os.WriteFile(results, nil, 0o600); err != nil {
		return nil, err
	}
	var names []string
	for _, t := range tests {
		names = append(names, t.Groups[0]+"."+t.Title)
	}
	jvm = append(jvm, "-Djunit.jupiter.execution.parallel.enabled=false", "-DBASE_URL="+r.On.URL)
	run, _ := json.Marshal(map[string]any{"tests": names, "arguments": jvm, "results": results}) // it has only texts
	// A daemon would outlive the run, and a JVM that lives so briefly gains nothing from its second compiler.
	env = append(env, "DARN_GRADLE="+string(run),
		"JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 "+process.Getenv(env, "JAVA_TOOL_OPTIONS"))
	output, err := r.Setup.launch(ctx, env, []string{g.program(r.Dir), "test"},
		"--no-daemon", "--console=plain", "--quiet", "--init-script", r.shim("java/darn.gradle"),
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.parallel=false", "-DBASE_URL="+r.On.URL)
	if err != nil {
		return nil, err
	}
	lines, err := os.ReadFile(results)
	for line := range bytes.Lines(lines) {
		var ended struct{ Class, Name, Status, Error string }
		if json.Unmarshal(line, &ended) == nil {
			status := map[string]report.Status{"SUCCESS": report.Passed, "SKIPPED": report.Skipped}[ended.Status]
			all = append(all, report.Test{
				Title: ended.Name, Status: cmp.Or(status, report.Failed), Message: ended.Error,
				Groups: []string{ended.Class},
			})
		}
	}
	if len(all) == 0 {
		if cause := gradleError.FindStringSubmatch(output); cause != nil {
			output = strings.Join(strings.Fields(cause[1]+cause[2]), " ")
		}
		r.add(logEntry{Error: "Gradle ran no test: " + output})
	}
	return all, err
}

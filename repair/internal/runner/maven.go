package runner

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/report"
)

// maven runs the tests through Surefire.
type maven struct{}

// mavenProgram returns the project's own wrapper, if it has one.
func mavenProgram(dir string) string {
	if wrapper := filepath.Join(dir, "mvnw"); exists(wrapper) {
		return wrapper
	}
	return "mvn"
}

func (maven) program(dir string) string { return mavenProgram(dir) }
func (maven) output() string            { return "target" }

var mavenError = regexp.MustCompile(`(?m)^\[ERROR\] (.*\.java:.*|Failed to execute.*)$`)

func (maven) test(ctx context.Context, r *drivenRun, tests []Test, env, jvm []string) ([]report.Test, error) {
	reports := filepath.Join(r.Dir, "target/surefire-reports")
	if err := os.RemoveAll(reports); err != nil {
		return nil, err
	}
	var names []string
	for _, t := range tests {
		names = append(names, t.Groups[0]+"#"+t.Title)
	}
	options := "JAVA_TOOL_OPTIONS=" + process.Getenv(env, "JAVA_TOOL_OPTIONS") + ` "` + strings.Join(jvm, `" "`) + `"`
	output, err := r.Setup.launch(ctx, append(env, options), []string{mavenProgram(r.Dir), "test"},
		"--batch-mode", "--quiet", "-Dtest="+strings.Join(names, ","), "-Dsurefire.rerunFailingTestsCount=0",
		"-Djunit.jupiter.execution.parallel.enabled=false", "-DBASE_URL="+r.On.URL)
	if err != nil {
		return nil, err
	}
	reported, err := report.Read(reports)
	if err != nil {
		if cause := mavenError.FindStringSubmatch(output); cause != nil {
			output = cause[1]
		}
		r.add(logEntry{Error: "Maven ran no test: " + output})
		return nil, nil
	}
	return reported.Tests, nil
}

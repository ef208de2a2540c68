package runner

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/process"
	"github.com/darn-ci/darn/repair/internal/report"
)

// java runs JUnit or TestNG through the project's build tool, with an agent that tells where each find comes from.
type java struct {
	tool  buildTool
	agent string
	// appium is set if the agent sends every session through the proxy, whatever server the tests name.
	appium bool
}

// buildTool is what differs between Maven and Gradle.
type buildTool interface {
	program(dir string) string
	// output returns the folder that it builds into.
	output() string
	// test runs some tests, with further arguments for their JVM. If it runs none, it logs why.
	test(ctx context.Context, r *drivenRun, tests []Test, env, jvm []string) ([]report.Test, error)
}

func newJava(ctx context.Context, setup Setup, appium bool) (client, error) {
	j := java{tool: gradle{}, agent: setup.shim("agent.jar"), appium: appium}
	if exists(filepath.Join(setup.Dir, "pom.xml")) && !strings.Contains(setup.Command, "gradle") {
		j.tool = maven{}
	}
	for _, program := range []string{j.tool.program(setup.Dir), "javac"} {
		if _, err := exec.LookPath(process.OnPath(program, setup.Env)); err != nil &&
			(setup.Command == "" || program == "javac") {
			return nil, fmt.Errorf("%s is not on PATH; install it, and a JDK, 11 or later", program)
		}
	}
	// The copy's classes would look newer than their source.
	classes := setup.shim("classes")
	if err := errors.Join(os.RemoveAll(filepath.Join(setup.Dir, j.tool.output())),
		os.MkdirAll(filepath.Join(classes, "META-INF"), 0o700)); err != nil {
		return nil, err
	}
	output, err := execute(ctx, setup.Dir, setup.Env, "javac", "--release", "11", "-d", classes,
		"-implicit:none", "-sourcepath", setup.shim("java/selenium"), setup.shim("java/DarnAgent.java"),
		setup.shim("java/DarnClients.java"))
	if err != nil || !exists(filepath.Join(classes, "DarnAgent.class")) {
		return nil, errors.Join(fmt.Errorf("javac does not work; install a JDK, 11 or later: %s", output), err)
	}
	jar, err := os.Create(j.agent)
	if err != nil {
		return nil, err
	}
	packer := zip.NewWriter(jar)
	manifest := os.WriteFile(filepath.Join(classes, "META-INF/MANIFEST.MF"),
		[]byte("Manifest-Version: 1.0\nPremain-Class: DarnAgent\n"), 0o600)
	if appium {
		services := filepath.Join(classes, "META-INF/services")
		manifest = errors.Join(manifest, os.Mkdir(services, 0o700),
			os.WriteFile(filepath.Join(services, "org.openqa.selenium.remote.http.HttpClient$Factory"),
				[]byte("DarnClients\n"), 0o600))
	}
	return j, errors.Join(manifest, packer.AddFS(os.DirFS(classes)), packer.Close(), jar.Close())
}

var (
	localDriver = regexp.MustCompile(`new\s+ChromeDriver\b|chromedriver\(\)`)
	otherDriver = regexp.MustCompile(`new\s+(RemoteWebDriver|FirefoxDriver|EdgeDriver|SafariDriver)\b`)
)

func (j java) list(_ context.Context, r *drivenRun) ([]Test, error) {
	tests, err := r.written()
	if err != nil || j.appium {
		return tests, err
	}
	trace, _ := r.Script.Trace() // written has it
	var other string
	for f := range trace.Files() {
		if localDriver.MatchString(f.Source) {
			return tests, nil
		}
		if found := otherDriver.FindStringSubmatch(f.Source); found != nil {
			other = found[1] + " in " + f.Path
		}
	}
	if other != "" {
		return nil, fmt.Errorf("the tests get their browser only from %s, which darn cannot redirect; "+
			"let them start a ChromeDriver when no grid is named", other)
	}
	return tests, nil
}

// run starts the build tool once for each test that is observed, since nothing else tells whose setup is running.
func (j java) run(ctx context.Context, r *drivenRun) error {
	size := len(r.Tests)
	if r.Observer != nil {
		size = 1
	}
	for tests := range slices.Chunk(r.Tests, max(size, 1)) {
		r.add(logEntry{Begin: tests[0].ID})
		if err := j.runTogether(ctx, r, tests); err != nil {
			return err
		}
	}
	return nil
}

func (j java) runTogether(ctx context.Context, r *drivenRun, tests []Test) error {
	env := append(slices.Clone(r.env), "DARN_DRIVER_STUB="+r.shim("bin/chromedriver"))
	if r.Observer != nil {
		env = append(env, "DARN_PROXY="+r.proxy.Address)
	}
	if j.appium {
		env = append(env, "DARN_APPIUM="+r.proxy.Address)
	}
	reported, err := j.tool.test(ctx, r, tests, env, []string{"-javaagent:" + j.agent, "-XX:TieredStopAtLevel=1"})
	// A test with parameters has a result for each, and a failure stands.
	for _, result := range reported {
		for _, t := range tests {
			if result.Status != report.Skipped && report.MethodName(result.Title) == t.Title &&
				slices.Contains(result.Groups, t.Groups[0]) {
				r.add(logEntry{ID: t.ID, Result: &Result{Passed: result.Status == report.Passed, Error: result.Message}})
			}
		}
	}
	return err
}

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

	"github.com/darn-ci/darn/repair/internal/report"
)

// maven runs JUnit or TestNG through Surefire, with an agent that tells where each find comes from.
type maven struct {
	usual []string
	agent string
	// appium is set if the agent sends every session through the proxy, whatever server the tests name.
	appium bool
}

// mavenProgram returns the project's own wrapper, if it has one.
func mavenProgram(dir string) string {
	if wrapper := filepath.Join(dir, "mvnw"); exists(wrapper) {
		return wrapper
	}
	return "mvn"
}

func newMaven(ctx context.Context, setup Setup, appium bool) (client, error) {
	m := maven{usual: []string{mavenProgram(setup.Dir), "test"}, agent: setup.shim("agent.jar"), appium: appium}
	for _, program := range []string{m.usual[0], "javac"} {
		if _, err := exec.LookPath(program); err != nil && (setup.Command == "" || program == "javac") {
			return nil, fmt.Errorf("%s is not on PATH; install Maven and a JDK, 11 or later", program)
		}
	}
	// The copy's classes would look newer than their source.
	classes := setup.shim("classes")
	if err := errors.Join(os.RemoveAll(filepath.Join(setup.Dir, "target")),
		os.MkdirAll(filepath.Join(classes, "META-INF"), 0o700)); err != nil {
		return nil, err
	}
	output, err := execute(ctx, setup.Dir, setup.Env, "javac", "--release", "11", "-d", classes,
		"-implicit:none", "-sourcepath", setup.shim("java/selenium"), setup.shim("java/DarnAgent.java"),
		setup.shim("java/DarnClients.java"))
	if err != nil || !exists(filepath.Join(classes, "DarnAgent.class")) {
		return nil, errors.Join(fmt.Errorf("javac does not work; install a JDK, 11 or later: %s", output), err)
	}
	jar, err := os.Create(m.agent)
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
	return m, errors.Join(manifest, packer.AddFS(os.DirFS(classes)), packer.Close(), jar.Close())
}

var (
	localDriver = regexp.MustCompile(`new\s+ChromeDriver\b|chromedriver\(\)`)
	otherDriver = regexp.MustCompile(`new\s+(RemoteWebDriver|FirefoxDriver|EdgeDriver|SafariDriver)\b`)
)

func (m maven) list(_ context.Context, r *drivenRun) ([]Test, error) {
	tests, err := r.written()
	if err != nil || m.appium {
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

// run starts Maven once for each test that is observed, since nothing else tells whose setup is running.
func (m maven) run(ctx context.Context, r *drivenRun) error {
	size := len(r.Tests)
	if r.Observer != nil {
		size = 1
	}
	for tests := range slices.Chunk(r.Tests, max(size, 1)) {
		r.add(logEntry{Begin: tests[0].ID})
		if err := m.runTogether(ctx, r, tests); err != nil {
			return err
		}
	}
	return nil
}

var mavenError = regexp.MustCompile(`(?m)^\[ERROR\] (.*\.java:.*|Failed to execute.*)$`)

func (m maven) runTogether(ctx context.Context, r *drivenRun, tests []Test) error {
	reports := filepath.Join(r.Dir, "target/surefire-reports")
	if err := os.RemoveAll(reports); err != nil {
		return err
	}
	var names []string
	for _, t := range tests {
		names = append(names, t.Groups[0]+"#"+t.Title)
	}
	options := fmt.Sprintf(`JAVA_TOOL_OPTIONS=%s "-javaagent:%s" -XX:TieredStopAtLevel=1`,
		lookup(r.env, "JAVA_TOOL_OPTIONS"), m.agent)
	env := append(slices.Clone(r.env), options, "DARN_DRIVER_STUB="+r.shim("bin/chromedriver"))
	if r.Observer != nil {
		env = append(env, "DARN_PROXY="+r.proxy.Address)
	}
	if m.appium {
		env = append(env, "DARN_APPIUM="+r.proxy.Address)
	}
	output, err := r.Setup.launch(ctx, env, m.usual, "--batch-mode", "--quiet", "-Dtest="+strings.Join(names, ","),
		"-Dsurefire.rerunFailingTestsCount=0",
		"-Djunit.jupiter.execution.parallel.enabled=false", "-DBASE_URL="+r.On.URL)
	if err != nil {
		return err
	}
	reported, err := report.Read(reports)
	if err != nil {
		if cause := mavenError.FindStringSubmatch(output); cause != nil {
			output = cause[1]
		}
		r.add(logEntry{Error: "Maven ran no test: " + output})
		return nil
	}
	// A test with parameters has a result for each, and a failure stands.
	for _, result := range reported.Tests {
		for _, t := range tests {
			if result.Status != report.Skipped && report.MethodName(result.Title) == t.Title &&
				slices.Contains(result.Groups, t.Groups[0]) {
				r.add(logEntry{ID: t.ID, Result: &Result{Passed: result.Status == report.Passed, Error: result.Message}})
			}
		}
	}
	return nil
}

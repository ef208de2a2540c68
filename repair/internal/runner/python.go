package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/process"
)

// python runs Robot Framework, or pytest, which also runs unittest's tests. The shims come in through the
// environment, so a command of the user's own needs no arguments.
type python struct {
	usual []string
	robot bool
}

// interpreterIn returns that of a project's virtual environment, or else the usual one.
func interpreterIn(dir string) string {
	interpreter := "python3"
	for _, folder := range []string{"venv", ".venv"} {
		if own := filepath.Join(dir, folder, "bin/python"); exists(own) {
			interpreter = own
		}
	}
	return interpreter
}

func newPython(ctx context.Context, setup Setup, f framework.Framework) (client, error) {
	interpreter := interpreterIn(setup.Dir)
	p := python{usual: []string{interpreter, "-m", "pytest"}}
	if f.Runner == framework.RobotRunner {
		p = python{[]string{interpreter, "-m", "robot", "."}, true}
	}
	if setup.Command != "" {
		return p, nil
	}
	output, err := execute(ctx, setup.Dir, setup.Env, interpreter, "-B", "-c", "import "+f.Modules+"; print('installed')")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("python3 is not on PATH; install Python, or activate the suite's virtual environment")
	case err == nil && !strings.HasSuffix(output, "installed"):
		return nil, fmt.Errorf("the suite's dependencies are not installed; activate its virtual environment, or run: "+
			"pip install %s", f.Packages)
	}
	return p, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p python) list(ctx context.Context, r *drivenRun) ([]Test, error) {
	err := p.run(ctx, r)
	return r.log.tests, err
}

func (p python) run(ctx context.Context, r *drivenRun) error {
	join := func(separator, name string, more ...string) string {
		return name + "=" + strings.Trim(strings.Join(append(more, process.Getenv(r.env, name)), separator), separator)
	}
	// A cached module would hide an edit that is made within the same second.
	env := []string{
		"PYTHONDONTWRITEBYTECODE=1", join(string(filepath.ListSeparator), "PYTHONPATH", r.shim("python"), r.Dir),
	}
	if !p.robot {
		return r.launch(ctx,
			slices.Concat(env, r.address("PYTEST_BASE_URL"), []string{join(",", "PYTEST_PLUGINS", "darn_pytest")}), p.usual)
	}
	// The Browser library writes there, and Robot makes the folder only for output of its own.
	output := filepath.Join(r.Scratch, "output")
	if err := os.MkdirAll(output, 0o700); err != nil {
		return err
	}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" }
	options := "--prerunmodifier darn_robot.Selection --listener darn_robot.Listener --runemptysuite --output NONE " +
		"--log NONE --report NONE --console quiet" +
		" --outputdir " + quote(output)
	if !r.On.AnyPort {
		options += " --variable " + quote("BASE_URL:"+r.On.URL)
	}
	return r.launch(ctx, append(env, join(" ", "ROBOT_OPTIONS", options)), p.usual)
}

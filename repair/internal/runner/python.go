package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// python runs Robot Framework, or pytest, which also runs unittest's tests. The shims come in through the
// environment, so a command of the user's own needs no arguments.
type python struct {
	usual []string
	robot bool
}

func newPython(ctx context.Context, setup Setup, robot bool) (client, error) {
	interpreter := "python3"
	for _, folder := range []string{"venv", ".venv"} {
		if own := filepath.Join(setup.Dir, folder, "bin/python"); exists(own) {
			interpreter = own
		}
	}
	p, modules, packages := python{usual: []string{interpreter, "-m", "pytest"}}, "pytest, selenium", "pytest selenium"
	if robot {
		p = python{[]string{interpreter, "-m", "robot", "."}, true}
		modules, packages = "robot, SeleniumLibrary", "robotframework robotframework-seleniumlibrary"
	}
	if setup.Command != "" {
		return p, nil
	}
	output, err := execute(ctx, setup.Dir, setup.Env, interpreter, "-B", "-c", "import "+modules+"; print('installed')")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("python3 is not on PATH; install Python, or activate the suite's virtual environment")
	case err == nil && !strings.HasSuffix(output, "installed"):
		return nil, fmt.Errorf("the suite's dependencies are not installed; activate its virtual environment, or run: pip install %s", packages)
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
		return name + "=" + strings.Trim(strings.Join(append(more, lookup(r.env, name)), separator), separator)
	}
	// A cached module would hide an edit that is made within the same second.
	env := []string{"PYTHONDONTWRITEBYTECODE=1", join(string(filepath.ListSeparator), "PYTHONPATH", r.shim("python"), r.Dir)}
	if !p.robot {
		return r.launch(ctx, append(env, join(",", "PYTEST_PLUGINS", "darn_pytest"), "PYTEST_BASE_URL="+r.URL), p.usual)
	}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" }
	options := "--prerunmodifier darn_robot.Selection --listener darn_robot.Listener --runemptysuite --output NONE --log NONE --report NONE --console quiet" +
		" --outputdir " + quote(filepath.Join(r.Scratch, "output")) + " --variable " + quote("BASE_URL:"+r.URL)
	return r.launch(ctx, append(env, join(" ", "ROBOT_OPTIONS", options)), p.usual)
}

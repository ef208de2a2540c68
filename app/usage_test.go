package app

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// execute runs a command line in this process, and returns what it printed.
func execute(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(new(strings.Builder))
	root.SetArgs(args)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		help, err := execute(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if _, examples, _ := strings.Cut(help, "\nExamples:\n"); err != nil || !strings.Contains(examples, cmd.CommandPath()) {
			t.Errorf("%s: %v\n%s", cmd.CommandPath(), err, help)
		}
		for _, child := range cmd.Commands() {
			if !child.Hidden {
				visit(child)
			}
		}
	}
	visit(rootCommand())
}

func TestCompletionOffersWhatAnArgumentTakes(t *testing.T) {
	const files, nothing, folders = ":0\n", ":4\n", ":16\n"
	for line, want := range map[string]string{
		"hea": "heal\n" + nothing, "heal --base-u": "--base-url\n" + nothing,
		"heal ": folders, "heal e2e ": nothing, "heal --url ": nothing, "heal --report ": files,
		"write ": nothing, "write text ": folders, "explore --out ": folders, "inspect a.xml ": files, "serve ": nothing,
	} {
		if got, err := execute(t, append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(line, " ")...)...); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", line, got, err, want)
		}
	}
}

func TestMistakesOfUsageGetTheRemedy(t *testing.T) {
	for line, want := range map[string]string{
		"heal --uri x":                       "unknown flag: --uri; see darn heal --help",
		"heal my suite":                      `no use for the argument "suite"; see darn heal --help`,
		"completion tcsh":                    "see darn completion --help",
		"help hael":                          "Did you mean this?",
		"heal":                               "--start COMMAND --ready URL or --tests-start-app, or where it runs with --url",
		"record --start x":                   "--start needs --ready",
		"write text":                         "--url is missing",
		"write add a mug":                    "in quotes",
		"write a --url x --test a --title b": "leave out one of them",
		"ci --save a --deliver b":            "leave out one of them",
		"enrich a.py":                        "and the runs to draw on",
		"heal --url x --json .":              "name a file",
		"inspect a.xml --json nope/a.json":   "create it first",
	} {
		if out, err := execute(t, strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%s: got %q, %v; want %q", line, out, err, want)
		}
	}
}

func TestAClosedPipeIsNoError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	defer writer.Close()
	var stderr strings.Builder
	cmd, _ := darn(t, "version")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, &stderr)
	}
}

// Package app holds darn's commands, and wires the other packages together.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitOK         = 0
	exitUnresolved = 1
	exitTrouble    = 2
)

// errUnresolved ends a command that did its work and has said which tests stay red.
var errUnresolved = errors.New("some tests are not repaired")

// Main runs a command line, without the program's name, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed pipe must not end darn before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := &cobra.Command{
		Use:           "darn",
		Short:         "Repair UI tests that an interface change broke, and leave real bugs red",
		Example:       "  darn heal e2e --url http://localhost:3000\n  darn help heal",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(healCommand(), writeCommand(), recordCommand(), exploreCommand(), enrichCommand(), inspectCommand(), ciCommand(), setupCommand(), doctorCommand(), serveCommand(), versionCommand(), insideCommand())
	root.SetArgs(args)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(darn completion bash)"
	}

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errUnresolved):
		return exitUnresolved
	default:
		fmt.Fprintln(os.Stderr, "darn:", printable(err.Error()))
		return exitTrouble
	}
}

// release is set by the linker, in make dist and the Dockerfile.
var release string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print darn's version",
		Example: "  darn version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version := "(devel)"
			if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
				version = info.Main.Version
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "darn", cmp.Or(release, version))
			return err
		},
	}
}

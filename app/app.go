// Package app holds darn's commands, and wires the other packages together.
package app

import (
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

// errUnresolved ends a command that did its work and has said what is still wrong.
var errUnresolved = errors.New("some tests are not repaired")

// Main runs a command line, without the program's name, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed pipe must not end darn before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := rootCommand()
	root.SetArgs(args)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errUnresolved):
		return exitUnresolved
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "darn: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "darn:", printable(err.Error()))
	}
	return exitTrouble
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "darn",
		Short:         "Repair UI tests that an interface change broke, and leave real bugs red",
		Example:       "  darn heal e2e --url http://localhost:3000\n  darn help heal",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(pipe{os.Stdout})
	root.SetVersionTemplate("darn {{.Version}}\n")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Repair tests:", healCommand(), verifyCommand(), recordCommand(), inspectCommand(), mcpCommand(),
		doctorCommand())
	group("Write tests:", writeCommand(), exploreCommand(), enrichCommand())
	group("On GitHub:", setupCommand(), serveCommand(), ciCommand())
	root.AddCommand(versionCommand(), insideCommand())
	addHelp(root)
	addCompletion(root)
	explainMistakes(root)
	return root
}

// release is set by the linker, in make dist and the Dockerfile.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print darn's version",
		Example: "  darn version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "darn", version())
			return err
		},
	}
}

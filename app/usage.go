package app

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addHelp adds cobra's help command, with an example, and has it fail for a command that is not there.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it has just been added
	help.Example = "  darn help heal"
	help.PreRunE = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
}

// addCompletion adds cobra's completion command, with examples, and says what each command's arguments and flags take.
func addCompletion(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, cmd := range root.Commands() {
		if _, arguments, _ := strings.Cut(cmd.Use, " "); cmd.ValidArgsFunction == nil {
			arguments, _, _ = strings.Cut(arguments, "--")
			cmd.ValidArgsFunction = completeArguments(strings.Fields(arguments))
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			placeholder, _ := pflag.UnquoteUsage(flag)
			// The flag is there, and has none yet.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(nil, completionOf(placeholder)))
		})
	}

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it has just been added
	examples := map[string]string{
		"bash":       "  source <(darn completion bash)",
		"zsh":        "  source <(darn completion zsh)",
		"fish":       "  darn completion fish | source",
		"powershell": "  darn completion powershell | Out-String | Invoke-Expression",
	}
	for _, shell := range completion.Commands() {
		shell.Example = examples[shell.Name()]
	}
	completion.Example = examples["bash"]
	// Unless a command can run, cobra takes any unknown word after it for a call for help.
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}

// completeArguments goes by the placeholders in a command's usage line, such as TEXT [DIR] or PATH...
func completeArguments(placeholders []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, given []string, _ string) ([]string, cobra.ShellCompDirective) {
		for i, placeholder := range placeholders {
			if i == len(given) || strings.HasSuffix(placeholder, "...") {
				return nil, completionOf(strings.Trim(placeholder, "[]."))
			}
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

// completionOf returns what the shell is to offer for a placeholder: folders, files or nothing.
func completionOf(placeholder string) cobra.ShellCompDirective {
	switch placeholder {
	case "DIR", "FOLDER":
		return cobra.ShellCompDirectiveFilterDirs
	case "FILE", "PATH", "BUILD", "GLOB":
		return cobra.ShellCompDirectiveDefault
	}
	return cobra.ShellCompDirectiveNoFileComp
}

// explainMistakes adds the remedy to what cobra says of a wrong flag or of too many arguments.
func explainMistakes(root *cobra.Command) {
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	for _, cmd := range root.Commands() {
		check := cmd.Args
		if check == nil {
			continue
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if check(cmd, args) == nil {
				return nil
			}
			return fmt.Errorf("%s has no use for the argument %q; see %[1]s --help", cmd.CommandPath(), args[len(args)-1])
		}
	}
}

package app

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/darn-ci/darn/app/internal/doctor"
	"github.com/darn-ci/darn/config"
)

var repositoryName = regexp.MustCompile(`^[\w-]+/[\w.-]+$`)

func doctorCommand() *cobra.Command {
	var clone doctor.Clone
	var server bool
	var repositories []string
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check a repository or the server, and say how to fix each gap",
		Long: `Check a repository or the server, and say how to fix each gap.

In a clone, it checks the settings, suites, workflows, tools, browser, baseline and model. With --server, it
checks what darn serve needs: its settings, this machine, the App's permissions and the webhook. With --repo,
it also reads that repository's files, recent artifacts and previews through the App.

It runs no test and changes nothing. A model, if one is set, is asked one short question.
Exits 0 when darn can work, 1 when there is something to fix, and 2 when it could not check.`,
		Example: "  darn doctor\n  darn doctor --url https://pr-7.example.com --report results.json\n" +
			"  darn doctor --repo acme/shop",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := findings{w: cmd.OutOrStdout()}
			d := doctor.Doctor{Getenv: os.Getenv, Found: out.print, TrySandbox: trySandbox}
			var err error
			switch {
			case !server && repositories == nil:
				clone.Dir = append(args, ".")[0]
				err = d.Clone(cmd.Context(), clone)
			case len(args)+len(clone.URL)+len(clone.BaseURL)+len(clone.Headers)+len(clone.Reports) > 0:
				err = errors.New("DIR, --url, --base-url, --header and --report are for a clone: " +
					"leave them out with --server and --repo")
			default:
				if err = errors.Join(checkNames(repositories), config.LoadSaved()); err == nil {
					d.Server(cmd.Context(), repositories)
				}
			}
			if err := errors.Join(err, cmd.Context().Err()); err != nil {
				return err
			}
			return out.conclude()
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&clone.URL, "url", "", "`URL` of a preview to try")
	f.StringVar(&clone.BaseURL, "base-url", "", "`URL` of a deployment where the tests pass")
	f.StringArrayVar(&clone.Headers, "header", nil, "`'NAME: VALUE'` that gets past those sites' protection (repeatable)")
	f.StringArrayVar(&clone.Reports, "report", nil, "`PATH` of a CI report, folder or zip to try (repeatable)")
	f.BoolVar(&server, "server", false, "check the server and the App, not a clone")
	f.StringArrayVar(&repositories, "repo", nil, "check the server, and `OWNER/NAME` through the App (repeatable)")
	return cmd
}

func checkNames(repositories []string) error {
	for _, name := range repositories {
		if !repositoryName.MatchString(name) || strings.HasSuffix(name, "/..") {
			return errors.New("--repo must be OWNER/NAME, such as acme/shop")
		}
	}
	return nil
}

// findings prints what the doctor finds, and counts the gaps.
type findings struct {
	w    io.Writer
	gaps int
}

func (f *findings) print(found doctor.Finding) {
	const indent = "\n                  "
	if found.Level == doctor.Gap {
		f.gaps++
	}
	hue := map[doctor.Level]color.Attribute{
		doctor.OK: color.FgGreen, doctor.Note: color.FgYellow, doctor.Gap: color.FgRed,
	}[found.Level]
	text := printable(found.Text)
	if found.Fix != "" {
		text += "\n→ " + oneLine(found.Fix)
	}
	fmt.Fprintf(f.w, "%s %-12s %s\n", color.New(hue).Sprintf("%-4s", found.Level), found.Topic,
		strings.ReplaceAll(text, "\n", indent))
}

func (f *findings) conclude() error {
	if f.gaps > 0 {
		fmt.Fprintf(f.w, "\n%d to fix.\n", f.gaps)
		return errUnresolved
	}
	_, err := fmt.Fprintln(f.w, "\nNothing to fix.")
	return err
}

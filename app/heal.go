package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
	"github.com/darn-ci/darn/vcs"
)

// healFlags holds the flags of heal that are not options of the pipeline.
type healFlags struct {
	base, json, transcript string
	write                  bool
}

func healCommand() *cobra.Command {
	var o repair.Options
	var flags healFlags
	cmd := &cobra.Command{
		Use:   "heal [DIR] --url URL",
		Short: "Repair the failing tests in DIR against a deployment",
		Long: `Repair the failing UI tests in DIR (default: this folder) against a deployment,
prove each repair by rerunning, and print the diff and the reasons. The tests run in a
temporary copy, and DIR changes only with --write.

Exits 0 when every failure is repaired or flaky, 1 when some are not, and 2 when darn
could not do its work.`,
		Example: `  darn heal --url http://localhost:3000
  darn heal e2e --url https://pr-7.example.com --base-url https://main.example.com \
      --base main --report results.json --write
  darn heal --url http://127.0.0.1:4723 --app new.apk --base-app old.apk`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Dir = append(args, ".")[0]
			err := heal(cmd, o, flags)
			if errors.Is(err, context.Canceled) {
				return fmt.Errorf("interrupted; %s is as it was", o.Dir)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	repairFlags(f, &o)
	f.StringVar(&flags.base, "base", "", "git `REF` that the app's diff is taken against")
	f.BoolVar(&flags.write, "write", false, "apply the verified patch to DIR")
	f.BoolVar(&o.AcceptAll, "accept-all", false, "include every suggestion")
	f.BoolVar(&o.Screenshots, "screenshots", false, "put pictures of each changed element in the JSON result")
	f.StringVar(&flags.json, "json", "", "write the result as JSON to `FILE`; - prints only that")
	f.StringVar(&flags.transcript, "transcript", "", "write each question to the model, and its reply, to `FILE` as JSON lines")
	return cmd
}

// repairFlags adds the flags that say what is repaired, and against what.
func repairFlags(f *pflag.FlagSet, o *repair.Options) {
	f.StringVar(&o.URL, "url", "", "`URL` of the deployment where the tests fail, or of an Appium server")
	f.StringVar(&o.BaseURL, "base-url", "", "`URL` of a deployment where they still pass")
	f.StringVar(&o.BaseApp, "base-app", "", "`BUILD` of a mobile app where they still pass")
	f.StringVar(&o.Baseline, "baseline", "", "`PATH` of a file from darn record or of passing traces, for when there is no --base-url (default DIR/"+repair.BaselineFile+")")
	f.StringArrayVar(&o.Reports, "report", nil, "`PATH` of a CI report, folder or zip (repeatable); without it the suite is run")
	suiteFlags(f, o)
	f.StringVar(&o.Hint, "hint", "", "`TEXT` of advice for the search and the model")
	f.StringArrayVar(&o.IgnorePaths, "ignore-path", nil, "leave alone the files that match a `GLOB` (repeatable)")
	f.StringArrayVar(&o.IgnoreTags, "ignore-tag", nil, "leave alone the tests with a `TAG`, besides "+repair.IgnoreTag+" (repeatable)")
	f.StringArrayVar(&o.IgnoreTests, "ignore-test", nil, "leave alone the tests whose title holds `TEXT` (repeatable)")
	f.StringArrayVar(&o.OnlyTests, "test", nil, "repair only the tests whose title holds `TEXT` (repeatable)")
	f.BoolVar(&o.AcceptWording, "accept-wording", false, "include suggested changes of wording")
}

// suiteFlags adds the flags that say how a suite is run.
func suiteFlags(f *pflag.FlagSet, o *repair.Options) {
	f.StringVar(&o.App, "app", "", "path or URL of the `BUILD` of a mobile app, for the Appium server to install")
	f.StringArrayVar(&o.Origins, "origin", nil, "`URL` that the tests have written in them, to be opened as --url (repeatable)")
	f.StringVar(&o.Command, "command", "", "shell `COMMAND` that starts the test framework, in place of the usual one")
}

func heal(cmd *cobra.Command, o repair.Options, flags healFlags) (err error) {
	if o.URL == "" && !repair.CanDiagnose(o.Reports) {
		return errors.New("--url is missing; name the deployment where the tests fail, as in: darn heal --url http://localhost:3000")
	}
	if flags.base != "" {
		if o.AppDiff, _, err = vcs.Diff(cmd.Context(), o.Dir, flags.base); err != nil {
			return err
		}
	}
	return withModel(cmd, &o, flags, func() error {
		result, err := repair.Heal(cmd.Context(), o)
		if err != nil {
			return err
		}
		// The result is shown whatever cannot be written, so that no work is lost.
		var failed error
		if flags.write {
			if failed = repair.Write(o.Dir, result); failed != nil {
				failed = fmt.Errorf("the patch was not written: %w; apply the diff above by hand, or run again", failed)
			}
		}
		failed = errors.Join(failed, show(cmd, flags, result, formatResult(result, flags.write && failed == nil)))
		if failed == nil && !result.Resolved() {
			return errUnresolved
		}
		return failed
	})
}

// withModel gives the options the model, its transcript and the environment, for the time of some work.
func withModel(cmd *cobra.Command, o *repair.Options, flags healFlags, work func() error) (err error) {
	if info, err := os.Stat(filepath.Dir(flags.json)); err != nil || !info.IsDir() {
		return fmt.Errorf("--json names a file in %s, which is not a folder; create it first", filepath.Dir(flags.json))
	}
	if o.Model, err = config.ModelFromEnv(os.Getenv); err != nil {
		return err
	}
	if flags.transcript != "" {
		transcript, failed := createTranscript(flags.transcript)
		if failed != nil {
			return failed
		}
		defer func() {
			if failed := transcript.Close(); failed != nil && (err == nil || errors.Is(err, errUnresolved)) {
				err = failed
			}
		}()
		o.Transcript = transcript
	}
	o.Browser, o.Env, o.Progress = os.Getenv("CHROME_BIN"), os.Environ(), progress(cmd.ErrOrStderr())
	return work()
}

// show prints a result as text, as JSON or both, as the flags ask.
func show(cmd *cobra.Command, flags healFlags, result *repair.Result, text string) (err error) {
	if flags.json != "-" {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	if flags.json != "" {
		err = errors.Join(err, writeJSON(cmd.OutOrStdout(), flags.json, result))
	}
	return err
}

// progress prints each line with the time since the start.
func progress(w io.Writer) func(string) {
	var mu sync.Mutex
	start := time.Now()
	return func(line string) {
		mu.Lock()
		defer mu.Unlock()
		elapsed := int(time.Since(start).Seconds())
		_, _ = fmt.Fprintf(w, "%d:%02d %s\n", elapsed/60, elapsed%60, oneLine(line))
	}
}

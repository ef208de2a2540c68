package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/repair"
)

func enrichCommand() *cobra.Command {
	var o repair.EnrichOptions
	var write bool
	var json string
	cmd := &cobra.Command{
		Use:   "enrich FILE --traces PATH",
		Short: "Give generated tests the data of real runs, and better names",
		Long: `Replace the made-up values in a file of tests (Playwright, or unit tests in Java, JavaScript
or Python) with values that real end-to-end runs used. With a model, also improve names and add
given/when/then comments. A change is kept only if the test still passes with the same
assertions. The tests run in a temporary copy, and FILE changes only with --write.

Exits 0 when darn did its work, and 2 when it could not.`,
		Example: `  darn enrich tests/test_orders.py --traces e2e/test-results
  darn enrich src/test/java/shop/Cart_ESTest.java --traces darn-baseline.jsonl --write`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) != 1 || len(o.Traces) == 0 {
				return errors.New("name one file of tests and the runs to draw on, as in: darn enrich tests/test_orders.py --traces e2e/test-results")
			}
			if info, err := os.Stat(filepath.Dir(json)); err != nil || !info.IsDir() {
				return fmt.Errorf("--json names a file in %s, which is not a folder; create it first", filepath.Dir(json))
			}
			if o.Model, err = config.ModelFromEnv(os.Getenv); err != nil {
				return err
			}
			o.File, o.Browser, o.Env, o.Progress = args[0], os.Getenv("CHROME_BIN"), os.Environ(), progress(cmd.ErrOrStderr())
			result, err := repair.Enrich(cmd.Context(), o)
			if errors.Is(err, context.Canceled) {
				return fmt.Errorf("interrupted; %s is as it was", o.File)
			} else if err != nil {
				return err
			}
			return showEnriched(cmd.OutOrStdout(), result, write, json)
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringArrayVar(&o.Traces, "traces", nil, "`PATH` of Playwright traces, or of a file from darn record --values (repeatable)")
	f.StringVar(&o.Dir, "dir", "", "the project's `FOLDER` (default: the nearest above FILE with a build file)")
	f.StringVar(&o.Command, "command", "", "shell `COMMAND` that runs the file's tests there, and fails if one does")
	f.StringVar(&o.URL, "url", "", "`URL` of the deployment for Playwright tests (default: as their config says)")
	f.BoolVar(&write, "write", false, "apply the verified patch to FILE")
	f.StringVar(&json, "json", "", "write the result as JSON to `FILE`; - prints only that")
	return cmd
}

// showEnriched shows the result whatever cannot be written, so that no work is lost.
func showEnriched(out io.Writer, r *repair.Enriched, write bool, json string) (failed error) {
	if write {
		if failed = r.Write(); failed != nil {
			failed = fmt.Errorf("the patch was not written: %w; apply the diff above by hand, or run again", failed)
		}
	}
	if json != "-" {
		_, err := io.WriteString(out, formatEnriched(r, write && failed == nil))
		failed = errors.Join(failed, err)
	}
	if json != "" {
		failed = errors.Join(failed, writeJSON(out, json, r))
	}
	return failed
}

func formatEnriched(r *repair.Enriched, written bool) string {
	var b strings.Builder
	if b.WriteString(formatDiff(r.Patch)); r.Patch != "" {
		b.WriteString("\n")
	}
	standIns := 0
	for _, p := range r.Placeholders {
		if p.StandIn {
			standIns++
		}
		if p.Stays != "" {
			b.WriteString(oneLine(fmt.Sprintf("%s:%d: %.40q stays: %s", r.File, p.Line, p.Was, p.Stays)) + "\n")
		}
	}
	for _, notice := range r.Notices {
		b.WriteString(oneLine(notice) + "\n")
	}
	if len(r.Placeholders) == 0 {
		b.WriteString("Found no placeholder values.\n")
	} else {
		fmt.Fprintf(&b, "Replaced %d of %d placeholder values (%.0f%%), %d of them with stand-ins for personal data.\n", r.Replaced, len(r.Placeholders), 100*r.Share, standIns)
	}
	if r.Model.Name != "" {
		fmt.Fprintf(&b, "Tests renamed: %d. Tests commented: %d.\n", r.Renamed, r.Commented)
	}
	if written && r.Patch != "" {
		b.WriteString("The patch is written.\n")
	} else if r.Patch != "" {
		b.WriteString("Nothing is written; add --write to apply the patch.\n")
	}
	return b.String()
}

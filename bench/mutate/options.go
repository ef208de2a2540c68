package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

const usageText = `Usage, in the repository's root:
  go run ./bench/mutate DARN [APP...] [flags]     score a darn binary
  go run ./bench/mutate --label [APP...] [flags]  only fill the cache of labels
  go run ./bench/mutate --serve APP --seeds N     serve each variant of one seed

`

// options holds what the command line asks for.
type options struct {
	darn                         string
	apps                         []string
	source, modules, cache, keep string
	// first and last are the ends of the range of seeds.
	first, last int
	jobs        int
	// sets lists the sets to score. It is empty with --label.
	sets    []string
	serving bool
}

func parseOptions(args []string, help io.Writer) (options, error) {
	var o options
	flags := pflag.NewFlagSet("mutate", pflag.ContinueOnError)
	flags.Usage = func() { fmt.Fprint(help, usageText, flags.FlagUsages()) }
	flags.StringVar(&o.source, "corpus", "bench/corpus", "the `FOLDER` with serve.mjs and apps")
	flags.StringVar(&o.modules, "node-modules", "", "a `FOLDER` that already holds the corpus's npm packages")
	flags.StringVar(&o.cache, "cache", ".tools/mutate", "the `FOLDER` for profiles and labels")
	flags.StringVar(&o.keep, "keep", "", "a `FOLDER` for darn's results")
	flags.IntVar(&o.jobs, "jobs", 1, "how many seeds to work on at once")
	flags.BoolVar(&o.serving, "serve", false, "serve one seed of one app until interrupted")
	seeds := flags.String("seeds", "1-3", "one seed, or a `RANGE` such as 1-20")
	only := flags.String("only", "", "score one `SET` of cases: regressions or drifts")
	labelling := flags.Bool("label", false, "label the seeds, and run no darn")
	err := flags.Parse(args)
	if err != nil {
		return o, err
	}
	if o.first, o.last, err = parseSeeds(*seeds); err != nil {
		return o, err
	}
	o.apps, o.sets = flags.Args(), []string{setRegressions, setDrifts}
	switch {
	case o.jobs < 1:
		return o, errors.New("--jobs must be at least 1")
	case *only != "" && !slices.Contains(o.sets, *only):
		return o, fmt.Errorf("--only takes %s or %s", setRegressions, setDrifts)
	case o.serving && (len(o.apps) != 1 || o.first != o.last):
		return o, errors.New("--serve takes one app and one seed, as in --serve uppy --seeds 4")
	case o.serving || *labelling:
		o.sets = nil
	case len(o.apps) == 0:
		return o, errors.New("name a darn binary; --help has the usage")
	default:
		if *only != "" {
			o.sets = []string{*only}
		}
		if o.darn, err = filepath.Abs(o.apps[0]); err == nil {
			_, err = exec.LookPath(o.darn)
		}
		if err != nil {
			return o, fmt.Errorf("find darn, which `make build` builds: %w", err)
		}
		o.apps = o.apps[1:]
	}
	o.apps, err = chooseApps(o.source, o.apps)
	return o, err
}

func parseSeeds(text string) (first, last int, err error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst != nil || errLast != nil || last < first {
		return 0, 0, fmt.Errorf("--seeds takes a number or a range such as 1-20, and not %q", text)
	}
	return first, last, nil
}

// chooseApps returns the named apps of a corpus, or all of them if none is named.
func chooseApps(source string, named []string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(source, "apps"))
	if err != nil {
		return nil, fmt.Errorf("list the corpus's apps: %w", err)
	}
	var known []string
	for _, entry := range entries {
		if entry.IsDir() {
			known = append(known, entry.Name())
		}
	}
	for _, app := range named {
		if !slices.Contains(known, app) {
			return nil, fmt.Errorf("there is no app %q; the apps are %s", app, strings.Join(known, ", "))
		}
	}
	if len(named) == 0 {
		return known, nil
	}
	return named, nil
}

// Command mutate scores darn on seeded drifts and regressions of a corpus's apps. bench/README.md has the method.
//
//	go run ./bench/mutate DARN [APP...] [--seeds A-B]
//
// It exits 1 on any masked regression or wrong repair, and 2 if it could not do all its work.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
)

var errHidden = errors.New("a test that darn wrote passes on a regression")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "mutate:", err)
	if errors.Is(err, errHidden) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	o, err := parseOptions(args, out)
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	c, err := openCorpus(ctx, o.source, o.modules, root)
	if err != nil {
		return err
	}
	b := benchmark{options: o, corpus: c, out: out, progress: progress}
	if o.serving {
		return b.serve(ctx)
	}
	cases, err := b.score(ctx)
	printTotals(out, cases)
	if t := tallyOf(cases); t.count[gradeMasked]+t.count[gradeWrong] > 0 {
		return errors.Join(errHidden, err)
	}
	if err == nil && len(cases) == 0 && len(o.sets) > 0 {
		return errors.New("no case counts, so nothing was measured")
	}
	return err
}

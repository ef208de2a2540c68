// Command speed times proved repairs beside runs of the same tests. Playwright has its default timeouts and workers.
//
//	go run ./bench/speed DARN [twelve|forty|shared|clock]
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	parts := map[string][]func(darn string) error{
		"twelve": {twelve}, "forty": {forty}, "shared": {shared}, "clock": {clock}, "": {forty, shared, clock, twelve},
	}
	args := append(os.Args[1:], "", "")
	darn, chosen := args[0], parts[args[1]]
	if darn == "" || chosen == nil {
		fmt.Fprintln(os.Stderr, "usage, in the repository's root: go run ./bench/speed DARN [twelve|forty|shared|clock]")
		os.Exit(2)
	}
	for _, part := range chosen {
		if err := part(darn); err != nil {
			fmt.Fprintln(os.Stderr, "speed:", err)
			os.Exit(1)
		}
	}
}

// stopwatch times one thing after another, until one fails.
type stopwatch struct{ err error }

// time prints and returns how many seconds something takes.
func (w *stopwatch) time(what string, do func() error) float64 {
	if w.err != nil {
		return 0
	}
	start := time.Now()
	if err := do(); err != nil {
		w.err = fmt.Errorf("%s: %w", what, err)
	}
	took := time.Since(start).Seconds()
	fmt.Printf("%7.1f s  %s\n", took, what)
	return took
}

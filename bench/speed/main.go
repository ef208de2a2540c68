// Command speed times a proved repair of 12 broken tests beside a green run, a red run and the loop of rerun, fix
// one break, rerun. Playwright has its default timeouts and workers.
//
//	go run ./bench/speed DARN
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage, in the repository's root: go run ./bench/speed DARN")
		os.Exit(2)
	}
	if err := compare(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

// timed returns how long something takes, in seconds.
func timed(do func() error) (float64, error) {
	start := time.Now()
	err := do()
	return time.Since(start).Seconds(), err
}

func compare(darn string) error {
	s, err := newSuite(darn)
	if err != nil {
		return err
	}
	defer s.close()
	var green, red, repair, impatient, loop float64
	for _, step := range []struct {
		took *float64
		what string
		do   func() error
	}{
		{&red, "one red run", func() error { return s.expectFailures(s.new, 12) }},
		{&repair, "darn heal, proof included", func() error { return s.heal(12, len(breaks)) }},
		{&green, "one green run", func() error { return s.expectFailures(s.old, 0) }},
		{&impatient, "the loop, stopping each run at its first failure", func() error { return s.loop("--max-failures=1") }},
		{&loop, "the loop, rerunning all that failed", func() error { return s.loop("--last-failed") }},
	} {
		if *step.took, err = timed(step.do); err != nil {
			return fmt.Errorf("%s: %w", step.what, err)
		}
		fmt.Printf("%7.1f s  %s\n", *step.took, step.what)
	}
	fmt.Printf("The repair takes %.2f of a red run and %.1f green runs. It is %.1f and %.1f times as fast as the loops.\n", repair/red, repair/green, impatient/repair, loop/repair)
	return nil
}

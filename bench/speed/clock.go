package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

const (
	ticking  = `<time id="now"></time><script>setInterval(() => { now.textContent = Date.now(); }, 50)</script>`
	toAndFro = `  await page.goto('/');
  for (let i = 0; i < 50; i++) {
    await desk(page).profile.click();
    await expect(desk(page).name).toBeVisible();
    await page.locator('#nav-tickets').click();
    await expect(desk(page).search).toBeVisible();
  }
`
)

// clock times the recording of a test with 200 steps, on a still page and on one with a clock.
func clock(darn string) error {
	spec, _ := many(1, toAndFro)
	s, err := newSuite(darn, spec, strings.Replace(app, "<nav>", ticking+"<nav>", 1))
	if err != nil {
		return err
	}
	defer s.close()
	record := func(url string) func() error {
		return func() error {
			out, err := exec.CommandContext(context.Background(), darn, "record", s.dir, "--url", url).CombinedOutput()
			if err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		}
	}
	var w stopwatch
	green := w.time("one green run of 200 steps", func() error { return s.expectFailures(s.old, 0) })
	still := w.time("darn record, on a still page", record(s.old.URL))
	restless := w.time("darn record, with a ticking clock", record(s.new.URL))
	if w.err == nil {
		fmt.Printf("Recording takes %.1f green runs, and %.1f with the clock.\n", still/green, restless/green)
	}
	return w.err
}

package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair"
)

// Only a knock-out shows that these tests need their first action.
const naming = `  await page.goto('/#profile');
  await desk(page).name.fill('Night shift');
  await desk(page).save.click();
  await expect(desk(page).status).toHaveText('Hello, Night shift');
`

// shared times the repair of one broken step, in one test and in 100 that share it.
func shared(darn string) error {
	return errors.Join(sharedBy(darn, 1), sharedBy(darn, 100))
}

func sharedBy(darn string, tests int) error {
	spec, report := many(tests, naming)
	s, err := newSuite(darn, spec, strings.ReplaceAll(app, "display-name", "profile-name"))
	if err != nil {
		return err
	}
	defer s.close()
	w := stopwatch{s.write("red.xml", report(tests))}
	healed := w.time(fmt.Sprintf("darn heal, 1 broken step in a suite of %d", tests), func() error {
		return s.heal("red.xml", repair.Repaired, tests, 1)
	})
	green := w.time("one green run of that suite", func() error { return s.expectFailures(s.old, 0) })
	if w.err == nil {
		fmt.Printf("The repair takes %.1f green runs.\n", healed/green)
	}
	return w.err
}

package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair"
)

const saving = `  await page.goto('/#profile');
  await desk(page).save.click();
  await expect(desk(page).status).toContainText('Hello');
`

// forty times the diagnosis of one test and of 40, which all miss one button. Since it is gone, darn waits and searches
// for it.
func forty(darn string) error {
	spec, report := many(40, saving)
	s, err := newSuite(darn, spec,
		strings.Replace(app, `<button type="button" name="save">Save profile</button>`, `<meta name="save">`, 1))
	if err != nil {
		return err
	}
	defer s.close()
	w := stopwatch{errors.Join(s.write("one.xml", report(1)), s.write("forty.xml", report(40)))}
	one := w.time("darn heal, 1 test whose button is gone", func() error {
		return s.heal("one.xml", repair.Removed, 1, 0)
	})
	all := w.time("darn heal, 40 such tests", func() error { return s.heal("forty.xml", repair.Removed, 40, 0) })
	green := w.time("one green run of the 40", func() error { return s.expectFailures(s.old, 0) })
	if w.err == nil {
		fmt.Printf("40 tests take %.1f times as long as one, and %.1f green runs.\n", all/one, all/green)
	}
	return w.err
}

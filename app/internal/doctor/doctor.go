// Package doctor finds what keeps darn from working for a repository or on a server, and says how to fix it.
// It runs none of a repository's code and changes nothing.
package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/darn-ci/darn/app/internal/netguard"
	"github.com/darn-ci/darn/config"
)

// timeout is how long one program or request may take.
const timeout = 30 * time.Second

// Level is how much a finding matters.
type Level string

// The levels.
const (
	OK   Level = "ok"
	Note Level = "note" // darn works, but would do better, or this could not be checked
	Gap  Level = "FIX"  // darn does not work
)

// Finding is the result of one check. Its texts are plain, and may quote a repository or a server.
type Finding struct {
	Level Level
	// Topic is one word, such as "browser".
	Topic, Text string
	// Fix says what to do, unless Text does.
	Fix string
}

// Doctor makes checks.
type Doctor struct {
	Getenv func(string) string
	// Found is told each finding as it is made.
	Found func(Finding)
	// TrySandbox returns what would keep the service from running jobs.
	TrySandbox func(context.Context, config.Service) error

	// guard is the service's, when the server is checked.
	guard *netguard.Guard
}

func (d Doctor) ok(topic, format string, args ...any) {
	d.Found(Finding{OK, topic, fmt.Sprintf(format, args...), ""})
}

func (d Doctor) note(topic, text, fix string) { d.Found(Finding{Note, topic, text, fix}) }

func (d Doctor) gap(topic, text, fix string) { d.Found(Finding{Gap, topic, text, fix}) }

// lenient returns a doctor for whom a gap is only a note, since it matters only for some suites.
func (d Doctor) lenient(when string) Doctor {
	found := d.Found
	d.Found = func(f Finding) {
		if f.Level == Gap {
			f.Level, f.Text = Note, when+": "+f.Text
		}
		found(f)
	}
	return d
}

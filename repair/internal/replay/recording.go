// Package replay saves what a suite and its pages told darn during a repair, and tells it again with no browser. So
// strategies, checks and the policy are tested in moments, on what really happened.
//
// A replay sleeps until each answer is due, so it is meant for the virtual time of testing/synctest. Only tests import
// it.
package replay

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/darn-ci/darn/repair/internal/deploy"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
)

// Recording holds every run of one repair.
type Recording struct {
	Head, Base deploy.Deployment
	Tests      []runner.Test
	Runs       []*run
	// Screens holds each one once.
	Screens []*page.Screen
}

// run is one start of the framework. Its times count from that.
type run struct {
	Request string
	Steps   []*step
	Events  []event
	Outcome runner.Outcome
}

type event struct {
	At    time.Duration
	Test  string
	Event page.Event
}

// step is a use of a locator, with all that darn asked while the test was paused there.
type step struct {
	At, End time.Duration
	Step    runner.Step
	Calls   []call
}

// call is a question to the page, and its answer.
type call struct {
	Question string
	// Changes is set if the page may be another afterwards.
	Changes bool
	End     time.Duration
	Error   string

	Screen   int // in Recording.Screens, from 1
	Hits     []runner.Hit
	Activity page.Activity
	Effect   runner.Effect
	Texts    []string
	Picture  page.Picture
}

// Load reads a recording.
func Load(name string) (*Recording, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	packed, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	r := new(Recording)
	return r, gob.NewDecoder(packed).Decode(r)
}

// Save writes a recording.
func (r *Recording) Save(name string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	packed, _ := gzip.NewWriterLevel(file, gzip.BestCompression) // the level is valid
	return errors.Join(gob.NewEncoder(packed).Encode(r), packed.Close(), file.Close())
}

// request describes a run, by all that its outcome depends on.
func request(r runner.Run) string {
	var titles []string
	for _, t := range r.Tests {
		titles = append(titles, t.Title)
	}
	patch := "no patch"
	if len(r.Patched) > 0 {
		patch = fmt.Sprintf("the patch %.4x", sha256.Sum256([]byte(text(r.Patched))))
	}
	return fmt.Sprintf("%q on %s, with %s, observed: %v", titles, r.On.Flag, patch, r.Observer != nil)
}

func resolving(c locator.Chain) string { return "resolve " + text(c) }

func text(value any) string {
	data, _ := json.Marshal(value) // darn's values are plain
	return string(data)
}

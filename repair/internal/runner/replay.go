package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// Replayer is a Suite that can show the pages of its traces.
type Replayer interface {
	// Replay starts a browser for the time that work takes, and returns its error.
	Replay(ctx context.Context, work func(Show) error) error
}

// Show builds a page of a trace in place of the last. On the Live that it returns, nothing acts or changes.
type Show func(t *trace.Trace, step *trace.Step) (Live, error)

func (p *playwright) Replay(ctx context.Context, work func(Show) error) error {
	var failed error
	var worked bool
	bridge, err := openBridge(ctx, new(interceptor), func(logEntry) {},
		func(ctx context.Context, _ *call, shim *pausedStep) {
			worked, failed = true, work(func(t *trace.Trace, step *trace.Step) (Live, error) {
				shown := t.Page(step)
				if shown == nil {
					return nil, errors.New("the trace has no snapshot of the page")
				}
				shim.tab.TestID = cmp.Or(t.TestID, "data-testid")
				_, err := ask[bool](ctx, shim, "show", map[string]any{"page": shown, "testId": shim.tab.TestID})
				return stillLive{shim}, err
			})
		})
	if err != nil {
		return err
	}
	// It has only texts.
	settings, _ := json.Marshal(map[string]any{"browser": p.Browser, "core": p.install.Core, "bridge": bridge.address()})
	env := append(slices.DeleteFunc(slices.Clone(p.Env), divertsPlaywright), "DARN_HARNESS="+string(settings),
		"TMPDIR="+p.Scratch)
	output, err := execute(ctx, p.Dir, env, "node", filepath.Join(p.shims, "replay.cjs"))
	if bridge.close(); err == nil && !worked {
		return fmt.Errorf("the browser does not start, to show the traces: %s", output)
	}
	return cmp.Or(err, failed)
}

type stillLive struct{ *pausedStep }

func (stillLive) Activity(context.Context) (page.Activity, error) {
	return page.Activity{QuietMS: 60_000}, nil
}

func (stillLive) Sources(context.Context) (page.Sources, error) {
	return page.Sources{}, errors.New("a trace's page is shown without its scripts")
}

func (stillLive) Perform(context.Context, Plan) (Effect, error) { return Effect{OK: true}, nil }

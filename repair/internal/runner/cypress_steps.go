package runner

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-sourcemap/sourcemap"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// bundles completes what a shim tells from inside the browser, where the tests run as bundles.
type bundles struct {
	root   string
	port   int // of the DevTools protocol
	testID string
	maps   sync.Map // of *sourcemap.Consumer, by what is mapped
}

// mapped names a bundle, or a file in one.
type mapped struct{ bundle, file string }

// add takes a source map. Without one, a bundle's locators have no place in the source.
func (b *bundles) add(given *call) {
	if consumer, err := sourcemap.Parse("", given.SourceMap); err == nil && (given.Source == "" || b.file(given.Source) != "") {
		b.maps.Store(mapped{given.Bundle, b.file(given.Source)}, consumer)
	}
}

func (b *bundles) tab(told page.Tab) page.Tab {
	told.Port, told.TestID = b.port, b.testID
	return told
}

// read gives a step darn's links, and stacks in the source.
func (b *bundles) read(step *Step) {
	step.Stack = b.sites(step.Stack)
	for i, l := range step.Chain {
		l.Stack = b.sites(l.Stack)
		step.Chain[i] = locator.FromCypress(l)
	}
}

// sites returns the frames of a stack that are in the project's own source.
func (b *bundles) sites(frames []locator.Site) (sites []locator.Site) {
	for _, frame := range frames {
		consumer, ok := b.maps.Load(mapped{bundle: frame.File})
		if !ok {
			continue
		}
		name, _, line, column, ok := consumer.(*sourcemap.Consumer).Source(frame.Line, frame.Column-1)
		file := b.file(name)
		// A bundler maps such a file line by line, and hardly moves its columns.
		if inner, has := b.maps.Load(mapped{frame.File, file}); has && file != "" {
			_, _, line, column, ok = inner.(*sourcemap.Consumer).Source(line, frame.Column-1)
		}
		if site := (locator.Site{File: file, Line: line, Column: column + 1}); ok && file != "" && !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

var foreignSource = regexp.MustCompile(`(^|/)(node_modules|shims/cypress)/|darn-harness`)

// file returns the project's file for a name in a source map, or "". Each bundler puts something else before that.
func (b *bundles) file(name string) string {
	name = path.Clean("/" + name)
	for !foreignSource.MatchString(name) && strings.Contains(name, "/") {
		if _, name, _ = strings.Cut(name, "/"); name != "" && exists(filepath.Join(b.root, name)) {
			return name
		}
	}
	return ""
}

// framedLive is the Live of a page that a framework shows in a frame, and whose loading it waits for.
type framedLive struct{ watchedLive }

func (l framedLive) Fence(ctx context.Context, fence page.Fence) ([]string, error) {
	stopped, err := l.watchedLive.Fence(ctx, fence)
	if len(stopped) > 0 {
		_, _ = ask[any](ctx, l.pausedStep, "stay", nil) // it has nothing to say
	}
	return stopped, err
}

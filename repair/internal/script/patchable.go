package script

import (
	"maps"
	"sync"
	"sync/atomic"
)

// Patchable returns a view of the project for whoever runs it, and a function that gives some of the view's files other
// content, or for nil none. A run reports the lines of the source that it runs, so it has to be read by that source.
func (p *Project) Patchable() (view *Project, patch func(files map[string][]byte)) {
	var current atomic.Pointer[func() (*Trace, error)]
	current.Store(&p.trace)
	view = &Project{Framework: p.Framework, FS: p.FS, names: p.names, byBase: p.byBase, app: p.app}
	view.trace = func() (*Trace, error) { return (*current.Load())() }
	return view, func(files map[string][]byte) {
		files = maps.Clone(files)
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return languageOf(name) == nil })
		trace := p.trace
		if len(files) > 0 {
			trace = sync.OnceValues(func() (*Trace, error) { return p.TraceWith(files) })
		}
		current.Store(&trace)
	}
}

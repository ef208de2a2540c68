package patch

import (
	"fmt"
	"sync"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

func (c playwright) Revise(edits []Edit) Revision {
	revision, err := c.Project.Revise(edits)
	if err != nil {
		return unknownRevision{}
	}
	return &preview{Revision: revision, reaches: sync.OnceValue(revision.Reaches)}
}

type preview struct {
	*source.Revision
	reaches func() func(string, int) bool
	// untouched spares the work for most questions: every step asks every fix about each of its links.
	untouched sync.Map
}

func (p *preview) Link(link locator.Link) (locator.Chain, bool) {
	key := fmt.Sprintf("%#v %s", link.Stack, link)
	if _, known := p.untouched.Load(key); known {
		return nil, false
	}
	chain, changed := p.Revision.Link(link)
	if !changed {
		p.untouched.Store(key, true)
	}
	if len(chain) > 0 {
		main := &chain[counterpart(link, chain)]
		main.Stack, main.Via = link.Stack, link.Via
	}
	return chain, changed
}

func (p *preview) Reaches(file string, line int) bool { return p.reaches()(file, line) }

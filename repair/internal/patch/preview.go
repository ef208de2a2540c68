package patch

import (
	"fmt"
	"sync"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Revise returns what a Playwright project would do with the edits.
func Revise(p *source.Project, edits []Edit) Revision {
	revision, err := p.Revise(toSource(edits))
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

// unknownRevision stands for edits that cannot be read back, which the guard refuses.
type unknownRevision struct{}

func (unknownRevision) Link(locator.Link) (locator.Chain, bool)        { return nil, false }
func (unknownRevision) Expected([]locator.Site, string) (string, bool) { return "", false }
func (unknownRevision) Reaches(string, int) bool                       { return true }

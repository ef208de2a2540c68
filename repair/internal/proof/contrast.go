package proof

import (
	"slices"

	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// Contrast is a step whose meaning the checks cannot judge, since they do not go by words.
type Contrast struct {
	// Was has no Step if the patch adds it, and Now none if it drops it.
	Was, Now observe.Use
	// Notice is the part of Now's screen that the step puts away, though no step asked for it, or -1.
	Notice int
}

func contrasts(t *traces) (all []Contrast) {
	for i, p := range t.pairs {
		c := Contrast{Notice: -1}
		if p.was != nil {
			c.Was = p.was.Use
		}
		if p.now != nil {
			c.Now = p.now.Use
		}
		if p.was == nil && p.now.acts() {
			if why := t.judgeAdded(i).Reason; why != nil && why.Kind == reason.Dismisses {
				control, _ := p.now.target()
				c.Notice = putAway(p.now.screen, t.pairs[i+1].now.screen, control)
			}
		}
		if !p.whole() || p.changed && p.readsOtherwise() {
			all = append(all, c)
		}
	}
	return all
}

// readsOtherwise reports whether a step's element has another name or role than it had, or may have.
func (p pair) readsOtherwise() bool {
	if from, _ := p.rewording(); from != "" || !p.seen() {
		return from != "" || !slices.Equal(plainWords(p.was.Chain), plainWords(p.now.Chain))
	}
	_, was := p.was.target()
	_, now := p.now.target()
	return was.Role != now.Role || was.Label != now.Label || p.renamed()
}

// Clear takes back the finding against the step that puts away a notice, which a model has read as harmless.
func (c *Comparison) Clear(notice Contrast) {
	c.findings = slices.Clone(c.findings)
	for i, f := range c.findings {
		if f.Step == notice.Now.Step && f.Reason != nil && f.Reason.Kind == reason.Dismisses {
			c.findings[i] = holds(f.Step, "%s puts away %q, which the model reads as a harmless notice", called(f.Step),
				f.Reason.Particulars[1])
			c.findings[i].Check = f.Check
		}
	}
}

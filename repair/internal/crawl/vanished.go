package crawl

import (
	"context"
	"slices"
	"time"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/match"
)

// control is one that the design of the app puts on a page, as opposed to one of its data.
type control struct {
	match.Element
	name string
}

func (s *snapshot) controls() (all []control) {
	for i, e := range s.Elements {
		label := explore.Name(e)
		// In a row, only a button with the same label as in the others is of the design.
		repeated := func() bool {
			return e.Role == "button" && slices.ContainsFunc(s.Elements,
				func(c match.Element) bool { return c.Label == e.Label && c.Role == e.Role && c.XPath != e.XPath })
		}
		if !s.shown(i) || s.Control(i) != i || e.Role == "option" || s.general(label) == "" ||
			lexicon.Volatile.MatchString(label) {
			continue
		}
		if !explore.Record(s.Screen, i) || repeated() {
			marks := match.Element{
				Role: e.Role, Label: s.general(label), ID: e.ID, Name: e.Name, TestID: e.TestID, Href: e.Href, XPath: e.XPath,
			}
			all = append(all, control{marks, s.Describe(i)})
		}
	}
	return all
}

// answers reports whether a control of the new version stands for an old one. A control that the old page had too
// stands only for itself.
func (c control) answers(old control, others []control) bool {
	shared := func(a, b string) bool { return a != "" && a != "#" && a == b }
	if c.Label == old.Label || shared(c.ID, old.ID) || shared(c.TestID, old.TestID) || shared(c.Href, old.Href) ||
		shared(c.Name, old.Name) {
		return true
	}
	relabelling := match.Relabelled(old.Label, c.Label)
	return !slices.ContainsFunc(others, func(o control) bool { return o.Label == c.Label }) &&
		(relabelling == match.Kept ||
			c.Role == old.Role && (relabelling == match.Reworded || c.XPath == old.XPath && relabelling != match.Replaced))
}

func lacks(controls []control, old control, others []control) bool {
	return !slices.ContainsFunc(controls, func(c control) bool { return c.answers(old, others) })
}

// Vanished returns what base has and the model's app has lost: controls that are nowhere on their page, and moves that
// no longer do anything. Each is replayed on both, for as long as the limit allows.
func (m *Model) Vanished(ctx context.Context, base *Model, limit time.Duration) (findings []Finding) {
	start, judged := time.Now(), map[string]bool{}
	due := func(key string) bool {
		first := !judged[key]
		judged[key] = true
		return first && ctx.Err() == nil && time.Since(start) < limit
	}
	offered := map[string][]control{}
	for _, v := range m.views {
		offered[v.state.place] = append(offered[v.state.place], v.controls...)
	}
	for _, v := range base.views {
		var missing []control
		for _, old := range v.controls {
			if lacks(offered[v.state.place], old, v.controls) && !judged[old.Role+old.Label] {
				missing = append(missing, old)
			}
		}
		if len(missing) == 0 || !due(v.state.Title+v.state.Route) {
			continue
		}
		for _, f := range m.missingFrom(base, v, missing) {
			if due(f.key) {
				findings = append(findings, f.Finding)
			}
		}
	}
	for _, e := range m.edges {
		worked := func(old *edge) bool { return old.key == e.key && len(old.effects) > 0 && !old.faulty }
		if e.inert && slices.ContainsFunc(base.edges, worked) && due(e.kind) {
			if f := m.deadened(base, e); f != nil {
				findings = append(findings, *f)
			}
		}
	}
	return findings
}

type loss struct {
	Finding
	key string
}

// missingFrom takes the same way on both versions, and returns the controls that only the old one then has.
func (m *Model) missingFrom(base *Model, v *view, missing []control) (lost []loss) {
	way := v.path
	if direct, found := ways(base.views[0], reads)[v]; found {
		way = direct
	}
	old, now := base.replay(way), m.replay(way)
	for _, t := range []*tab{old, now} {
		if t != nil {
			defer t.Close()
		}
	}
	// Where the last move has failed, that is the defect, and not each control that it would have shown.
	if old == nil || now == nil || now.snapshot.route != old.snapshot.route || len(way) > 0 && now.inert() ||
		slices.ContainsFunc(now.symptoms(false), func(s symptom) bool { return s.kind == ErrorPage || s.kind == DeadLink }) {
		return nil
	}
	had, has := old.snapshot.controls(), now.snapshot.controls()
	for _, c := range missing {
		// A control that is only hidden may be in a menu that darn has not opened.
		// One with no name in its place has only lost that.
		remains := slices.ContainsFunc(now.snapshot.Elements, func(e match.Element) bool {
			name := now.snapshot.general(explore.Name(e))
			return e.Role == c.Role && (e.Hidden && !m.Exhausted && name == c.Label && e.XPath != c.XPath ||
				!e.Hidden && name == "" && e.XPath == c.XPath)
		})
		if !lacks(had, c, nil) && lacks(has, c, had) && !remains {
			lost = append(lost, loss{
				*now.finding(Vanished, c.name+" is on the base deployment, and is gone", way), c.Role + c.Label,
			})
		}
	}
	return lost
}

// deadened returns a finding if a move shows something on the old version, and does nothing on the new.
func (m *Model) deadened(base *Model, e *edge) *Finding {
	for _, way := range m.approaches(e, e.path) {
		old := base.replay(way)
		if old == nil {
			continue
		}
		worked := len(effects(old.before, old.snapshot, e.steps)) > 0
		old.Close()
		if !worked {
			continue
		}
		now := m.replay(way)
		if now == nil {
			return nil
		}
		defer now.Close()
		if now.inert() {
			return now.finding(Vanished, e.name+" works on the base deployment, and now does nothing", way)
		}
		return nil
	}
	return nil
}

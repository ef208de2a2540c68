package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// hunt is the search for one target, shared by the tests that miss it on the same page.
type hunt struct {
	mu sync.Mutex
	explore.Search
	over bool
}

// seek looks for the step's element behind menus, tabs and the like.
func (s *stop) seek(ctx context.Context, f *Finding) bool {
	lead, ok := s.leadFor(ctx, f)
	if !ok {
		return false
	}
	id := fmt.Sprint(s.step.Stack[0], s.step.Chain.String(), pathOf(s.screen.URL), s.wayHere())
	stored, _ := s.hunts.LoadOrStore(id, new(hunt))
	h := stored.(*hunt)
	h.mu.Lock()
	defer h.mu.Unlock()
	if slices.ContainsFunc(s.flows(before, instead), func(fix *Fix) bool { return fix.flow.route != nil }) {
		s.trail.rerun() // another test has just found it
		return false
	}
	here := s.situation()
	if places, inVain := s.misses.searched.Load(here); inVain {
		f.lookedBehind(places.([]string))
		return false
	}
	if !h.over && s.awaitsSearch(here) {
		s.trail.rerun()
		return false
	}
	root, outcome := s.screen, explore.Exhausted
	var path explore.Path
	target := -1
	if !h.over {
		mayDeputise := s.step.Action == "click" && s.seen != nil && f.lost != nil && s.hiddenNow(f.lost.q.was) < 0 && !s.forestalled()
		arrived := func(ctx context.Context, moves []explore.Move) bool {
			target = s.arrival(ctx, root)
			return target >= 0 || (mayDeputise && len(moves) == 1 && !moves[0].Known && moves[0].Clicks() && (s.forestalled() || s.bringsTheSame(root)))
		}
		if stopped := s.fenced(ctx, func() { path, outcome = h.Run(ctx, hands{s, arrived}, root, lead) }); len(stopped) > 0 && outcome == explore.Found {
			outcome = explore.Stumbled
		}
		s.noteSearch(here, outcome, h.Places())
	}
	switch outcome {
	case explore.Exhausted:
		h.over = true
		f.lookedBehind(h.Places())
		return false
	case explore.Astray:
		s.trail.rerun()
		return false
	}
	if target < 0 {
		h.over = true
		s.deputies.Store(key(s.step), path.Moves[0].Element)
		s.trail.rerun()
		return false
	}
	if s.scrollsThere(ctx, path.Moves) {
		return true
	}
	fix := s.leading(before, "", s.asWritten(ctx, path.Actions, target)...)
	fix.flow.route = &route{hunt: id, from: root, moves: path.Moves, target: s.describeTarget(target)}
	fix.Doubt = s.doubtRoute(ctx, root, path.Moves, target)
	if !s.reroute(ctx, fix, target) {
		h.over = true
		return false
	}
	if outcome == explore.Found {
		s.hunts.Delete(id) // a caller that the fix does not cover finds it as quickly
	} else {
		s.trail.stumble()
	}
	return true
}

func (f *Finding) lookedBehind(places []string) {
	if len(places) > 0 {
		f.Evidence = append(f.Evidence, "also looked behind: "+clip(strings.Join(places, ", ")))
	}
}

// wayHere tells apart the states of one page in which a helper is called.
func (s *stop) wayHere() string {
	if last, ok := s.trail.past().last(); ok {
		return explore.Name(last.element)
	}
	return ""
}

func (s *stop) describeTarget(now int) string {
	if was := s.was(s.step.Chain); len(was) > 0 {
		return s.old.Describe(was[0])
	}
	return s.screen.Describe(now)
}

// leadFor returns what is known of the missing element, and where it may be looked for. It reports
// false if it must not be: another way to it would hide that the test's own way is broken.
func (s *stop) leadFor(ctx context.Context, f *Finding) (lead explore.Lead, ok bool) {
	now, was := s.trail.past(), s.was(s.step.Chain)
	last, acted := now.last()
	if (f.lost == nil && !f.covered) || (s.seen != nil && len(was) == 0) || (f.lost != nil && f.lost.q.rivals != nil) {
		return lead, false
	}
	revealed := acted && len(was) > 0 && s.revealed(was[0], now)
	if s.inert(ctx, now) && (revealed || (s.seen == nil && last.element.Role != "textbox")) {
		return lead, false
	}
	lead = explore.Lead{Intent: s.intent(), Old: s.old}
	lead.Words = lead.Intent + " " + s.Hint
	if len(was) > 0 {
		lead.Target = s.old.Subject(was[0])
		lead.Words += " " + lead.Target.Section
	}
	lead.Hidden, lead.Row = s.lurking(ctx)
	for _, a := range now.actions {
		lead.Clicked = append(lead.Clicked, a.element)
	}
	// Where the last action brought the element and was more than an opener, the element is in what it brought.
	confined := revealed && last.screen != nil && (last.opens == 0 || len(writes(now.lately())) > 0)
	var gained []int
	if confined {
		gained = explore.Gained(last.screen, s.screen)
	}
	if acted && s.screen.Platform() != "" && s.step.Kind == runner.Act && (last.opens == explore.Overflow || last.opens == explore.Menu) && slices.Equal(now.previous, last.step.Stack) {
		lead.Opener = &last.element
	}
	root, mayLeave := s.screen, s.mayLeave(now)
	lead.Allowed = func(m explore.Move) bool {
		switch {
		case m.Kind == explore.Scrolling:
			return true
		case m.Kind == explore.Navigation && !mayLeave,
			confined && m.Element.XPath != lead.Row && !slices.ContainsFunc(gained, func(i int) bool { return root.Elements[i].XPath == m.Element.XPath }):
			return false
		}
		// What a test checks should be in sight, unless the design has given it a new place.
		return s.step.Kind == runner.Act || (m.Reused && m.Kind != explore.Section && !revealed) || (!m.Known && (m.Kind == explore.Section || m.Kind == explore.Overflow))
	}
	return lead, true
}

// intent returns the words of what the step acts on.
func (s *stop) intent() string {
	words := s.step.Chain.Tokens()
	if was := s.was(s.step.Chain); len(was) > 0 {
		words = append(words, explore.Name(s.old.Subject(was[0])))
	}
	return strings.Join(words, " ")
}

// mayLeave reports whether the test is on the page that it meant to be on, with nothing typed that a link would lose.
func (s *stop) mayLeave(now past) bool {
	for i, a := range slices.Backward(now.actions) {
		if leaves(now.events[:a.event], now.during(i)) {
			break
		}
		if a.step.Typed != "" || a.step.Chosen != "" {
			return false
		}
	}
	last, acted := now.last()
	return !acted || last.opens == explore.Navigation || (s.old != nil && pathOf(s.old.URL) == pathOf(s.screen.URL))
}

// lurking returns the XPath of the step's element if it is in the document, and that of the row where it belongs.
func (s *stop) lurking(ctx context.Context) (hidden, row string) {
	if at := s.hit(ctx); at >= 0 {
		hidden = s.screen.Elements[at].XPath
	} else if was := s.was(s.step.Chain); len(was) > 0 {
		if at := s.hiddenNow(was); at >= 0 {
			hidden = s.screen.Elements[at].XPath
		}
	}
	for i := len(s.step.Chain) - 1; i > 0 && row == ""; i-- {
		if hits := known(indexes(s.hits(ctx, s.step.Chain[:i]))); len(hits) == 1 && s.screen.InData(hits[0]) {
			row = s.screen.Elements[hits[0]].XPath
		}
	}
	if was := s.was(s.step.Chain); row == "" && len(was) > 0 && explore.Record(s.old, was[0]) {
		old := s.old.Closest(was[0], func(i int) bool { return s.old.Elements[i].Row == s.old.Elements[i].Text && s.old.Control(i) < 0 })
		if old >= 0 {
			if r := s.match().Find(s.old.Elements[old], match.Options{}); r.Sure {
				row = s.screen.Elements[r.Candidates[0].Index].XPath
			}
		}
	}
	return hidden, row
}

// anywhere returns the search for the step's own element on the whole screen, whatever its chain has around it.
func (s *stop) anywhere() search {
	at := len(s.step.Chain) - 1
	for at > 0 && s.step.Chain[at].Selects() {
		at--
	}
	was := s.was(s.step.Chain)
	return search{chain: s.step.Chain[at : at+1], was: was[:min(len(was), 1)], visible: true}
}

// arrival returns the step's element if the last look shows it where root did not, or -1.
func (s *stop) arrival(ctx context.Context, root *page.Screen) int {
	q := s.anywhere()
	if hits := s.hits(ctx, s.step.Chain); s.usable(hits) && hits[0].Index >= 0 {
		at, r := hits[0].Index, s.rank(q)
		ranked := len(r.Candidates) > 0 && !r.Objection && s.screen.Within(at, nodes(r.Candidates[0])...)
		titleOnly := s.screen.Platform() != "" && s.step.Kind == runner.Act && s.screen.Control(at) < 0
		if !titleOnly && (len(q.was) == 0 || ranked || s.match().Same(s.old.Elements[q.was[0]], at)) && s.trial(ctx).OK {
			return at
		}
		return -1
	}
	gained := setOf(explore.Gained(root, s.screen))
	for i := range s.screen.Elements {
		if gained[i] || gained[s.screen.Control(i)] {
			q.among = append(q.among, i)
		}
	}
	if q.among == nil || s.step.List {
		return -1
	}
	r := s.rank(q)
	if len(r.Candidates) == 0 {
		return -1
	}
	at := r.Candidates[0].Index
	was, now := s.labels(q, at)
	// A move changes an element's place, size and surroundings, so there its very name has to be enough.
	named := len(q.was) > 0 && was.Label != "" && was.Label == now.Label && !r.Objection && (len(r.Candidates) == 1 || s.screen.Subject(r.Candidates[1].Index).Label != now.Label)
	if len(q.was) > 0 && s.old.Control(q.was[0]) >= 0 && s.screen.Control(at) < 0 && !s.screen.Nodes[at].Pointer {
		return -1 // a title that repeats the control's name
	}
	if !named && (!r.Sure || r.Reworded) || match.Relabelled(was.Label, now.Label) != match.Kept || s.meansOtherwise(q, at) != nil {
		return -1
	}
	return at
}

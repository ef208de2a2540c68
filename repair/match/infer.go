package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// fit is how well an element answers one part of a clue, from worst to best.
type fit int

const (
	misses   fit = iota
	extends      // it has all the informative words, and harmless others
	restates     // it has those words and no others, or a rename leads to it
)

// Odds against "none of these". They are set by rule, not learned.
const (
	restatesOdds = 200
	extendsOdds  = 12
	partialOdds  = 0.5 // for all the words, in a form that may mean something else
)

var finishWords = setOf(lexicon.FinishWords)

// inference is one search from a clue.
type inference struct {
	*Matcher
	clue    Clue
	options Options
	demands []demand
	hints   []demand
}

// guess is a node as an answer to a clue.
type guess struct {
	*node
	fit  fit
	odds float64
	why  string
}

// Infer ranks the elements that a clue may mean, with no old screen to go by. It is sure only if one
// element alone carries every informative word of the clue. Hints order the candidates, and stand in
// for a locator that has no such word.
func (m *Matcher) Infer(c Clue, o Options) Ranking {
	in := &inference{Matcher: m, clue: c, options: o, demands: demandsOf(c.Element)}
	for _, hint := range c.Hints {
		if d := identifierDemand(hint); len(d.informative) > 0 {
			in.hints = append(in.hints, d)
		}
	}
	var guesses []guess
	for _, u := range m.current.units {
		var best guess
		for _, n := range u.members {
			if o.allows(n.index) {
				if g := in.guess(n); g.odds > best.odds {
					best = g
				}
			}
		}
		if best.node != nil {
			guesses = append(guesses, best)
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(b.odds, a.odds))
	})
	return in.rank(guesses)
}

func (in *inference) rank(guesses []guess) Ranking {
	var r Ranking
	var kept []guess
	total := 1.0
	for _, g := range guesses {
		at := slices.IndexFunc(kept, func(k guess) bool {
			return in.clue.List && k.fit == g.fit && sameKind(k.node, g.node, true)
		})
		if at >= 0 {
			r.Candidates[at].Group = append(r.Candidates[at].Group, g.index)
			continue
		}
		if len(kept) == maxCandidates {
			continue
		}
		if len(kept) > 0 {
			g.odds = min(g.odds, kept[len(kept)-1].odds)
		}
		c := Candidate{Index: g.index, Probability: g.odds, Why: []string{g.why}}
		for _, n := range g.unit.members {
			if (n == g.node) == in.clue.List {
				c.Group = append(c.Group, n.index)
			}
		}
		kept, r.Candidates, total = append(kept, g), append(r.Candidates, c), total+g.odds
	}
	r.None = 1 / total
	for i := range r.Candidates {
		c := &r.Candidates[i]
		c.Probability /= total
		if in.clue.List {
			slices.Sort(c.Group)
			c.Index = c.Group[0]
		}
	}
	switch {
	case len(kept) == 0:
		return r.judged("", in.options)
	case kept[0].fit == misses:
		return r.judged("it lacks some of the locator's words, or adds one that changes their meaning", in.options)
	case len(kept) > 1 && kept[1].fit == kept[0].fit:
		return r.judged("another element fits about as well", in.options)
	default:
		r.Sure = true
		return r
	}
}

func (in *inference) guess(n *node) guess {
	g := guess{node: n, fit: restates, why: "has all the locator's words"}
	head := n.unit.head
	if in.clue.Action != "" && !strings.HasPrefix(in.clue.Action, "expect") && head.kind != plain && head.contains(n) &&
		in.options.allows(head.index) {
		g.node = head
	}
	var share, asked float64
	for _, d := range in.demands {
		switch {
		case in.renamedTo(d, n):
			g.why, share, asked = "renamed in the app's diff", share+1, asked+1
		case len(d.informative) > 0:
			g.fit, share, asked = min(g.fit, in.fit(d, n)), share+in.share(d, n), asked+1
		}
	}
	var hinted float64
	hintFit := misses
	for _, d := range in.hints {
		hinted, hintFit = max(hinted, in.share(d, n)), max(hintFit, in.fit(d, n))
	}
	if asked == 0 {
		g.fit, g.why, share, asked = misses, "has the name that the test gives it", hinted, 1
		if hintFit == restates && head.kind != plain {
			g.fit = extends
		}
	}
	suits := in.suits(g.node)
	if !suits {
		g.fit = misses
	}
	if g.odds = [...]float64{0, extendsOdds, restatesOdds}[g.fit]; g.fit == misses {
		share /= asked
		g.odds, g.why = partialOdds*(share*share+hinted/4)*(0.1+0.9*flag(suits)), "has some of the locator's words"
	}
	e := in.clue.Element
	g.odds *= 1 + hinted/2 + flag(e.Tag == n.Tag)/4 + flag(e.Role != "" && e.Role == n.role)/2 + flag(n == head)/10
	return g
}

func (in *inference) renamedTo(d demand, n *node) bool {
	for _, spelling := range in.to[d.raw] {
		if in.bearers[spelling][n.unit] && slices.Contains(spellings(n.Element), spelling) &&
			(d.label == nil || !in.options.Blind && compare(d.label, newPhrase(spelling), nil) != opposed) {
			return true
		}
	}
	return false
}

// suits reports whether the test's action, and the sort of element that its locator names, fit n.
func (in *inference) suits(n *node) bool {
	if n.Hidden && in.clue.Action != "setInputFiles" {
		return false
	}
	kind := n.unit.head.kind
	switch in.clue.Action {
	case "fill", "clear", "type", "pressSequentially":
		return n.kind == editable
	case "check", "uncheck", "setChecked":
		return n.kind == checkable || strings.HasPrefix(n.role, "menuitem")
	case "selectOption":
		return n.role == "combobox" || n.role == "listbox"
	case "setInputFiles":
		return n.Type == "file"
	}
	role := roleOf(&in.clue.Element)
	if want := roleKinds[role]; want != plain {
		return kindDistance(want, kind) == 0 || kindDistance(want, kind) < 1 && kind != plain
	}
	return role == "" || role == n.role || kind == plain && n.role != "heading"
}

// names returns the labels of n that may be looked at. An identifier is compared with what names a
// control, never with content: total is not the word "Total" beside the amount.
func (in *inference) names(d demand, n *node) []*phrase {
	var out []*phrase
	for _, p := range []*phrase{n.label, n.caption} {
		content := n.text.key != "" && strings.Contains(p.key, n.text.key)
		if p.key != "" && (!content || !in.options.Blind && (n.unit.head.kind != plain || d.label != nil && !n.container)) {
			out = append(out, p)
		}
	}
	return out
}

func ownIdentifiers(n *node) []string {
	out := append(identifiers(n.Element), strings.Fields(n.Class)...)
	if n.ID != "" && counterID.MatchString(n.ID) {
		out = append(out, n.ID)
	}
	if n.Href != "" {
		out = append(out, n.Href)
	}
	return out
}

// share returns the part of a demand's words that n has anywhere.
func (in *inference) share(d demand, n *node) float64 {
	found := 0.0
	names := in.names(d, n)
	for _, w := range d.informative {
		token, known := in.vocabulary.numbers[w]
		found += flag(known && n.bags[nameField].has(token) ||
			slices.ContainsFunc(names, func(p *phrase) bool { return slices.Contains(p.words, w) }))
	}
	return found / float64(len(d.informative))
}

func (in *inference) fit(d demand, n *node) fit {
	best := misses
	for _, name := range in.names(d, n) {
		if d.label != nil {
			best = max(best, in.labelFit(d.label, name, n))
		} else if len(name.words) <= maxLabelWords {
			loose := func(w string) bool { return (looseWords[w] || vagueNouns[w]) && !slices.Contains(d.informative, w) }
			best = max(best, in.wordsFit(d, slices.DeleteFunc(slices.Clone(name.words), loose), n, true))
		}
	}
	if d.label != nil || len(n.bags[nameField])+len(n.bags[keyField]) == 0 {
		return best
	}
	for _, identifier := range ownIdentifiers(n) {
		ws, ok := in.vocabulary.identifiers[identifier]
		if !ok {
			ws = identifierWords(identifier)
			in.vocabulary.identifiers[identifier] = ws
		}
		best = max(best, in.wordsFit(d, ws, n, false))
	}
	if best > misses && n.unit.head.kind != plain && !in.options.Blind &&
		turns(without(d.informative, n.label.words), without(n.label.words, d.informative)) {
		return misses
	}
	return best
}

func (in *inference) labelFit(want, have *phrase, n *node) fit {
	if len(have.words) > 2*maxLabelWords && want.key != have.key {
		return misses
	}
	switch compare(want, have, n.section.words) {
	case identical:
		return restates
	case trimmed:
		return extends
	case renumbered:
		if !slices.ContainsFunc(want.words, isNumber) {
			return extends // a count was added
		}
	case synonymous:
		// A form or a dialog has one button to finish with, whatever it is called.
		if in.clue.Action == "click" && len(want.words) == 1 && finishWords[want.words[0]] && n.role == "button" {
			return extends
		}
	case qualified:
		// Each row's button may now say which row it is for.
		tail := have.words[min(len(want.words), len(have.words)):]
		if n.unit.head.kind != plain && len(tail) > 0 && strings.HasPrefix(have.key, want.key) && !scopeWords.any(tail) &&
			sensesIn(tail) == 0 &&
			len(without(tail, without(n.row.words, words(n.Text)))) == 0 {
			return extends
		}
	}
	return misses
}

// wordsFit compares an identifier from the locator with the words of one of n's identifiers or labels.
// A label may add less than an identifier: its words are not a mere prefix or suffix.
func (in *inference) wordsFit(d demand, have []string, n *node, label bool) fit {
	overlaps := func(w string) bool {
		return slices.ContainsFunc(d.informative, func(want string) bool {
			return strings.Contains(want, w) || strings.Contains(w, want)
		})
	}
	if !slices.ContainsFunc(have, overlaps) || !familyFits(d, have, n) {
		return misses
	}
	own := slices.DeleteFunc(slices.Clone(have), func(w string) bool { return familyOf(w) >= 0 })
	if strings.Join(own, "") == strings.Join(d.informative, "") {
		return restates
	}
	lost, gained := without(d.informative, own), without(own, d.informative)
	switch {
	case len(lost) == len(d.informative), scopeWords.any(gained), sensesIn(gained)&^sensesIn(d.informative) != 0:
		return misses
	case len(lost)+len(gained) == 0:
		return restates
	case len(lost) == 0 && (!label || len(gained) == 1 && sensesIn(d.informative) == 0):
		return extends
	case len(gained) == 0 && sensesIn(lost) == 0 && !scopeWords.any(lost) && surrounds(n, lost, in.vocabulary):
		return extends
	}
	return misses
}

// familyFits reports whether n is the sort of element that the demand names: todo-item is not todo-list.
func familyFits(d demand, have []string, n *node) bool {
	if len(d.families) == 0 {
		return true
	}
	want := d.families[len(d.families)-1]
	var named []int
	for _, w := range have {
		if family := familyOf(w); family >= 0 {
			named = append(named, family)
		}
	}
	kind := n.unit.head.kind
	switch {
	case len(named) > 0 && named[len(named)-1] == want, familyOf(n.role) == want, familyOf(n.Tag) == want:
		return true
	case want == familyOf("button"):
		return kind != plain && kind != editable
	case want == familyOf("input"):
		return kind == editable || kind == checkable
	default:
		return len(named) == 0 && want != familyOf("item") && (kind == plain || want == familyOf("icon"))
	}
}

// surrounds reports whether the words are all said by n's other names or by what holds it, so that
// an identifier could drop them: checkout-submit becomes submit, inside the checkout form.
func surrounds(n *node, ws []string, v *vocabulary) bool {
	return !slices.ContainsFunc(ws, func(w string) bool {
		token, known := v.numbers[w]
		if !known {
			return true
		}
		for at := n; at != nil; at = at.parent {
			if at.bags[nameField].has(token) {
				return false
			}
		}
		return !n.section.bag.has(token) && (n.kind == plain || !n.label.bag.has(token))
	})
}

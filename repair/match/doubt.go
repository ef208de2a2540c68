package match

import "slices"

// contradicts reports whether c, however like the target, shows that it is something else.
func contradicts(p *probe, c *node) bool {
	if inOtherRow(p, c, sameRow/2) {
		return true
	}
	if !p.labelled() || c.label.key == "" {
		return false
	}
	w := p.wording(c)
	return w == opposed || w == qualified && !identified(p, c)
}

// doubtOf returns the reason never to act on c unasked, however well it scores, or "".
// Scores come from likeness; these rules are for the look-alikes that likeness cannot tell apart.
func doubtOf(p *probe, c *node) string {
	if c.Hidden && !p.Hidden {
		return "it is hidden"
	}
	return doubtIdentity(p, c)
}

// hiddenAs reports whether c is evidently the target, but no longer rendered.
func hiddenAs(p *probe, c *node) bool {
	return c.Hidden && !p.Hidden && doubtIdentity(p, c) == "" &&
		(identified(p, c) || keepsRareName(p, c) || p.labelled() && p.wording(c) >= trimmed)
}

func doubtIdentity(p *probe, c *node) string {
	if inOtherRow(p, c, sameRow) {
		return "it is in another row"
	}
	if p.container && !identified(p, c) && !holdsTheSame(p, c) {
		return "it holds other things"
	}
	if kindDistance(p.unit.head.kind, c.unit.head.kind) == 1 && !identified(p, c) &&
		(!p.labelled() || p.wording(c) < trimmed) {
		return "it is another kind of element"
	}
	if p.unit.head.kind != plain && c.unit.head.kind == plain && !identified(p, c) &&
		p.m.rarity[nameField].dice(p.bags[nameField], c.bags[nameField]) == 0 {
		return "it is not a control"
	}
	if p.labelled() && c.label.key != "" {
		return doubtLabel(p, c)
	}
	switch {
	case p.blind && p.captioned() && !keyed(p, c) && !keepsRareNames(p, c) && c.unit.before.key != "" &&
		compare(p.unit.before, c.unit.before, nil) <= unrelated:
		return "the text before it differs"
	case identified(p, c):
		return ""
	case contrary(p, c):
		return "its attributes name something else"
	case p.renamed(c) == 1:
		return ""
	case p.captioned() && !keepsRareName(p, c) && compare(p.unit.before, c.unit.before, nil) < renumbered:
		return "the text before it differs"
	case p.blind && p.unit.head.kind != plain && len(p.rare) > 0 && !keepsRareName(p, c):
		return "its attributes no longer name it"
	case p.blind:
		return ""
	case p.labelled() && !sharesRareName(p, c):
		return "it has no label"
	case !p.container && namedApart(p, c):
		return "its attributes name something else"
	}
	return ""
}

// inOtherRow reports whether the two rows are less alike than the bound, with nothing to outweigh that.
func inOtherRow(p *probe, c *node, bound float64) bool {
	like, known := p.likeRow(c)
	if !known || like >= bound || keyed(p, c) || linked(p, c) {
		return false
	}
	_, rarest := p.m.rarity[nameField].overlap(p.bags[nameField], c.bags[nameField])
	return p.record || rarest < 1
}

func doubtLabel(p *probe, c *node) string {
	switch w := p.wording(c); {
	case w == opposed:
		return "its label means something else"
	case w < trimmed && identified(p, c):
	case w < renumbered, w == renumbered && oneOfSeries(p, c):
		return "its label differs, and no attribute shows that it is the same element"
	case strayed(p, c) && !identified(p, c):
		return "it is in another part of the screen"
	}
	return ""
}

// identified reports whether something that a developer chose, and that nothing else has, ties c to the target.
func identified(p *probe, c *node) bool {
	m := p.m
	if p.renamedItself(c) || keyed(p, c) || linked(p, c) {
		return true
	}
	// Each row repeats the keys of its controls.
	if like, known := p.likeRow(c); known && like >= sameRow &&
		slices.ContainsFunc(p.firm, func(key int32) bool { return c.firm.has(key) && aloneInRow(p, c, key) }) {
		return true
	}
	// A class or an id that is named after the old label, such as save-button.
	for _, word := range p.bags[nameField] {
		if p.label.bag.has(word) && c.bags[nameField].has(word) && m.unique(nameField, word) && labelCarriedBy(p, c) {
			return true
		}
	}
	return false
}

// keyed reports whether the two nodes share an id, test id, name or attribute value that nothing else has.
// In a lone row that shows another record, such a key only names the column.
func keyed(p *probe, c *node) bool {
	own := func(a, b *node, s *screen) bool {
		return slices.ContainsFunc(a.firm, func(key int32) bool {
			return !b.firm.has(key) && s.counts[keyField].of(key) == 1
		})
	}
	if p.labelled() && c.label.key != "" && p.wording(c) < related && own(p.node, c, p.m.old.screen) &&
		own(c, p.node, p.m.current.screen) {
		return false // its label and another of its keys say otherwise
	}
	like, known := p.likeRow(c)
	return slices.ContainsFunc(p.firm, func(key int32) bool {
		return c.firm.has(key) && p.m.unique(keyField, key) && (!known || like >= sameRow || !p.lone)
	})
}

// linked reports whether the two nodes lead to one place: where nothing else does, or with like labels.
func linked(p *probe, c *node) bool {
	if p.link == "" || p.link != c.link {
		return false
	}
	_, inRow := p.likeRow(c)
	same := p.unit.head.Href == c.unit.head.Href
	return p.m.links[c.link] == 1 && (same || !inRow) || same && !inRow && (!p.labelled() || p.wording(c) > unrelated)
}

// labelCarriedBy reports whether c has, in its label or attributes, every word that both the
// target's label and its attributes had.
func labelCarriedBy(p *probe, c *node) bool {
	return !slices.ContainsFunc(p.label.bag, func(word int32) bool {
		return !c.bags[nameField].has(word) && !c.label.bag.has(word) && !looseWords[p.m.vocabulary.tokens[word]]
	})
}

// aloneInRow reports whether no other unit in the row of c has the key.
func aloneInRow(p *probe, c *node, key int32) bool {
	row := c
	for row.parent.Element != nil && row.parent.row == c.row {
		row = row.parent
	}
	return !slices.ContainsFunc(p.m.current.order[row.pre:row.end], func(n *node) bool {
		return n.unit != c.unit && n.firm.has(key)
	})
}

// rareNames returns the words in the attributes of n that few other units of its screen have.
func (m *Matcher) rareNames(n *node, s *screen) []string {
	var out []string
	for _, word := range n.bags[nameField] {
		if w := m.vocabulary.tokens[word]; (s.counts[nameField].of(word) == 1 || senseOf[w] != 0) && !sortWords[w] {
			out = append(out, w)
		}
	}
	return out
}

func sharesRareName(p *probe, c *node) bool {
	_, named := p.m.rarity[nameField].overlap(p.names, c.bags[nameField])
	_, labelled := p.m.rarity[nameField].overlap(p.bags[nameField], c.label.bag)
	return max(named, labelled) >= 0.4
}

// namedApart reports whether each node has a name of its own that the other lacks, as icon-print and icon-share do.
// After a change of library, classes name nothing but the icons of buttons.
func namedApart(p *probe, c *node) bool {
	if len(p.rare) == 0 || p.restyled && len(p.firm) == 0 && p.unit.head.kind != pressable &&
		p.m.rarity[styleField].dice(p.bags[styleField], c.bags[styleField]) == 0 {
		return false
	}
	theirs := p.m.rareNames(c, p.m.current.screen)
	return len(theirs) > 0 && len(without(p.rare, theirs)) == len(p.rare) && sensesIn(p.rare)&sensesIn(theirs) == 0 &&
		(p.blind || len(without(p.rare, c.label.words)) == len(p.rare))
}

// contrary reports whether the attributes of the two nodes say opposite things, as error and success do.
func contrary(p *probe, c *node) bool {
	ours, theirs := p.rare, p.m.rareNames(c, p.m.current.screen)
	if !p.blind && !p.container {
		ours, theirs = slices.Concat(ours, p.label.words), slices.Concat(theirs, c.label.words)
	}
	return turns(without(ours, theirs), without(theirs, ours))
}

// oneOfSeries reports whether a number is what tells the target, or c, from another unit: Page 2, Page 3.
func oneOfSeries(p *probe, c *node) bool {
	alike := func(n *node, s *screen) bool {
		return slices.ContainsFunc(s.units, func(u *unit) bool {
			h := u.head
			return u != n.unit && h.Tag == n.unit.head.Tag && len(h.label.words) == len(n.label.words) &&
				compare(n.label, h.label, nil) == renumbered
		})
	}
	return alike(p.node, p.m.old.screen) || alike(c, p.m.current.screen)
}

// strayed reports whether c is in another dialog, form or region, and has a label that any of them
// may have: the Save of another form.
func strayed(p *probe, c *node) bool {
	distinct := slices.ContainsFunc(p.label.words, func(w string) bool { return senseOf[w] == 0 && !looseWords[w] })
	if p.section.key == "" || c.section.key == "" || compare(p.section, c.section, nil) >= synonymous ||
		distinct && p.wording(c) == identical && !p.m.old.repeats(p.node) {
		return false
	}
	section := func(n *node) *node {
		at := n
		for at.parent != nil && (at.Element == nil || at.section == n.section) {
			at = at.parent
		}
		return at
	}
	return p.m.contents(section(p.node), section(c)) <= 0.5
}

// doubled reports whether a target that was one of a kind now has two counterparts that only their places tell apart.
func doubled(p *probe, a, b *node) bool {
	m, x, y := p.m, a.unit.head, b.unit.head
	return m.old.whole && p.labelled() && !m.old.repeats(p.node) && x.label.key == y.label.key && x.Hidden == y.Hidden &&
		x.attributes == y.attributes && x.ID == y.ID && x.Class == y.Class && x.row == y.row &&
		m.current.home(a.unit) == m.current.home(b.unit)
}

// holdsTheSame reports whether c is the target container by its own name or by what is inside it.
func holdsTheSame(p *probe, c *node) bool {
	if p.row.key == p.text.key && p.row.key != "" {
		return p.m.likeRecord(p.text.bag, c.text.bag) >= sameRow
	}
	return p.m.old.named.in(p.node) == 0 || p.m.contents(p.node, c) >= 0.5 || keepsRareName(p, c) ||
		p.m.rarity[labelField].dice(p.text.bag, c.text.bag) >= 0.7 || p.labelled() && p.wording(c) >= renumbered ||
		p.renamed(c) == 1
}

func keepsRareName(p *probe, c *node) bool {
	return len(without(p.rare, p.m.rareNames(c, p.m.current.screen))) < len(p.rare)
}

func keepsRareNames(p *probe, c *node) bool {
	return len(p.rare) > 0 && len(without(p.rare, p.m.rareNames(c, p.m.current.screen))) == 0
}

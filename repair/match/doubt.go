package match

import "slices"

// doubt returns the reason never to act on c unasked, however well it scores, or "".
// Scores come from likeness; these rules are for the look-alikes that likeness cannot tell apart.
func (p *probe) doubt(c *node) string {
	if c.Hidden && !p.Hidden {
		return "it is hidden"
	}
	if like, known := p.likeRow(c); known && like < sameRow && !p.keyed(c) {
		return "it is in another row"
	}
	if p.container && p.row.key == p.text.key && p.row.key != "" && !p.identified(c) &&
		p.m.rarity[rowField].dice(p.text.bag, c.text.bag) < sameRow {
		return "it is another row"
	}
	if kindDistance(p.unit.head.kind, c.unit.head.kind) == 1 && !p.identified(c) && (!p.labelled() || p.wording(c) < trimmed) {
		return "it is another kind of element"
	}
	if p.labelled() && c.label.key != "" {
		return p.doubtLabel(c)
	}
	switch {
	case p.identified(c):
		return ""
	case p.contrary(c):
		return "its attributes name something else"
	case p.renamed(c) == 1:
		return ""
	case p.blind:
		return p.doubtBlind(c)
	case p.labelled() && !p.sharesRareName(c):
		return "it has no label"
	case !p.container && p.namedApart(c):
		return "its attributes name something else"
	}
	return ""
}

// doubtBlind is for what a new element in the target's place would show, its text aside.
func (p *probe) doubtBlind(c *node) string {
	if len(p.rare) > 0 && len(without(p.rare, p.m.rareNames(c, p.m.current.screen))) < len(p.rare) {
		return ""
	}
	if p.unit.captioned && !p.container && compare(p.unit.before, c.unit.before, nil) < renumbered {
		return "the text before it differs"
	}
	if p.unit.head.kind != plain && len(p.rare) > 0 {
		return "its attributes no longer name it"
	}
	return ""
}

func (p *probe) doubtLabel(c *node) string {
	switch w := p.wording(c); {
	case w == opposed:
		return "its label means something else"
	case w < trimmed && p.identified(c):
	case w < renumbered, w == renumbered && p.oneOfSeries(c):
		return "its label differs, and no attribute shows that it is the same element"
	case p.strayed(c) && !p.identified(c):
		return "it is in another part of the screen"
	}
	return ""
}

// identified reports whether something that a developer chose, and that nothing else has, ties c to the target.
func (p *probe) identified(c *node) bool {
	m := p.m
	if p.renamedItself(c) || p.keyed(c) || p.link != "" && p.link == c.link && (m.links[c.link] == 1 || p.Href == c.Href && p.likeWords(c)) {
		return true
	}
	// Each row repeats the keys of its controls.
	if like, known := p.likeRow(c); known && like >= sameRow &&
		slices.ContainsFunc(p.firm, func(key int32) bool { return c.firm.has(key) && p.aloneInRow(c, key) }) {
		return true
	}
	// A class or an id that is named after the old label, such as save-button.
	for _, word := range p.bags[nameField] {
		if p.label.bag.has(word) && c.bags[nameField].has(word) && m.unique(nameField, word) && p.labelCarriedBy(c) {
			return true
		}
	}
	return false
}

// keyed reports whether the two nodes share an id, test id, name or attribute value that nothing else has.
// In a lone row that shows another record, such a key only names the column.
func (p *probe) keyed(c *node) bool {
	like, known := p.likeRow(c)
	return slices.ContainsFunc(p.firm, func(key int32) bool {
		return c.firm.has(key) && p.m.unique(keyField, key) && (!known || like >= sameRow/2 || p.m.old.labels[p.label.key] > 1)
	})
}

func (p *probe) likeWords(c *node) bool { return !p.labelled() || p.wording(c) > unrelated }

// labelCarriedBy reports whether c has, in its label or attributes, every word that both the
// target's label and its attributes had.
func (p *probe) labelCarriedBy(c *node) bool {
	return !slices.ContainsFunc(p.label.bag, func(word int32) bool {
		return !c.bags[nameField].has(word) && !c.label.bag.has(word) && !looseWords[p.m.vocabulary.tokens[word]]
	})
}

// aloneInRow reports whether no other unit in the row of c has the key.
func (p *probe) aloneInRow(c *node, key int32) bool {
	row := c
	for row.parent.Element != nil && row.parent.row == c.row {
		row = row.parent
	}
	return !slices.ContainsFunc(p.m.current.order[row.pre:row.end], func(n *node) bool { return n.unit != c.unit && n.firm.has(key) })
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

func (p *probe) sharesRareName(c *node) bool {
	_, named := p.m.rarity[nameField].overlap(p.names, c.bags[nameField])
	_, labelled := p.m.rarity[nameField].overlap(p.bags[nameField], c.label.bag)
	return max(named, labelled) >= 0.5
}

// namedApart reports whether each node has a name of its own that the other lacks, as icon-print and icon-share do.
func (p *probe) namedApart(c *node) bool {
	if len(p.rare) == 0 {
		return false
	}
	theirs := p.m.rareNames(c, p.m.current.screen)
	return len(theirs) > 0 && len(without(p.rare, theirs)) == len(p.rare) && sensesIn(p.rare)&sensesIn(theirs) == 0 &&
		(p.blind || len(without(p.rare, c.label.words)) == len(p.rare))
}

// contrary reports whether the attributes of the two nodes say opposite things, as error and success do.
func (p *probe) contrary(c *node) bool {
	ours, theirs := p.rare, p.m.rareNames(c, p.m.current.screen)
	if !p.blind && !p.container {
		ours, theirs = slices.Concat(ours, p.label.words), slices.Concat(theirs, c.label.words)
	}
	return turns(without(ours, theirs), without(theirs, ours))
}

// oneOfSeries reports whether a number is what tells the target, or c, from another unit: Page 2, Page 3.
func (p *probe) oneOfSeries(c *node) bool {
	alike := func(n *node, s *screen) bool {
		return slices.ContainsFunc(s.units, func(u *unit) bool {
			h := u.head
			return u != n.unit && h.Tag == n.unit.head.Tag && len(h.label.words) == len(n.label.words) && compare(n.label, h.label, nil) == renumbered
		})
	}
	return alike(p.node, p.m.old.screen) || alike(c, p.m.current.screen)
}

// strayed reports whether c is under another heading although the target's own is still there, and
// has a label that any part of a screen may have: the Save of another form.
func (p *probe) strayed(c *node) bool {
	if p.section.key == "" || c.section.key == "" || p.section.key == c.section.key ||
		slices.ContainsFunc(p.label.words, func(w string) bool { return senseOf[w] == 0 && !looseWords[w] }) && p.wording(c) == identical {
		return false
	}
	if p.m.sharing(p.home, p.m.current.home(c.unit), true) >= 0.5 && compare(p.section, c.section, nil) >= related {
		return false
	}
	return compare(p.section, c.section, nil) < synonymous
}

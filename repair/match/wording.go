package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

// wording is how a new label relates to an old one, from worst to best.
type wording int

const (
	opposed    wording = iota // Save, Delete
	unrelated                 // Download, Share
	qualified                 // Export as PDF, Export: a look-alike that does something else
	related                   // Daily alert, Daily digest
	renumbered                // Cart (2), Cart (3)
	synonymous                // OK, Save
	trimmed                   // Save changes, Save
	identical                 // but for case, punctuation and plurals
)

// contraries are the pairs of senses of which one is never a rewording of the other.
const contraries = `save/cancel save/delete save/discard save/back save/clear next/back next/cancel next/delete
	add/delete add/cancel edit/delete archive/delete cancel/delete open/cancel send/cancel send/delete show/hide enable/disable
	start/stop success/failed signin/signout signin/signup signup/signout upload/download import/export undo/redo in/out
	up/down left/right increase/decrease ascending/descending copy/cut copy/paste`

var (
	senseOf, contraryOf = indexSenses()
	looseWords          = setOf(lexicon.LooseWords)
	vagueNouns          = setOf(lexicon.VagueNouns)
	fieldNouns          = setOf(lexicon.FieldNouns)
	scopeWords          = setOf(lexicon.ScopeWords)
)

func indexSenses() (senseOf map[string]uint64, contraryOf map[uint64]uint64) {
	senseOf, contraryOf = map[string]uint64{}, map[uint64]uint64{}
	for i, line := range lexicon.Senses {
		for _, w := range words(line) {
			senseOf[w] = 1 << i
		}
	}
	for pair := range strings.FieldsSeq(contraries) {
		a, b, _ := strings.Cut(pair, "/")
		contraryOf[senseOf[a]] |= senseOf[b]
		contraryOf[senseOf[b]] |= senseOf[a]
	}
	return senseOf, contraryOf
}

// maxLabelWords is the length past which a text is content, and no longer a name.
const maxLabelWords = 12

// phrase is a label, ready to be compared.
type phrase struct {
	raw    string
	words  []string
	key    string // equal for identical labels
	senses uint64
	bag    bag
}

// shortcut matches the keys that a menu or a tooltip shows after a label.
var shortcut = regexp.MustCompile(`[ (\[]+(((?i:ctrl|cmd|alt|shift|meta|mod) ?[-+] ?|[⌘⇧⌥⌃] ?\+? ?)+\S+)$`)

func newPhrase(text string) *phrase {
	raw := strings.TrimSpace(text)
	text = raw
	if len(raw) <= maxIdentifier && strings.ContainsAny(raw, "+-⌘⇧⌥⌃") {
		if at := shortcut.FindStringIndex(raw); at != nil {
			text = raw[:at[0]]
		}
	}
	ws := words(text)
	if len(ws) == 0 && raw != "" {
		ws = []string{raw} // a symbol, like + or ×
	}
	p := &phrase{raw: raw, words: ws}
	if len(ws) <= maxLabelWords {
		p.words = joinCompounds(ws)
		p.senses = sensesIn(p.words)
	}
	var key strings.Builder
	key.Grow(len(text))
	for i, w := range p.words {
		if i > 0 && isNumber(w) && isNumber(p.words[i-1]) {
			key.WriteByte('.')
		}
		key.WriteString(w)
	}
	p.key = key.String()
	return p
}

func joinCompounds(ws []string) []string {
	if !slices.ContainsFunc(ws, func(w string) bool { return w == "sign" || w == "mail" || strings.HasPrefix(w, "log") }) {
		return ws
	}
	return strings.Fields(lexicon.Compounds.Replace(" " + strings.Join(ws, " ") + " "))
}

func sensesIn(ws []string) (set uint64) {
	for _, w := range ws {
		set |= senseOf[w]
	}
	return set
}

// numeric reports whether the phrase is a value, such as an amount or a date, and not a name.
func (p *phrase) numeric() bool {
	numbers := 0
	for _, w := range p.words {
		if isNumber(w) {
			numbers++
		}
	}
	return numbers > 0 && len(p.words)-numbers < numbers
}

// compare says how b relates to a. Words of the context, such as a dialog's title, may come and go.
func compare(a, b *phrase, context []string) wording {
	if a.key == b.key {
		return identical
	}
	lost, gained := without(a.words, b.words), without(b.words, a.words)
	if turns(lost, gained) {
		return opposed
	}
	shared := len(a.words) - len(lost)
	loose := func(w string) bool {
		return looseWords[w] || shared > 0 && senseOf[w] == 0 && !scopeWords[w] && !isNumber(w) && slices.Contains(context, w)
	}
	kept := slices.ContainsFunc(without(a.words, lost), func(w string) bool { return !looseWords[w] })
	lost, gained = slices.DeleteFunc(lost, loose), slices.DeleteFunc(gained, loose)
	changed := slices.Concat(lost, gained)
	switch {
	case kept && vagueNouns.all(changed) && (len(lost) == 0 || len(gained) == 0):
		if reversed(a, b) {
			return qualified
		}
		return trimmed
	case kept && !slices.ContainsFunc(changed, func(w string) bool { return !isNumber(w) }):
		return renumbered
	case interchangeable(lost, gained), a.key == "ok" && len(b.words) == 1 && slices.Contains(context, b.key):
		return synonymous
	case !kept:
		return unrelated
	case len(gained) == 0 && heads(b, a), len(lost) == 0 && heads(a, b):
		return trimmed
	case scopeWords.any(a.words) || scopeWords.any(b.words) || len(lost) == 0 || len(gained) == 0:
		return qualified
	default:
		return related
	}
}

// turns reports whether trading the lost words for the gained ones turns the meaning round.
func turns(lost, gained []string) bool {
	now := sensesIn(gained) &^ sensesIn(lost)
	for _, w := range lost {
		if sense := senseOf[w]; contraryOf[sense]&now != 0 && sensesIn(gained)&sense == 0 {
			return true
		}
	}
	negates := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(w string) bool {
			return w == "not" || w == "don" || len(w) > 4 && strings.HasPrefix(w, "un") && slices.Contains(b, w[2:])
		})
	}
	return len(lost)+len(gained) <= maxLabelWords && (negates(lost, gained) || negates(gained, lost))
}

// reversed tells "A to Z" from "Z to A", which have the same words.
func reversed(a, b *phrase) bool {
	i, j := slices.Index(a.words, "to"), slices.Index(b.words, "to")
	return i > 0 && j > 0 && i+1 < len(a.words) && a.words[i+1] == b.words[j-1]
}

func interchangeable(lost, gained []string) bool {
	plain := func(w string) bool { return senseOf[w] == 0 && !vagueNouns[w] }
	return sensesIn(lost) != 0 && sensesIn(lost) == sensesIn(gained) && !slices.ContainsFunc(lost, plain) &&
		!slices.ContainsFunc(gained, plain)
}

// heads reports whether short is the distinctive start of long: what follows it is an aside after a
// dash, or a tail that adds neither a scope nor another action to a name that stands alone.
func heads(short, long *phrase) bool {
	n := len(short.words)
	if n >= len(long.words) || !slices.Equal(short.words, long.words[:n]) {
		return false
	}
	tail := long.words[n:]
	for _, mark := range []string{" - ", " – ", " — ", " | "} {
		if head, _, ok := strings.Cut(long.raw, mark); ok && len(words(head)) == n && len(tail) > 1 {
			return true
		}
	}
	if scopeWords.any(tail) || sensesIn(tail) != 0 || slices.ContainsFunc(tail, isNumber) {
		return false
	}
	nouns := 0
	for _, w := range short.words {
		if senseOf[w] == 0 && !looseWords[w] && !scopeWords[w] {
			nouns++
		}
	}
	return nouns >= 2 || short.senses == 0 && fieldNouns.all(tail)
}

package match

import (
	"math"
	"slices"
	"strings"
)

// bag is a sorted set of tokens, each known by its number in a vocabulary.
type bag []int32

func union(a, b bag) bag {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	out := slices.Concat(a, b)
	slices.Sort(out)
	return slices.Compact(out)
}

func (b bag) hash() uint64 {
	h := uint64(1)
	for _, token := range b {
		h = h*1_000_003 + uint64(token)
	}
	return h
}

func (b bag) has(token int32) bool {
	_, ok := slices.BinarySearch(b, token)
	return ok
}

// vocabulary numbers the tokens of both screens, and remembers the texts that it has read.
type vocabulary struct {
	numbers     map[string]int32
	tokens      []string
	phrases     map[string]*phrase
	classes     map[string]classList
	identifiers map[string][]string // see identifierWords
}

// classList is a class attribute without its utility and state classes.
type classList struct{ names, words bag }

func newVocabulary() *vocabulary {
	return &vocabulary{numbers: map[string]int32{}, phrases: map[string]*phrase{}, classes: map[string]classList{},
		identifiers: map[string][]string{}}
}

func (v *vocabulary) bag(tokens []string) bag {
	if len(tokens) == 0 {
		return nil
	}
	b := make(bag, len(tokens))
	for i, token := range tokens {
		n, ok := v.numbers[token]
		if !ok {
			n = int32(len(v.tokens))
			v.numbers[token], v.tokens = n, append(v.tokens, token)
		}
		b[i] = n
	}
	slices.Sort(b)
	return slices.Compact(b)
}

// phrase returns the same phrase for the same text. An empty text gives one with no words.
func (v *vocabulary) phrase(text string) *phrase {
	p, ok := v.phrases[text]
	if !ok && masked(text) {
		return &phrase{key: text}
	}
	if !ok {
		p = newPhrase(text)
		p.bag = v.bag(p.words)
		v.phrases[text] = p
	}
	return p
}

func (v *vocabulary) classList(attribute string) classList {
	list, ok := v.classes[attribute]
	if !ok {
		var names, ws []string
		for class := range strings.FieldsSeq(attribute) {
			if parts := nameWords(class); utilityClass.MatchString(class) || len(parts) > 0 && stateWords[parts[len(parts)-1]] {
				continue
			}
			names, ws = append(names, class), append(ws, tellingWords(class)...)
		}
		list = classList{v.bag(names), v.bag(ws)}
		v.classes[attribute] = list
	}
	return list
}

// census counts, for each token, the controls of a screen that have it.
type census []int32

func (c *census) add(b bag) {
	if len(b) > 0 && int(b[len(b)-1]) >= len(*c) {
		*c = append(*c, make(census, int(b[len(b)-1])+1-len(*c))...)
	}
	for _, token := range b {
		(*c)[token]++
	}
}

func (c census) of(token int32) int32 {
	if int(token) < len(c) {
		return c[token]
	}
	return 0
}

// rarity weighs each token: 1 if neither screen has it twice, and less the more common it is.
type rarity []float64

func newRarity(size int, old, current census, steepness float64) rarity {
	r := make(rarity, size)
	for i := range r {
		r[i] = 1
		if n := max(old.of(int32(i)), current.of(int32(i))); n > 1 {
			r[i] = math.Pow(float64(n), -steepness)
		}
	}
	return r
}

// overlap returns the weighted Dice coefficient of two bags, and the weight of the rarest token in both.
func (r rarity) overlap(a, b bag) (dice, rarest float64) {
	var shared float64
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, rarest = shared+r[a[i]], max(rarest, r[a[i]])
			i, j = i+1, j+1
		}
	}
	if shared == 0 {
		return 0, 0
	}
	return 2 * shared / (r.sum(a) + r.sum(b)), rarest
}

func (r rarity) dice(a, b bag) float64 {
	dice, _ := r.overlap(a, b)
	return dice
}

// cover returns the weighted share of a that b holds.
func (r rarity) cover(a, b bag) float64 {
	var shared float64
	for _, token := range a {
		if b.has(token) {
			shared += r[token]
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / r.sum(a)
}

func (r rarity) sum(b bag) (total float64) {
	for _, token := range b {
		total += r[token]
	}
	return total
}

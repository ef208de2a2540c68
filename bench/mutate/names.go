package main

import (
	"math/rand/v2"
	"strings"
)

var (
	namePrefixes = []string{"app", "ui", "c", "js", "ds", "site"}
	nameSuffixes = []string{"v2", "el", "main", "new", "root", "view"}
	nameWords    = []string{
		"panel", "entry", "slot", "block", "unit", "tile", "region", "piece", "holder", "cell", "widget", "segment",
	}
)

// newName returns a name such as a developer or a build tool would give: a similar, an unrelated or a hashed one.
// A prefix, which ends in a hyphen, gives another prefix.
func newName(r *rand.Rand, old string) string {
	if stem, isPrefix := strings.CutSuffix(old, "-"); isPrefix {
		return pick(r, []string{pick(r, namePrefixes) + stem, hash(r, 3), stem + "2"}) + "-"
	}
	words := strings.FieldsFunc(old, func(c rune) bool { return c == '-' || c == '_' })
	last := len(words) - 1
	switch style := r.IntN(8); {
	case style == 0:
		return pick(r, namePrefixes) + "-" + old
	case style == 1 && last > 0 && !strings.Contains(old, "__"):
		return strings.Join(words[:last], "-") + "__" + words[last]
	case style == 2 && last > 0:
		return strings.Join(words[:last], "-") + "-" + pick(r, nameWords) + "-" + words[last]
	case style <= 3:
		return old + "-" + pick(r, nameSuffixes)
	case style <= 5:
		return pick(r, namePrefixes) + "-" + pick(r, nameWords) + "-" + pick(r, nameWords)
	case style == 6:
		return "_" + strings.Join(words, "_") + "_" + hash(r, 5)
	default:
		return "css-" + hash(r, 7)
	}
}

// hash returns random letters and digits, of which the first is a letter.
func hash(r *rand.Rand, length int) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	name := []byte{pick(r, []byte(letters))}
	for len(name) < length {
		name = append(name, pick(r, []byte(letters+"0123456789")))
	}
	return string(name)
}

func pick[T any](r *rand.Rand, list []T) T {
	return list[r.IntN(len(list))]
}

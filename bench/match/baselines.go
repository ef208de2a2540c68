package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/match"
)

// similo is the weighted sum of Nass, Alégroth, Feldt and co-authors: 1.5 for the properties that
// they found stable, 0.5 for the others.
func similo(q question) reply {
	a := q.target
	return rankBy(q.current, func(b match.Element) float64 {
		stable := same(a.Tag, b.Tag) + same(a.Name, b.Name) + same(a.ID, b.ID) + like(a.Text, b.Text) +
			sharedWords(a.NeighborText, b.NeighborText)
		rest := like(a.Class, b.Class) + like(a.Href, b.Href) + like(a.Alt, b.Alt) + like(a.XPath, b.XPath) +
			like(a.IDXPath, b.IDXPath) +
			ratio(float64(a.Width*a.Height), float64(b.Width*b.Height)) +
			ratio(float64(a.Width)/float64(max(a.Height, 1)), float64(b.Width)/float64(max(b.Height, 1))) +
			max(1-math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y))/100, 0)
		if isButton(a) == isButton(b) {
			rest++
		}
		return 1.5*stable + 0.5*rest
	})
}

// xpathDistance prefers the candidate whose XPath is the fewest edits from the old one.
func xpathDistance(q question) reply {
	return rankBy(q.current, func(b match.Element) float64 { return -float64(editDistance(q.target.XPath, b.XPath)) })
}

// rankBy returns the ten best. Neither baseline can refuse, so each is always sure.
func rankBy(candidates []match.Element, score func(match.Element) float64) reply {
	scores, order := make([]float64, len(candidates)), make([]int, len(candidates))
	for i, c := range candidates {
		scores[i], order[i] = score(c), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return reply{Ranking: order[:min(len(order), 10)], Sure: len(order) > 0}
}

func same(a, b string) float64 {
	if a != "" && strings.EqualFold(a, b) {
		return 1
	}
	return 0
}

func like(a, b string) float64 {
	if a == "" || b == "" {
		return 0
	}
	return 1 - float64(editDistance(strings.ToLower(a), strings.ToLower(b)))/float64(max(len(a), len(b)))
}

func ratio(a, b float64) float64 {
	if a <= 0 || b <= 0 {
		return 0
	}
	return min(a, b) / max(a, b)
}

func sharedWords(a, b string) float64 {
	x, y := strings.Fields(strings.ToLower(a)), strings.Fields(strings.ToLower(b))
	shared := 0
	for _, w := range x {
		if slices.Contains(y, w) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(x), len(y), 1))
}

func isButton(e match.Element) bool {
	return e.Tag == "button" || e.Role == "button" || e.Tag == "input" && (e.Type == "submit" || e.Type == "button") ||
		e.Tag == "a" && (strings.Contains(e.Class, "btn") || strings.Contains(e.Class, "button"))
}

// editDistance is Levenshtein's, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

package prompt

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
)

// lineRoom keeps one long line, such as minified code, from taking the room of all others.
const lineRoom = 60

var (
	word       = regexp.MustCompile(`[\pL\pN]{2,}`)
	stackFrame = regexp.MustCompile(`^at \S.*:\d+`)
	diffHeader = regexp.MustCompile(`^(diff --git |index |--- |@@)`)
)

// Cut shortens a text to a number of tokens.
func Cut(text string, room int) string {
	if chat.Tokens(text) <= room {
		return text
	}
	runes := []rune(text)
	n := sort.Search(len(runes), func(i int) bool { return chat.Tokens(string(runes[:i+1])+"…") > room })
	return string(runes[:n]) + "…"
}

// Fit returns as many of the first lines as the room holds.
func Fit(lines []string, room int) []string {
	for i, line := range lines {
		room -= chat.Tokens(line + "\n")
		if room < 0 {
			return lines[:i]
		}
	}
	return lines
}

// Tail returns as many of the last lines as the room holds.
func Tail(text string, room int) string {
	lines := strings.Split(text, "\n")
	slices.Reverse(lines)
	lines = Fit(lines, room)
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// compact returns the lines that are not blank, without their indentation.
func compact(text string, room int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = Flat(line)
		if line != "" {
			lines = append(lines, Cut(line, min(room-1, lineRoom)))
		}
	}
	return lines
}

// Log keeps the start of an error log, without stack frames and repeated lines.
func Log(log string, room int) string {
	seen := map[string]bool{}
	lines := slices.DeleteFunc(compact(log, room), func(line string) bool {
		again := seen[line]
		seen[line] = true
		return again || stackFrame.MatchString(line)
	})
	return strings.Join(Fit(lines, room), "\n")
}

// Source keeps the first line, which holds the test's title, and those nearest to the step.
func Source(source, step string, room int) string {
	lines := compact(source, room)
	if len(lines) == 0 {
		return ""
	}
	shared := likeness(lines, step)
	at := slices.Index(shared, slices.Max(shared))
	return keep(lines, room, func(i int) float64 {
		if i == 0 {
			return -0.5
		}
		return -float64(max(i-at, at-i))
	})
}

// Diff keeps the lines that are most about the topic, and their neighbours.
func Diff(diff, topic string, room int) string {
	lines := slices.DeleteFunc(compact(diff, room), diffHeader.MatchString)
	shared := likeness(lines, topic)
	return keep(lines, room, func(i int) float64 {
		var worth float64
		for j := max(0, i-3); j < min(len(lines), i+4); j++ {
			worth = max(worth, shared[j]/float64(1+max(i-j, j-i)))
		}
		if lines[i][0] == '+' || lines[i][0] == '-' {
			return 2*worth + 1e-6
		}
		return worth
	})
}

// likeness scores each line by the words of the topic that it holds. Rare words count most.
func likeness(lines []string, topic string) []float64 {
	holders := map[string][]int{}
	wanted := word.FindAllString(strings.ToLower(topic), 100)
	for i, line := range lines {
		for _, w := range word.FindAllString(strings.ToLower(line), -1) {
			if held := holders[w]; slices.Contains(wanted, w) && (len(held) == 0 || held[len(held)-1] != i) {
				holders[w] = append(held, i)
			}
		}
	}
	scores := make([]float64, len(lines))
	for _, w := range wanted {
		for _, i := range holders[w] {
			scores[i] += 1 / float64(len(holders[w]))
		}
	}
	return scores
}

// keep returns the worthiest lines that fit, in their order, with a mark where some are left out.
func keep(lines []string, room int, worth func(int) float64) string {
	order, worths := make([]int, len(lines)), make([]float64, len(lines))
	for i := range lines {
		order[i], worths[i] = i, worth(i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worths[b], worths[a]) })
	ranked := make([]string, len(lines))
	for rank, i := range order {
		ranked[rank] = lines[i]
	}
	var kept []string
	next := 0
	for _, i := range slices.Sorted(slices.Values(order[:len(Fit(ranked, room))])) {
		if i > next {
			kept = append(kept, "…")
		}
		kept, next = append(kept, lines[i]), i+1
	}
	return strings.Join(kept, "\n")
}

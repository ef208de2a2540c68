package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// tally counts one method's answers on one set.
type tally struct{ present, top1, top10, sureRight, sureWrong, gone, refused int }

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *tally) add(t trial, r reply) {
	if len(t.accept) == 0 {
		s.gone++
		s.refused += count(!r.Sure)
		return
	}
	at := slices.IndexFunc(r.Ranking, func(i int) bool { return slices.Contains(t.accept, i) })
	s.present++
	s.top1 += count(at == 0)
	s.top10 += count(at >= 0)
	s.sureRight += count(r.Sure && at == 0)
	s.sureWrong += count(r.Sure && at != 0)
}

func (s tally) String() string {
	percent := func(n, of int) float64 { return 100 * float64(n) / float64(max(of, 1)) }
	return fmt.Sprintf("%.1f | %.1f | %.1f | %.1f | %.1f", percent(s.top1, s.present), percent(s.top10, s.present),
		percent(s.sureRight, s.present), percent(s.sureWrong, s.present), percent(s.refused, s.gone))
}

// calibration counts first picks, and the right ones, in bands of probability.
type calibration [5]struct{ picks, right int }

func (c *calibration) add(t trial, r reply) reply {
	if len(r.Ranking) > 0 {
		band := &c[min(int(r.probability*float64(len(c))), len(c)-1)]
		band.picks++
		band.right += count(slices.Contains(t.accept, r.Ranking[0]))
	}
	return r
}

func (c *calibration) String() string {
	table := "| Probability of the first pick | Picks | Right |\n| --- | --- | --- |\n"
	for i, band := range c {
		table += fmt.Sprintf("| %d to %d%% | %d | %d%% |\n", 100*i/len(c), 100*(i+1)/len(c), band.picks,
			100*band.right/max(band.picks, 1))
	}
	return table
}

// report prints, in Markdown, every method's figures on every set and on generated apps that
// training has not seen, then how well the cross-validated probabilities hold.
func report(out io.Writer, trials []trial) error {
	held := crossValidate(trials)
	var bands calibration
	rows := []struct {
		name   string
		answer func(trial) reply
	}{
		{"darn, cross-validated", func(t trial) reply { return bands.add(t, darn(held[t.site])(t.question)) }},
		{"darn, shipped weights", func(t trial) reply { return darn(nil)(t.question) }},
		{"Similo", func(t trial) reply { return similo(t.question) }},
		{"XPath edit distance", func(t trial) reply { return xpathDistance(t.question) }},
	}
	sets := map[string][]trial{}
	for _, t := range slices.Concat(trials, generate(testSeed, testApps)) {
		sets[t.set] = append(sets[t.set], t)
	}
	var table strings.Builder
	table.WriteString("| Set (present, gone) | Method | Top 1 | Top 10 | Sure, right | Sure, " +
		"wrong | Refused when gone |\n" + strings.Repeat("| --- ", 7) + "|\n")
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		first := sets[set][0]
		for i, row := range rows {
			if i == 0 && held[first.site] == nil || i > 1 && first.blind {
				continue
			}
			var s tally
			for _, t := range sets[set] {
				s.add(t, row.answer(t))
			}
			fmt.Fprintf(&table, "| %s (%d, %d) | %s | %s |\n", set, s.present, s.gone, row.name, s)
		}
	}
	_, err := io.WriteString(out, table.String()+"\n"+bands.String())
	return err
}

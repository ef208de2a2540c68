package report

import "slices"

// row tells apart the results that have one name in a report: rows of data, or tests that are namesakes.
type row struct {
	// line is where the test is declared, if an exact report tells. rank counts the results there, worst first.
	line, rank int
}

// numberRows gives each result the row by which other reports of it are found. Reports of one run may list rows in
// different orders, so the worst in one is taken for the worst in another. ends holds where each report ends in all.
func numberRows(all []result, ends []int) {
	reports, repeated := make([]map[identity][]*result, len(ends)), map[identity]bool{}
	start := 0
	for n, end := range ends {
		reports[n] = map[identity][]*result{}
		for i := start; i < end; i++ {
			id := all[i].identity(all[i].File)
			if reports[n][id] = append(reports[n][id], &all[i]); len(reports[n][id]) > 1 {
				repeated[id] = true
			}
		}
		start = end
	}
	// lines holds the line of each row in the first exact report, which the others borrow.
	lines := map[identity][]int{}
	for _, exact := range []bool{true, false} {
		for _, report := range reports {
			for id, rows := range report {
				if repeated[id] && rows[0].exact() == exact {
					lines[id] = rank(rows, lines[id])
				}
			}
		}
	}
}

// rank numbers one report's results of one name. It returns lines, with any that only this report tells.
func rank(rows []*result, lines []int) []int {
	slices.SortStableFunc(rows, func(a, b *result) int { return severity(b.Status) - severity(a.Status) })
	counts := map[int]int{}
	for i, res := range rows {
		switch {
		case res.exact():
			if res.row.line = res.Line; i == len(lines) {
				lines = append(lines, res.Line)
			}
		case i < len(lines):
			res.row.line = lines[i]
		}
		res.row.rank = counts[res.row.line]
		counts[res.row.line]++
	}
	return lines
}

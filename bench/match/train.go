package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/darn-ci/darn/repair/match"
)

const (
	// stiffness is how strongly each weight is held to its prior.
	stiffness = 1.0
	// generatedShare is what a generated trial counts for, against a recorded one.
	generatedShare = 0.3
	// shortlist is the number of wrong candidates kept for each trial: the best under the priors.
	shortlist = 50
)

// example is a trial as numbers. Its first row is "none of these", whose features are all zero.
type example struct {
	rows   [][]float64
	right  []bool
	weight float64
	site   string
	blind  bool
}

// examples measures the trials and the generated training apps.
func examples(trials []trial) []example {
	_, priors := match.Features()
	var out []example
	for i, t := range slices.Concat(trials, generate(trainingSeed, trainingApps)) {
		rows := match.New(t.old, t.current).Measure(t.target, match.Options{Blind: t.blind})
		e := example{
			rows: [][]float64{make([]float64, len(priors))}, right: []bool{len(t.accept) == 0}, weight: 1, site: t.site,
			blind: t.blind,
		}
		if i >= len(trials) {
			e.weight = generatedShare
		}
		var wrong [][]float64
		for index, row := range rows {
			if row != nil && slices.Contains(t.accept, index) {
				e.rows, e.right = append(e.rows, row), append(e.right, true)
			} else if row != nil {
				wrong = append(wrong, row)
			}
		}
		slices.SortStableFunc(wrong, func(a, b []float64) int { return cmp.Compare(dot(b, priors), dot(a, priors)) })
		for _, row := range wrong[:min(len(wrong), shortlist)] {
			e.rows, e.right = append(e.rows, row), append(e.right, false)
		}
		if slices.Contains(e.right, true) {
			out = append(out, e)
		}
	}
	return out
}

func train(trials []trial) match.Model {
	all := examples(trials)
	return match.Model{
		Seeing: fit(all, func(e example) bool { return !e.blind }),
		Blind:  fit(all, func(e example) bool { return e.blind }),
	}
}

// crossValidate returns, for each site, weights fitted without it. A site that is in two sets is left out of both.
func crossValidate(trials []trial) map[string]*match.Model {
	all := examples(trials)
	models := map[string]*match.Model{}
	for _, t := range trials {
		if models[t.site] == nil {
			models[t.site] = &match.Model{Seeing: fit(all, func(e example) bool { return !e.blind && e.site != t.site })}
		}
	}
	return models
}

func writeModel(path string, model match.Model) error {
	text, err := json.MarshalIndent(model, "", "  ")
	if err == nil {
		err = os.WriteFile(path, append(text, '\n'), 0o644)
	}
	if err != nil {
		return fmt.Errorf("write the weights: %w", err)
	}
	return nil
}

// fit returns the weights under which a softmax over each example's rows gives its right rows the
// most probability, less a penalty for leaving the priors. No weight changes sign. It takes damped
// Newton steps, each solved by coordinate descent within the bounds.
func fit(all []example, use func(example) bool) map[string]float64 {
	const steps, sweeps, longest, converged = 40, 200, 1.0, 0.002
	names, priors := match.Features()
	w := slices.Clone(priors)
	for range steps {
		gradient, curvature := make([]float64, len(w)), make([][]float64, len(w))
		for i := range w {
			gradient[i], curvature[i] = stiffness*(w[i]-priors[i]), make([]float64, len(w))
			curvature[i][i] = stiffness
		}
		for _, e := range all {
			if use(e) {
				e.accumulate(w, gradient, curvature)
			}
		}
		step := make([]float64, len(w))
		for range sweeps {
			for i := range step {
				step[i] -= (gradient[i] + dot(curvature[i], step)) / curvature[i][i]
				if (w[i]+step[i])*priors[i] < 0 {
					step[i] = -w[i]
				}
			}
		}
		size := max(slices.Max(step), -slices.Min(step))
		for i := range w {
			w[i] += step[i] * min(1, longest/size)
		}
		if size < converged {
			break
		}
	}
	out := map[string]float64{}
	for i, name := range names {
		out[name] = math.Round(w[i]*100)/100 + 0
	}
	return out
}

// accumulate adds the example's part of the loss's gradient, and of the features' covariance.
func (e example) accumulate(w, gradient []float64, curvature [][]float64) {
	odds := make([]float64, len(e.rows))
	var total, right float64
	for r, row := range e.rows {
		odds[r] = math.Exp(dot(row, w))
		total += odds[r]
		right += float64(count(e.right[r])) * odds[r]
	}
	mean := make([]float64, len(w))
	for r, row := range e.rows {
		for i, x := range row {
			mean[i] += x * odds[r] / total
			gradient[i] += e.weight * x * odds[r] * (1/total - float64(count(e.right[r]))/right)
		}
	}
	for r, row := range e.rows {
		if p := odds[r] / total; p > 1e-4 {
			for i := range row {
				for j := range row {
					curvature[i][j] += e.weight * p * (row[i] - mean[i]) * (row[j] - mean[j])
				}
			}
		}
	}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

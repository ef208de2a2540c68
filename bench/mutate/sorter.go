package main

import (
	"maps"
	"slices"
)

// A sorter runs one set of trials after another, until a run goes wrong.
type sorter struct {
	run func(map[string]trial) (map[string]outcome, error)
	err error
}

// sort runs some tests, and returns the titles of those that passed and of those that failed, each in order.
func (s *sorter) sort(tests []string, trialFor func(test string) trial) (passed, failed []string) {
	if s.err != nil {
		return nil, nil
	}
	trials := map[string]trial{}
	for _, test := range tests {
		trials[test] = trialFor(test)
	}
	var outcomes map[string]outcome
	outcomes, s.err = s.run(trials)
	for _, test := range slices.Sorted(maps.Keys(outcomes)) {
		if outcomes[test].Passed {
			passed = append(passed, test)
		} else {
			failed = append(failed, test)
		}
	}
	return passed, failed
}

// keep returns the wanted ones among some tests.
func keep(tests []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return !wanted(test) })
}

// among returns a function that reports whether a test is one of some tests.
func among(tests []string) func(string) bool {
	return func(test string) bool { return slices.Contains(tests, test) }
}

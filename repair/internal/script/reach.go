package script

import "slices"

// Runs returns a function that reports whether the test at a line may run the code at an offset of a file. Code
// outside a function, and code that a hook runs, may be run by any test.
func (t *Trace) Runs(name string, offset int) func(file string, line int) bool {
	tests := map[*Test]bool{}
	for _, e := range t.Events {
		if slices.ContainsFunc(e.Stack, func(f Frame) bool { return f.function.holds(name, offset) }) {
			tests[e.Test] = true
		}
	}
	return func(file string, line int) bool {
		covers := func(test *Test) bool { return test.Covers(file, line) }
		return len(tests) == 0 || tests[nil] || !slices.ContainsFunc(t.Tests, covers) ||
			slices.ContainsFunc(t.Tests, func(test *Test) bool { return tests[test] && covers(test) })
	}
}

func (n *node) holds(file string, offset int) bool {
	return n != nil && n.File != nil && n.File.Path == file && n.Start <= offset && offset < n.End
}

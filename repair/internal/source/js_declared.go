package source

import "cmp"

// Declared returns the title of the test, or the group of tests, that a call declares. It is empty for any other node.
func Declared(call *node) (title string, group bool) {
	role := testRole(call)
	if !call.Is("call_expression") || role != "test" && role != "group" {
		return "", false
	}
	if first := argument(call, 0); !first.Is(functionKinds...) {
		title, _ = spelled(first)
		title = cmp.Or(title, first.Text())
	}
	return title, role == "group"
}

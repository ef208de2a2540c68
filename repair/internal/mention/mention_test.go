package mention

import (
	"testing"

	"github.com/darn-ci/darn/repair/internal/page"
)

func TestSuccessor(t *testing.T) {
	type sources = page.Sources
	for name, c := range map[string]struct {
		was, now sources
		gone     bool
		want     string
	}{
		"in a script": {
			sources{Code: "const ui = {\n  errorClass: 'oops',\n  ok: 'fine' }"},
			sources{Code: "const ui={errorClass:'problem',ok:'good'}"}, true, "problem",
		},
		"in the styles alone": {
			sources{Styles: "p{margin:0}.oops{color:#b00}.fine{color:green}"},
			sources{Styles: "p{margin:0}.x1{color:#b00}.x2{color:green}"}, true, "x1",
		},
		"with a style left behind": {
			sources{Code: `<p class="oops" role="alert">`, Styles: ".oops{color:red}"},
			sources{Code: `<p class="problem" role="alert">`, Styles: ".oops{color:red}"}, true, "problem",
		},
		"in two like places": {
			sources{Code: `<p class="oops" role="alert">`},
			sources{Code: `<p class="a" role="alert"><p class="b" role="alert">`}, true, "",
		},
		"with nothing in its place": {sources{Code: `warn("oops", text)`}, sources{Code: `save(text)`}, true, ""},
		"a longer name is another":  {sources{Code: `a("oops")`}, sources{Code: `b("oops-again")`}, true, ""},
		"still there":               {sources{Code: `a("oops")`}, sources{Code: `b(1, "oops")`}, false, ""},
	} {
		was := Of(c.was, "oops")
		if gone, got := Gone(was, Of(c.now, "oops")), Successor(c.now, "oops", was); gone != c.gone || got != c.want {
			t.Errorf("%s: got %v and %q", name, gone, got)
		}
		if c.want != "" && !SamePlace(was, Of(c.now, c.want)) {
			t.Errorf("%s: %q is not in the same place", name, c.want)
		}
	}
}

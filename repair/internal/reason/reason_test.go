package reason

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/repair/internal/runner"
)

func inspect(t *testing.T, pattern string, visit func(*token.FileSet, ast.Node)) {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(files, node)
		}
	}
}

// go vet cannot see that New is given as many particulars as the sentence of its kind has places.
func TestEachReasonIsGivenItsParticulars(t *testing.T) {
	places, verb := map[string]int{}, regexp.MustCompile(`%[sqdv]`)

	count := func(value ast.Node) (n int) {
		for node := range ast.Preorder(value) {
			switch node := node.(type) {
			case *ast.BasicLit:
				n += len(verb.FindAllString(node.Value, -1))
			case *ast.SelectorExpr:
				n += places[node.X.(*ast.Ident).Name] // it shares that kind's sentence
			}
		}
		return n
	}
	inspect(t, "*s.go", func(_ *token.FileSet, node ast.Node) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			places[spec.Names[0].Name] = count(spec.Values[0])
		}
	})
	calls := 0
	for _, pattern := range []string{"../../*.go", "../heal/*.go", "../proof/*.go"} {
		inspect(t, pattern, func(files *token.FileSet, node ast.Node) {
			call, _ := node.(*ast.CallExpr)
			if call == nil || len(call.Args) == 0 {
				return
			}
			kind, isKind := strings.CutPrefix(types.ExprString(call.Args[0]), "reason.")
			if name := types.ExprString(call.Fun); isKind && (name == "reason.New" || name == "fail") {
				if calls++; len(call.Args)-1 != places[kind] {
					t.Errorf("%s: %s takes %d particulars", files.Position(call.Pos()), kind, places[kind])
				}
			}
		})
	}
	if calls < 100 {
		t.Errorf("only %d calls were found", calls)
	}
}

func TestParticularsStayText(t *testing.T) {
	inner := New(CheckFails, "100%s").As(AsBug).With("seen")
	got := inner.Within(NotVerified)
	if got.String() != "its repair is not verified: a check fails: 100%s" || got.Cause != Broken ||
		got.Evidence[0] != "seen" {
		t.Errorf("got %+v", got)
	}
}

func TestATestThatDidNotRunSaysWhy(t *testing.T) {
	test, tests := runner.Test{After: []string{"setup"}}, map[string]runner.Test{"setup": {Title: "sign in"}}
	for want, outcome := range map[*Kind]*runner.Outcome{
		SetupFails: {Errors: []string{"Error: no database"}},
		Blocked:    {Results: map[string]runner.Result{"setup": {Error: "timeout"}}},
		Skipped:    {Results: map[string]runner.Result{"setup": {Passed: true}}},
	} {
		if got := NotRun(test, outcome, tests); got.Kind != want {
			t.Errorf("%+v: got %s", outcome, got)
		}
	}
}

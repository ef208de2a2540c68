// Command study scores a darn binary on eight kinds of change, rebuilt on a dashboard of our own from the cases in
// Rohamo's study of locator repair for Robot Framework. A case is right if darn repairs it, and the test then passes
// with the very elements that it used before and with no absolute XPath.
//
//	go run ./bench/study ./darn
package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair"
)

//go:embed app suite grader.py
var files embed.FS

// changes holds pairs of an old and a new text of the page.
var changes = []string{
	">Total active users<", ">Active users<", // A1
	`id="user-filter" `, `id="users-filter" `, // A2
	// A3.
	`"#/monthly-sales-reports" data-case="A3">Monthly sales reports`, `"#/sales-reports" data-case="A3">Sales reports`,
	`name="region"`, `name="regions"`, // A4
	`type="submit"`, `type="button"`, // A5
	`"primary-action" data-case="A6"`, `"export-action" data-case="A6"`, // A6
	"      <div class=\"card\">\n", "", "        </form>\n      </div>\n", "        </form>\n", // S1
	"      <li><a href=\"#/products\">Products</a></li>\n", "", // S2
	"Overview</a></li>\n", "Overview</a></li>\n      <li><a href=\"#/products\">Products</a></li>\n",
}

var (
	mark     = regexp.MustCompile(` data-case="\w+"`)
	absolute = regexp.MustCompile(`(?m)^\+.*[\s:=(]/+(html|body)\b`)
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench/study DARN [with|without]")
		os.Exit(2)
	}
	darn, err := filepath.Abs(os.Args[1])
	for _, history := range []string{"with", "without"} {
		if err == nil && (len(os.Args) == 2 || os.Args[2] == history) {
			err = score(darn, history)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func serve(page string) *httptest.Server {
	app, _ := fs.Sub(files, "app") // it is embedded
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index.html" {
			_, _ = fmt.Fprint(w, page)
		} else {
			http.FileServerFS(app).ServeHTTP(w, r)
		}
	}))
}

func run(dir string, args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && exit.ExitCode() == 1 && args[0] != "git" {
		return nil
	}
	return fmt.Errorf("%s: %w\n%s", args[0], err, output)
}

func score(darn, history string) error {
	dir, err := os.MkdirTemp("", "study")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	before, _ := files.ReadFile("app/index.html") // it is embedded
	after := strings.NewReplacer(changes...).Replace(string(before))
	old, current := serve(string(before)), serve(after)
	defer old.Close()
	defer current.Close()

	// The repository has the app without the marks, as the old commit and as the change to it.
	commit := func(page string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "app/index.html"), []byte(mark.ReplaceAllString(page, "")), 0o600),
			run(dir, "git", "add", "."), run(dir, "git", "-c", "user.name=study", "-c", "user.email=study@example.com", "commit",
				"-qm", "Change the app"))
	}
	if err := errors.Join(os.CopyFS(dir, files), run(dir, "git", "init", "-q"), commit(string(before)),
		commit(after)); err != nil {
		return err
	}
	suite := filepath.Join(dir, "suite")
	heal := []string{darn, "heal", "--url", current.URL, "--base", "HEAD~1", "--write", "--json", "../result.json"}
	if history == "with" {
		heal = append(heal, "--base-url", old.URL)
	}
	// Through darn, the grader's run has the same browser and driver. It finds nothing to repair in a suite that it may
	// not edit.
	grade := []string{darn, "heal", "--url", current.URL, "--ignore-path", "**", "--command",
		fmt.Sprintf("python3 -m robot --listener '%s' .; cp used.jsonl '%s' 2>/dev/null; true",
			filepath.Join(dir, "grader.py"), dir)}
	if err := errors.Join(run(suite, heal...), run(suite, grade...)); err != nil {
		return err
	}
	return report(dir, history)
}

func report(dir, history string) error {
	var result repair.Result
	data, err := os.ReadFile(filepath.Join(dir, "result.json"))
	if err = errors.Join(err, json.Unmarshal(data, &result)); err != nil {
		return err
	}
	used, err := os.ReadFile(filepath.Join(dir, "used.jsonl"))
	if err != nil {
		return err
	}
	right, wrong := 0, 0
	for line := range strings.Lines(string(used)) {
		var test struct {
			Title  string
			Passed bool
			Used   []string
		}
		if err := json.Unmarshal([]byte(line), &test); err != nil {
			return err
		}
		name, grade := test.Title[:2], "missed"
		want := []string{name}
		if name[0] == 'S' {
			want = []string{name + "a", name + "b"}
		}
		verdict := result.Tests[slices.IndexFunc(result.Tests, func(t repair.Test) bool { return t.Title == test.Title })]
		switch {
		case test.Passed && slices.Equal(test.Used, want) && !absolute.MatchString(result.Patch):
			grade, right = "right", right+1
		case test.Passed || verdict.Verdict == repair.Repaired:
			grade, wrong = "wrong", wrong+1
		}
		fmt.Printf("  %-7s%-11s%s: %s\n", grade, verdict.Verdict, test.Title, verdict.Reason)
	}
	fmt.Printf("%s%s history: right %d/8, wrong %d\n", result.Patch, history, right, wrong)
	if wrong > 0 {
		return errors.New("a repair is wrong")
	}
	return nil
}

// Command demo takes the example shop through `darn serve`, with a stand-in for GitHub and everything
// else real, and prints the pull request that comes of it. `make demo` runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/darn-ci/darn/vcs/githubtest"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, needed := range []string{"darn", "examples/shop", "node_modules/@playwright/test"} {
		if _, err := os.Stat(filepath.Join(root, needed)); err != nil {
			return fmt.Errorf("%s is missing: run `make demo` in the root of darn's repository", needed)
		}
	}
	s := &environment{root: root, darn: filepath.Join(root, "darn"), out: os.Stdout}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.open(ctx, nil); err != nil {
		return err
	}
	end, err := s.runScenario(ctx)
	if err != nil {
		return err
	}
	end.print(os.Stdout)
	return nil
}

func (e outcome) print(w io.Writer) {
	part := func(heading, body string) {
		fmt.Fprintf(w, "\n%s\n%s\n\n%s\n", heading, strings.Repeat("═", min(len(heading), 100)), strings.TrimSpace(body))
	}
	part(fmt.Sprintf("Pull request #%d: %s (%s into %s)", e.repair.Number, e.repair.Title, e.repair.Head, e.repair.Base),
		plain(e.repair.Body))
	part("Its diff", e.diff)
	part(fmt.Sprintf("Comment by %s on pull request #%d", githubtest.Bot, e.original.Number),
		plain(e.original.Comments[0].Body))
	part("The suite",
		fmt.Sprintf("before the repair  %s\nwith the repair    %s\n\n"+
			"Still red, because the shop is wrong and not the test: %s",
			e.before, e.after, strings.Join(e.after.failed, "; ")))
}

var (
	markup  = regexp.MustCompile(`(?s)<details>.*</details>\s*|<!--.*?-->\n?|</?sub>|\*\*|\x{200b}`)
	link    = regexp.MustCompile(`\[([^\]\n]*)\]\(http[^)]*\)`)
	escaped = regexp.MustCompile(`\\([[:punct:]])`)
)

// plain makes darn's Markdown easier to read in a terminal. The folded details are left out.
func plain(markdown string) string {
	return escaped.ReplaceAllString(link.ReplaceAllString(markup.ReplaceAllString(markdown, ""), "$1"), "$1")
}

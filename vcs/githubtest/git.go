package githubtest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// gitEnv keeps the user's own git settings out.
func gitEnv() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
}

// queries are the commands of git that change nothing.
var queries = []string{"rev-parse", "rev-list", "merge-base", "show", "cat-file", "ls-tree"}

type gitAnswer struct {
	out string
	err error
}

// git runs a command. Most are the same few queries, so their answers are kept until any other command runs.
func (r *Repo) git(stdin string, args ...string) (string, error) {
	if !slices.Contains(queries, args[0]) || stdin != "" {
		clear(r.answers)
		return r.runGit(stdin, args)
	}
	key := strings.Join(args, "\x00")
	answer, known := r.answers[key]
	if !known {
		answer.out, answer.err = r.runGit("", args)
		r.answers[key] = answer
	}
	return answer.out, answer.err
}

func (r *Repo) runGit(stdin string, args []string) (string, error) {
	// Each commit is a minute newer than the last, so that their order is plain.
	date := fmt.Sprintf("%d +0000", 1_700_000_000+60*r.commits)
	cmd := exec.CommandContext(context.Background(), "git", args...)
	cmd.Env = append(gitEnv(), "GIT_DIR="+r.dir, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	var stderr bytes.Buffer
	cmd.Dir = r.dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// must runs git where failing is the fault of the stand-in or of its user.
func (r *Repo) must(stdin string, args ...string) string {
	out, err := r.git(stdin, args...)
	r.server.fail(err)
	return out
}

// serveGit serves fetches through git's own HTTP back end.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	_, password, _ := r.BasicAuth()
	unlock := s.lock()
	fullName, _, _ := strings.Cut(r.URL.Path[1:], ".git/")
	_, refusal := s.reach(password, fullName, "contents:read")
	git, err := exec.LookPath("git")
	s.fail(err)
	unlock()
	if refusal.status != 0 {
		w.WriteHeader(refusal.status)
		return
	}
	backend := cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append(gitEnv(), "GIT_PROJECT_ROOT="+s.dir, "GIT_HTTP_EXPORT_ALL=1"),
	}
	backend.ServeHTTP(w, r)
}

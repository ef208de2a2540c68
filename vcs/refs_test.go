package vcs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
)

func TestAReferenceIsWrittenOnlyWhereItWasSeen(t *testing.T) {
	for _, root := range []string{"", "/api/v3"} {
		server, repo, _ := setUp(t)
		app, err := vcs.NewApp(server.URL+root, githubtest.AppID, server.PrivateKey)
		check(t, err)
		client := app.Client(repo.Repo)
		theirs, seen := repo.Push("theirs", "Theirs", files{"a": "1"}), repo.Push("seen", "Seen", files{"a": "2"})
		ours := repo.Push("ours", "Ours", files{"a": "3"})

		for _, ref := range []vcs.Ref{vcs.Branch("darn/feature"), "darn/screenshots/1"} {
			name := "refs/" + string(ref)
			for what, c := range map[string]struct{ old, next string }{
				"creating": {"", ours}, "moving": {seen, ours}, "deleting": {seen, ""},
			} {
				repo.Git("update-ref", "-d", name)
				if c.old != "" {
					repo.Git("update-ref", name, c.old)
				}
				server.BeforeNextRefWrite(func() { repo.Git("update-ref", name, theirs) })
				err := client.Git.Replace(t.Context(), ref, c.old, c.next)
				if now, _ := client.Git.Tip(t.Context(), ref); now != theirs || !errors.Is(err, vcs.ErrMoved) {
					t.Errorf("%s %s lost a commit that was pushed just before: %v", what, ref, err)
				}
			}
			check(t, client.Git.Replace(t.Context(), ref, theirs, ours))
			check(t, client.Git.Replace(t.Context(), ref, ours, ""))
			if left := repo.Git("for-each-ref", name); left != "" {
				t.Errorf("left: %s", left)
			}
		}
	}
}

func TestARefusedWriteIsNotTakenForAPush(t *testing.T) {
	server, repo, client := setUp(t)
	old, unsigned := repo.Head("main"), repo.Push("feature", "Change", files{"a": "1"})
	refusedFor := func(want string) {
		t.Helper()
		err := client.Git.Replace(t.Context(), vcs.Branch("main"), old, unsigned)
		if words, _ := vcs.Refusal(err); !strings.Contains(words, want) || repo.Head("main") != old {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	repo.RequireSignedCommits()
	refusedFor("verified signatures")
	server.Grant("contents", "read")
	refusedFor("not accessible")
}

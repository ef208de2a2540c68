package message

import (
	"fmt"
	"regexp"
	"strings"
)

// maxPatch is the size in bytes past which a patch is not shown.
const maxPatch = 30_000

// Comment returns the comment on the original pull request. pull is the number of the repair pull
// request, or 0 if there was nothing to commit.
func (r Report) Comment(pull int) string {
	return fit(func(limit int) string {
		if pull == 0 {
			lead := " There are no edits to merge for this commit."
			if r.Suggests() {
				lead = " darn writes only what it can prove, so the suggestions wait for you."
			}
			return paragraphs(r.summary()+lead, notices(r.Result.Notices, limit), r.stillRed(limit),
				r.skipped(limit), r.suggestions(limit), r.footer())
		}
		waiting := ""
		if r.Suggests() {
			waiting = fmt.Sprintf("#%d shows each suggestion with its checks.", pull)
			if !r.NoCommands {
				waiting += " If they are right, comment `/darn accept` to take them all."
			}
		}
		return paragraphs(fmt.Sprintf("%s Merge #%d to bring the repair into this branch.", r.summary(), pull),
			r.leftList(r.Result.Tests, limit), waiting, r.skipped(limit), r.footer())
	})
}

// Committed returns the comment for a repair that was committed to the branch itself, as sha. It holds Key(digest).
func (r Report) Committed(sha, digest string) string {
	return fit(func(limit int) string {
		return paragraphs(r.account("darn committed the repair to this branch as "+r.commit(sha)+". Pull before you push.",
			limit), r.footer(), Key(digest))
	})
}

// Patch returns the comment that holds the repair itself, as a unified diff. With undone set, it says that darn
// has committed this repair before.
func (r Report) Patch(diff string, undone bool) string {
	lead := "The patch is at the end of this comment."
	if undone {
		lead = "darn has made these edits on this branch before, and they are gone, " +
			"so it does not make them again unasked. " + lead
	}
	patch := "The patch is too long for a comment, or cannot be shown as text. To make it in a clone, " +
		"run the command above with `--write`."
	showable := !strings.ContainsAny(diff, "\x00\r") && strings.ToValidUTF8(diff, "") == diff
	if showable && len(diff) <= maxPatch {
		patch = folded("The patch",
			paragraphs("Save this as `darn.patch`, and run `git apply darn.patch` in the repository's root:",
				block("diff", []string{strings.TrimSuffix(diff, "\n")})))
	}
	return fit(func(limit int) string { return paragraphs(r.account(lead, limit), patch, r.footer()) })
}

var keyLine = regexp.MustCompile(`(?m)^<!-- darn:repair [0-9a-f]+ -->$`)

// maxKeys is how many Keys a comment keeps.
const maxKeys = 20

// KeepKeys returns next with the Keys of an old comment, by which darn knows what it has committed to a branch.
func KeepKeys(old, next string) string {
	keys := keyLine.FindAllString(old, maxKeys)
	for _, key := range keys {
		if !strings.Contains(next, key) {
			next += "\n\n" + key
		}
	}
	return next
}

// Passing returns the comment for a branch whose failed checks pass again.
func (s Subject) Passing() string {
	return "**The checks that had failed pass at " + s.commit(s.SHA) + ".** There is nothing left to repair."
}

// RepairFails returns an old comment with a note that a workflow fails on the repair's own branch, or "" if there was
// no comment.
func RepairFails(old, workflow, runURL string) string {
	const mark = "<!-- darn:own-check -->"
	if old == "" {
		return ""
	}
	old, _, _ = strings.Cut(old, "\n\n"+mark)
	return paragraphs(old, mark, "**"+link(text(workflow), runURL)+" fails on the repair too.** That is to be expected "+
		"if tests are left red above. If not, read it before you merge: darn does not repair its own branch.")
}

func (s Subject) footer() string {
	asked, again := "", " Comment `/darn retry` to run it again, or `/darn help`."
	if s.AskedBy != "" {
		asked = ", as " + text(s.AskedBy) + " asked"
	}
	if s.NoCommands {
		again = ""
	}
	return fmt.Sprintf("<sub>darn looked at %s%s.%s</sub>", s.commit(s.SHA), asked, again)
}

package message

import (
	"fmt"
	"strings"
)

// Comment returns the comment on the original pull request. pull is the number of the repair pull
// request, or 0 if there was nothing to commit.
func (r Report) Comment(pull int) string {
	return fit(func(limit int) string {
		if pull == 0 {
			return paragraphs(r.summary()+" There are no edits to merge for this commit.", r.notices(limit), r.left(limit), r.suggestions(limit), r.footer())
		}
		return paragraphs(fmt.Sprintf("%s Merge #%d to bring the repair into this branch.", r.summary(), pull), r.left(limit), r.footer())
	})
}

func (s Subject) footer() string {
	asked := ""
	if s.AskedBy != "" {
		asked = ", as " + text(s.AskedBy) + " asked"
	}
	return fmt.Sprintf("<sub>darn looked at %s%s. Comment `/darn retry` to run it again.</sub>", s.commit(s.SHA), asked)
}

// Problem says why darn could offer no repair, and what to do about it. Cause and Remedy are Markdown.
type Problem struct {
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
	// Log is the output of what failed, if anything did.
	Log string `json:"log,omitempty"`
}

func (p *Problem) Error() string {
	return strings.TrimSpace(p.Cause + " " + p.Remedy + "\n" + p.Log)
}

// Comment returns the comment that reports the problem on the original pull request.
func (p *Problem) Comment(s Subject) string {
	log := ""
	if lines := blockLines("", p.Log, maxBlockLines); len(lines) > 0 {
		log = block("text", lines)
	}
	return paragraphs("**No repair:** "+p.Cause, log, "**What to do:** "+p.Remedy, s.footer())
}

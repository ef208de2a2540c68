package message

import (
	"errors"
	"strings"
)

// Problem says why darn could offer no repair, and what to do about it. Cause and Remedy are Markdown.
type Problem struct {
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
	// Log is the output of what failed, if anything did.
	Log string `json:"log,omitempty"`
	// Suite is the folder that it is about, if it is one of several.
	Suite string `json:"suite,omitempty"`
}

func (p *Problem) Error() string {
	return strings.TrimSpace(p.Cause + " " + p.Remedy + "\n" + p.Log)
}

// Plain returns the cause without its marks for code.
func (p *Problem) Plain() string { return strings.NewReplacer("`", "", `\`, "").Replace(p.Cause) }

// Problems is the error for a commit none of whose suites came to a result.
type Problems []*Problem

func (all Problems) Error() string { return all[0].Error() }

// ProblemsIn returns the one or several that an error stands for, or nil.
func ProblemsIn(err error) Problems {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return Problems{problem}
	}
	all, _ := errors.AsType[Problems](err)
	return all
}

// Comment returns the comment that reports the problems on the original pull request.
func (all Problems) Comment(s Subject) string {
	return paragraphs(all.explain(s, 5), s.footer())
}

func (all Problems) explain(s Subject, limit int) string {
	return paragraphs(firstOf(all, min(max(limit, 1), 5), "And %d more suites were not repaired.",
		func(p *Problem) string {
			log, where, remedy := "", "", p.Remedy
			if lines := blockLines("", p.Log, limit*3); len(lines) > 0 {
				log = block("text", lines)
			}
			if p.Suite != "" {
				where = " in " + code(p.Suite)
			}
			if s.NoCommands {
				remedy = strings.Replace(remedy, thenRetry, ", then run the workflow again.", 1)
			}
			return paragraphs("**No repair"+where+":** "+p.Cause, log, "**What to do:** "+remedy)
		})...)
}

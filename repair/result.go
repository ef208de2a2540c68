package repair

import "github.com/darn-ci/darn/repair/internal/result"

// The result of a command, and its parts. Package result describes them.
type (
	Result      = result.Result
	Test        = result.Test
	Change      = result.Change
	Edit        = result.Edit
	AppLine     = result.AppLine
	Screenshots = result.Screenshots
	ModelUsage  = result.ModelUsage
	CreatedFile = result.CreatedFile
	Verdict     = result.Verdict
	Proof       = result.Proof
)

// The verdicts, and the strengths of a proof.
const (
	Repaired    = result.Repaired
	Suggested   = result.Suggested
	Bug         = result.Bug
	Removed     = result.Removed
	Flaky       = result.Flaky
	Environment = result.Environment
	Unrepaired  = result.Unrepaired

	Strong = result.Strong
	Weak   = result.Weak
)

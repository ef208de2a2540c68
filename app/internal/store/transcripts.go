package store

import (
	"context"
	"time"
)

// KeepTranscript stores a repair's conversation with the model, if it had one, under the repository's name and the
// commit.
func (s Runs) KeepTranscript(ctx context.Context, r Repair, repo, sha, transcript string) error {
	if transcript == "" {
		return nil
	}
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO transcripts (repo_id, cause, repo, sha, created_at, transcript) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (repo_id, cause) DO UPDATE SET sha = $4, created_at = $5, transcript = $6`, r.Repo, r.Cause, repo, sha,
		time.Now().Unix(), storable(transcript))
	return err
}

package store

import (
	"context"
	"time"
)

// transcriptAge is how long a transcript is kept. It quotes the repository's source and pages.
const transcriptAge = 14 * 24 * time.Hour

// KeepTranscript stores a repair's conversation with the model, if it had one, under the
// repository's name and the commit. It deletes those that are too old.
func (s *Store) KeepTranscript(ctx context.Context, r Repair, repo, sha, transcript string) error {
	now := time.Now()
	if _, err := s.DB.ExecContext(ctx, `DELETE FROM transcripts WHERE created_at < $1`, now.Add(-transcriptAge).Unix()); err != nil || transcript == "" {
		return err
	}
	_, err := s.DB.ExecContext(ctx, `INSERT INTO transcripts (repo_id, cause, repo, sha, created_at, transcript) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (repo_id, cause) DO UPDATE SET sha = $4, created_at = $5, transcript = $6`, r.Repo, r.Cause, repo, sha, now.Unix(), transcript)
	return err
}

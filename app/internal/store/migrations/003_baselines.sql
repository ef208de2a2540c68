-- The newest recorded baseline of each suite. It outlasts the artifact that it came from.
CREATE TABLE baselines (
    repo_id  bigint NOT NULL,
    suite    text NOT NULL,
    sha      text NOT NULL,
    -- When the run that recorded it ended.
    ended_at bigint NOT NULL,
    baseline blob NOT NULL,
    PRIMARY KEY (repo_id, suite)
);

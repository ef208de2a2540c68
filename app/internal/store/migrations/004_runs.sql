-- What the run pages show. Old rows are deleted. A run's transcript is in transcripts.

-- One row for each repair. id is a digest of repo_id and cause.
CREATE TABLE runs (
    id           text PRIMARY KEY,
    repo_id      bigint NOT NULL,
    cause        text NOT NULL,
    repo         text NOT NULL,
    repo_url     text NOT NULL,
    branch       text NOT NULL,
    sha          text NOT NULL,
    pull_request bigint NOT NULL,
    asked_by     text NOT NULL,
    state        text NOT NULL,
    summary      text NOT NULL,
    -- Unix milliseconds, as in run_steps. ended_at is 0 until the run ends.
    started_at   bigint NOT NULL,
    ended_at     bigint NOT NULL
);

CREATE INDEX runs_by_start ON runs (started_at);

-- The timeline.
CREATE TABLE run_steps (
    run_id   text NOT NULL,
    position bigint NOT NULL,
    at       bigint NOT NULL,
    step     text NOT NULL,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE run_links (
    run_id text NOT NULL,
    label  text NOT NULL,
    url    text NOT NULL,
    PRIMARY KEY (run_id, label)
);

CREATE TABLE run_results (
    run_id   text NOT NULL,
    suite    text NOT NULL,
    -- The number of tests with each verdict, and a repair.Result, both as JSON.
    verdicts text NOT NULL,
    -- NULL once it is too old to keep.
    result   text,
    PRIMARY KEY (run_id, suite)
);

-- Times are Unix seconds.

-- Every delivery that asked something of darn. event is a webhook.Event as JSON.
CREATE TABLE events (
    delivery    text PRIMARY KEY,
    repo_id     bigint NOT NULL,
    event       text NOT NULL,
    received_at bigint NOT NULL
);

-- One row for each attempt of a failed workflow run, and for each command.
CREATE TABLE repairs (
    repo_id     bigint NOT NULL,
    cause       text NOT NULL,
    created_at  bigint NOT NULL,
    -- Set once darn heal has run: a digest of what it was given, and what came of it as JSON.
    inputs      text,
    outcome     text,
    -- Set once the job has ended.
    summary     text,
    finished_at bigint,
    PRIMARY KEY (repo_id, cause)
);

CREATE INDEX repairs_by_inputs ON repairs (repo_id, inputs);

-- The commits that darn made. Only these are ever dropped from a branch.
CREATE TABLE commits (
    repo_id bigint NOT NULL,
    sha     text NOT NULL,
    -- A digest of the parent and the changed files.
    content text NOT NULL,
    PRIMARY KEY (repo_id, sha)
);

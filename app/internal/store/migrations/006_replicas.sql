-- The installation of each repository that darn has rows for, since the event for its end need not list them.
CREATE TABLE repositories (
    repo_id      bigint PRIMARY KEY,
    installation bigint NOT NULL
);

CREATE INDEX repositories_by_installation ON repositories (installation);

-- One row for each job that a process is working on. It is renewed until the job ends, and counts for nothing once
-- it is stale. The last four columns are set for a job that has a branch to itself, in one of its installation's slots.
CREATE TABLE leases (
    job_id       bigint PRIMARY KEY,
    holder       text NOT NULL,
    renewed_at   bigint NOT NULL,
    repo_id      bigint,
    branch       text,
    installation bigint,
    slot         bigint,
    UNIQUE (repo_id, branch),
    UNIQUE (installation, slot)
);

-- How far something has come, as a time.
CREATE TABLE marks (
    name text PRIMARY KEY,
    at   bigint NOT NULL
);

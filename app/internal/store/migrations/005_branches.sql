-- darn knows its own commits by the last line of their message.
DROP TABLE commits;

ALTER TABLE repairs ADD COLUMN branch text NOT NULL DEFAULT '';
ALTER TABLE repairs ADD COLUMN sha text NOT NULL DEFAULT '';
-- The suites that failed, as JSON, so that a job which waits for their previews downloads nothing meanwhile.
ALTER TABLE repairs ADD COLUMN survey text;
-- Why the repair is to stop, if it is.
ALTER TABLE repairs ADD COLUMN stopped text;

CREATE INDEX repairs_unfinished ON repairs (repo_id, branch) WHERE finished_at IS NULL;
CREATE INDEX runs_by_branch ON runs (repo_id, branch, started_at);

-- The branches on which darn has said or offered something. checks names, as JSON, those that failed there.
CREATE TABLE offers (
    repo_id    bigint NOT NULL,
    branch     text NOT NULL,
    checks     text NOT NULL,
    updated_at bigint NOT NULL,
    PRIMARY KEY (repo_id, branch)
);

-- What people have told darn to leave alone: part of a test's title, or '' for the whole branch.
CREATE TABLE ignores (
    repo_id bigint NOT NULL,
    branch  text NOT NULL,
    test    text NOT NULL,
    PRIMARY KEY (repo_id, branch, test)
);

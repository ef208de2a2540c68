-- What a repair asked the model and was told, as JSON lines. Old rows are deleted.
CREATE TABLE transcripts (
    repo_id    bigint NOT NULL,
    cause      text NOT NULL,
    repo       text NOT NULL,
    sha        text NOT NULL,
    created_at bigint NOT NULL,
    transcript text NOT NULL,
    PRIMARY KEY (repo_id, cause)
);

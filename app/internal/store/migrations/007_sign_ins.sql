-- Who is signed in to the run pages. A row is known by a keyed hash of its cookie, so that a copy of the
-- database signs nobody in.
CREATE TABLE sign_ins (
    digest     text PRIMARY KEY,
    expires_at bigint NOT NULL
);

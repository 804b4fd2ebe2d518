-- Words in braces stand for what differs between SQLite and Postgres; src/lib.rs fills them in.
-- Times are milliseconds since 1970, by the database's clock. Keys and hashes are hexadecimal.

CREATE TABLE sweeps (
    id {id},
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Outlives a deleted revision while the sweep has another, so that its number is not given to other models.
    last_revision BIGINT NOT NULL,
    UNIQUE (name, owner)
);

CREATE TABLE revisions (
    id {id},
    sweep_id BIGINT NOT NULL REFERENCES sweeps,
    number BIGINT NOT NULL,
    key TEXT NOT NULL,
    state TEXT NOT NULL, -- active, paused, cancelled, imported
    scores BIGINT NOT NULL,
    -- A JSON list of the names of its parameters.
    parameters TEXT NOT NULL,
    manifest TEXT NOT NULL,
    -- A JSON list of the files that it was made from.
    inputs TEXT NOT NULL,
    priority BIGINT NOT NULL DEFAULT 0,
    release TEXT NOT NULL,
    submitted_at BIGINT NOT NULL,
    -- The jobs that its submission added have the ids in this range, so counting them needs no join.
    first_job BIGINT NOT NULL DEFAULT 1,
    last_job BIGINT NOT NULL DEFAULT 0,
    UNIQUE (sweep_id, number)
);

-- A score is named by a space and a measure, whichever sweeps want it and whichever job computed it.
CREATE TABLE spaces (id {id}, key TEXT NOT NULL UNIQUE);
CREATE TABLE measures (id {id}, key TEXT NOT NULL UNIQUE);

CREATE TABLE scores (
    space_id BIGINT NOT NULL,
    measure_id BIGINT NOT NULL,
    score DOUBLE PRECISION,
    items BIGINT,
    covered BIGINT,
    PRIMARY KEY (space_id, measure_id)
) {clustered};

-- A revision's scores are its spaces, each with the measures of its panel. Parameters are JSON objects of text.
CREATE TABLE revision_spaces (
    revision_id BIGINT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    place BIGINT NOT NULL,
    panel BIGINT NOT NULL,
    space_id BIGINT NOT NULL,
    parameters TEXT NOT NULL,
    PRIMARY KEY (revision_id, place)
) {clustered};

CREATE TABLE revision_measures (
    revision_id BIGINT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    panel BIGINT NOT NULL,
    place BIGINT NOT NULL,
    measure_id BIGINT NOT NULL,
    dataset TEXT NOT NULL,
    metric TEXT NOT NULL,
    parameters TEXT NOT NULL,
    PRIMARY KEY (revision_id, panel, place)
) {clustered};

CREATE TABLE jobs (
    id {id},
    key TEXT NOT NULL UNIQUE,
    stage TEXT NOT NULL,
    version BIGINT NOT NULL,
    state TEXT NOT NULL, -- waiting, ready, running, done, failed
    -- The active revision in whose turn the job is claimed. Without one, it is not claimed.
    sponsor BIGINT,
    -- How many scores it gives the revision that added it.
    own_scores BIGINT NOT NULL DEFAULT 0,
    memory BIGINT NOT NULL DEFAULT 0,
    -- The first piece of its main input.
    locality TEXT,
    attempt BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    losses BIGINT NOT NULL DEFAULT 0,
    permanent BIGINT NOT NULL DEFAULT 0,
    -- A running job's lease is its worker's.
    worker TEXT,
    worker_name TEXT,
    round BIGINT,
    started_at BIGINT,
    milliseconds BIGINT NOT NULL DEFAULT 0,
    -- From 0 to 1, for a job that tells it.
    progress DOUBLE PRECISION,
    -- It was done in another store, so its pieces need not be in this one.
    copied BIGINT NOT NULL DEFAULT 0,
    label TEXT NOT NULL,
    error TEXT,
    warnings TEXT,
    output TEXT
);
CREATE INDEX jobs_ready ON jobs (sponsor, id) WHERE state = 'ready';
CREATE INDEX jobs_near ON jobs (sponsor, locality, id) WHERE state = 'ready' AND locality IS NOT NULL;
CREATE INDEX jobs_running ON jobs (worker) WHERE state = 'running';
CREATE INDEX jobs_failed ON jobs (id) WHERE state = 'failed';
CREATE INDEX jobs_warned ON jobs (id) WHERE warnings IS NOT NULL;

-- Apart from jobs, whose rows are rewritten and scanned often and so are kept narrow.
CREATE TABLE job_texts (
    job_id BIGINT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    task TEXT NOT NULL,
    work TEXT,
    checkpoint TEXT
);

CREATE TABLE job_inputs (
    job_id BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    input_id BIGINT NOT NULL,
    PRIMARY KEY (job_id, input_id)
) {clustered};
CREATE INDEX job_inputs_by_input ON job_inputs (input_id);

-- A score job gives each of its spaces each of its measures. No two jobs give the same score.
CREATE TABLE job_spaces (
    job_id BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    place BIGINT NOT NULL,
    space_id BIGINT NOT NULL,
    PRIMARY KEY (job_id, place)
) {clustered};
CREATE INDEX job_spaces_by_space ON job_spaces (space_id);

CREATE TABLE job_measures (
    job_id BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    place BIGINT NOT NULL,
    measure_id BIGINT NOT NULL,
    PRIMARY KEY (job_id, place)
) {clustered};

-- A job's pieces. `made` is 0 for a user's file that it reads, 1 for what it made and can make again, 2 for a trained
-- model, and 3 for its checkpoint.
CREATE TABLE job_pieces (
    job_id BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    hash TEXT NOT NULL,
    made BIGINT NOT NULL,
    PRIMARY KEY (job_id, hash, made)
) {clustered};
CREATE INDEX job_pieces_by_hash ON job_pieces (hash);

-- A revision holds its score jobs and all that they depend on, with the number of its scores that each gives.
CREATE TABLE revision_jobs (
    revision_id BIGINT NOT NULL,
    job_id BIGINT NOT NULL,
    scores BIGINT NOT NULL,
    PRIMARY KEY (revision_id, job_id)
) {clustered};
CREATE INDEX revision_jobs_by_job ON revision_jobs (job_id);

CREATE TABLE pieces (hash TEXT PRIMARY KEY, size BIGINT NOT NULL, stored_at BIGINT NOT NULL) {clustered};

CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    release TEXT NOT NULL,
    threads BIGINT NOT NULL,
    memory BIGINT NOT NULL,
    -- A JSON object: the version of each stage.
    stages TEXT NOT NULL,
    trouble TEXT NOT NULL DEFAULT '',
    threads_in_use BIGINT NOT NULL DEFAULT 0,
    lease_until BIGINT NOT NULL
);

-- Rows are never deleted: a store that has had a token stays closed.
CREATE TABLE tokens (
    id {id},
    name TEXT NOT NULL,
    role TEXT NOT NULL, -- admin, member, viewer, worker
    hash TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoked_at IS NULL;

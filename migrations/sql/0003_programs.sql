-- The threads that the job takes, if their number is fixed. Otherwise 0.
ALTER TABLE jobs ADD COLUMN threads BIGINT NOT NULL DEFAULT 0;
-- The worker that a cancel took the job from. It may still store that attempt's checkpoint.
ALTER TABLE jobs ADD COLUMN stopped_on TEXT;
CREATE INDEX jobs_stopped ON jobs (stopped_on) WHERE stopped_on IS NOT NULL;
-- The end of what a program has printed.
ALTER TABLE job_texts ADD COLUMN log TEXT;
CREATE INDEX job_texts_logged ON job_texts (job_id) WHERE log IS NOT NULL;

-- A JSON object of a program's metrics, in a row whose own score is NULL.
ALTER TABLE scores ADD COLUMN metrics TEXT;

ALTER TABLE tokens ADD COLUMN programs BIGINT NOT NULL DEFAULT 0;

-- Whether its adaptive search may propose more spaces, and if that broke off, why.
ALTER TABLE revisions ADD COLUMN searching BIGINT NOT NULL DEFAULT 0;
ALTER TABLE revisions ADD COLUMN search_error TEXT;
CREATE INDEX revisions_searching ON revisions (id) WHERE searching = 1;

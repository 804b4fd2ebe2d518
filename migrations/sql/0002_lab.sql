-- The revision whose submission added the job. Others' jobs may lie between its first and its last.
ALTER TABLE jobs ADD COLUMN added_by BIGINT;
-- A JSON list of the features that a worker must have to take the job. NULL for none.
ALTER TABLE jobs ADD COLUMN needs TEXT;
-- When `gc` set a trained model aside. A revision that takes it up again clears this.
ALTER TABLE jobs ADD COLUMN discarded_at BIGINT;
-- What the job found that `status` shows, such as the size of a corpus.
ALTER TABLE jobs ADD COLUMN summary TEXT;
CREATE INDEX jobs_summarised ON jobs (id) WHERE summary IS NOT NULL;

ALTER TABLE workers ADD COLUMN features TEXT NOT NULL DEFAULT '[]';
-- A large job for which the worker is making room.
ALTER TABLE workers ADD COLUMN reserved_for BIGINT;

-- Pieces whose files are being deleted. None is stored again before its row here has gone or expired.
CREATE TABLE deletions (hash TEXT PRIMARY KEY, expires_at BIGINT NOT NULL) {clustered};

-- `gc` looks in short steps whether a space or a measure is still in use.
CREATE INDEX revision_spaces_by_space ON revision_spaces (space_id);
CREATE INDEX revision_measures_by_measure ON revision_measures (measure_id);
CREATE INDEX job_measures_by_measure ON job_measures (measure_id);

-- This release reads files that the first refused, so running their sweeps again gives them another try.
UPDATE jobs SET permanent = 0 WHERE state = 'failed' AND stage IN ('ingest', 'vectors');

-- The first release did not record which database owns its artifacts, and this one may be a copy.
INSERT INTO semsweep (name, value) SELECT 'artifacts_predate_owners', 'true' FROM semsweep WHERE name = 'artifacts';

-- A space's and an evaluation's parts in the ids of their models. The coordinator fills them in for older rows.
ALTER TABLE revision_spaces ADD COLUMN id_part BIGINT;
ALTER TABLE revision_measures ADD COLUMN id_part BIGINT;

-- Trainings and the like, which wait for their sweep's other jobs.
ALTER TABLE jobs ADD COLUMN is_long BIGINT NOT NULL DEFAULT 0;
DROP INDEX jobs_ready;
CREATE INDEX jobs_ready ON jobs (sponsor, is_long, id) WHERE state = 'ready';

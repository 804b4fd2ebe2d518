-- The order of a queue's ready jobs: 0 for those that others wait for, 1 for scores, and 2 for trainings and the like.
ALTER TABLE jobs RENAME COLUMN is_long TO turn;
UPDATE jobs SET turn = 2 WHERE turn = 1 AND state <> 'done';

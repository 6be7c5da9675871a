-- JSON: what a ruling puts in place of what was measured, and what the roster then said of a driver who is identified.
ALTER TABLE rulings ADD COLUMN correction TEXT NOT NULL DEFAULT '{}';
ALTER TABLE rulings ADD COLUMN in_roster TEXT NOT NULL DEFAULT 'null';

-- A season holds no points: they are worked out from the races each time.
CREATE TABLE seasons (
  name       TEXT PRIMARY KEY,
  changed_us INTEGER NOT NULL,
  -- JSON, as its route gives it. It is null once the season is deleted, so that an older copy of this file does not bring it back.
  document   TEXT NOT NULL
) WITHOUT ROWID;

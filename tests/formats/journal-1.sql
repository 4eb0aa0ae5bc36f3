PRAGMA application_id = 1280001098;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE `entries` (
    id         TEXT PRIMARY KEY,
    site       TEXT NOT NULL,
    lock_table TEXT NOT NULL,
    at         TEXT NOT NULL,
    not_after  TEXT NOT NULL,
    action     TEXT NOT NULL,
    operator   TEXT NOT NULL,
    account    TEXT NOT NULL,
    refno      TEXT NOT NULL,
    login      TEXT,
    since      TEXT,
    expires    TEXT,
    whole_row  TEXT NOT NULL,
    verdict    TEXT,
    evidence   TEXT,
    ground     TEXT,
    reason     TEXT,
    until      TEXT,
    outcome    TEXT NOT NULL,
    detail     TEXT NOT NULL
) STRICT;
INSERT INTO entries VALUES('01a2d768-57e3-7c73-a7e0-7f9c8645ec7e','bed','dbo._edit','2027-01-02T17:17:49.410Z','2027-01-02T17:18:04.410Z','release','helpdesk1','helpdesk1','480112','magazyn4','2026-03-10 08:19:00',NULL,'{"REFNO":480112,"LOGIN":"magazyn4","KIEDY":"2026-03-10 08:19:00"}','orphaned','{"sentence":"Taken 298 days ago, and the holder is not around.","sessions":[],"log_newest":null}','confirmed','zażółć',NULL,'released','The document is free.');
INSERT INTO entries VALUES('01a2d768-57e3-7c73-a7e0-7f9c8645ec7f','bed','dbo._edit','2027-01-02T17:17:49.410Z','2027-01-02T17:18:04.410Z','release','helpdesk1','helpdesk1','480115','magazyn4','2026-03-10 08:19:00',NULL,'{"REFNO":480115,"LOGIN":"magazyn4","KIEDY":"2026-03-10 08:19:00"}','orphaned','{"sentence":"Taken 298 days ago, and the holder is not around.","sessions":[],"log_newest":null}','confirmed','zażółć',NULL,'gone','Settled by reading again at 2027-01-02 17:18:30 +00:00: that lock is gone, most likely by this release.');
CREATE INDEX `entries_by_time` ON `entries` (site, lock_table, at);
CREATE INDEX `entries_unsettled` ON `entries` (site, lock_table, at) WHERE outcome = 'unknown';
COMMIT;

-- +goose Up

-- A run is one command's work: the unit of "websift changes".
CREATE TABLE runs (
    id         BIGSERIAL PRIMARY KEY,
    name       TEXT NOT NULL, -- as in products.run; a crawl that is opened again has several
    started_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX runs_by_name ON runs (name, id);

-- What a run made of one record or product, all told.
CREATE TABLE changes (
    id         BIGINT PRIMARY KEY, -- rises in the order of commits
    run_id     BIGINT NOT NULL,
    subject    BIGINT NOT NULL,    -- a record's id, or a product's negated
    template   TEXT,
    key        TEXT NOT NULL,
    source     TEXT NOT NULL,
    old_fields TEXT,               -- JSON; NULL if it was added
    new_fields TEXT,               -- JSON; NULL if it was removed
    at_ms      BIGINT NOT NULL,
    UNIQUE (run_id, subject)
);

ALTER TABLE products ADD COLUMN gone_at TIMESTAMPTZ;
ALTER TABLE products ADD COLUMN gone_run BIGINT;

-- "position" now only tells a page's rows apart; "place" is their order.
ALTER TABLE records ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN key TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN list TEXT NOT NULL DEFAULT ''; -- for a row of a page's record, the field that holds it
ALTER TABLE records ADD COLUMN added_run BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN seen_run BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN left_run BIGINT; -- its page no longer shows it, but another may
ALTER TABLE records ADD COLUMN gone_at TIMESTAMPTZ;
ALTER TABLE record_history ADD COLUMN key TEXT NOT NULL DEFAULT '';
UPDATE records SET place = position, key = CASE WHEN position = 0 THEN source ELSE source || '#' || position END;
UPDATE record_history SET key = CASE WHEN position = 0 THEN source ELSE source || '#' || position END;
-- postgres: UPDATE records SET site = coalesce(substring(lower(source) FROM '^https?://(?:www\.)?([^/?#]*)'), '');
-- sqlite: UPDATE records SET site = lower(substr(source, instr(source, '://') + 3)) || '/' WHERE source LIKE 'http://%' OR source LIKE 'https://%';
-- sqlite: UPDATE records SET site = substr(site, 1, instr(site, '/') - 1) WHERE site <> '';
-- sqlite: UPDATE records SET site = substr(site, 5) WHERE site LIKE 'www.%';
CREATE INDEX records_by_site ON records (template_id, site);
CREATE INDEX records_left ON records (template_id) WHERE left_run IS NOT NULL;

-- PostgreSQL indexes no value over 2,700 bytes, and addresses may be longer.
DROP INDEX record_history_by_source;
-- postgres: ALTER TABLE records DROP CONSTRAINT records_template_id_source_position_key;
-- postgres: CREATE UNIQUE INDEX records_by_source ON records (template_id, md5(source), position);
-- postgres: ALTER TABLE pages DROP CONSTRAINT pages_site_id_url_key;
-- postgres: CREATE UNIQUE INDEX pages_by_url ON pages (site_id, md5(url));

-- A part's records go into another template's, and are kept to notice drift by.
ALTER TABLE templates ADD COLUMN part BOOLEAN NOT NULL DEFAULT FALSE;
-- A repair holds for one site, or with '' for all.
ALTER TABLE template_versions ADD COLUMN site TEXT NOT NULL DEFAULT '';
-- For a template that extract has learned, a hash of what it was asked for.
ALTER TABLE template_versions ADD COLUMN origin TEXT NOT NULL DEFAULT '';

CREATE TABLE drifts (
    template_id BIGINT NOT NULL REFERENCES templates (id),
    site        TEXT NOT NULL, -- '' if it is not known
    status      TEXT NOT NULL, -- ok, drifting or repaired
    report      TEXT NOT NULL,
    suggestion  TEXT NOT NULL, -- a repaired template, not yet in use
    checked_at  TIMESTAMPTZ,
    PRIMARY KEY (template_id, site)
);
INSERT INTO drifts SELECT id, '', drift_status, drift_report, suggestion, checked_at FROM templates WHERE drift_status <> '';
ALTER TABLE templates DROP COLUMN drift_status;
ALTER TABLE templates DROP COLUMN drift_report;
ALTER TABLE templates DROP COLUMN suggestion;
ALTER TABLE templates DROP COLUMN checked_at;

ALTER TABLE crawls ADD COLUMN series TEXT; -- like key, but it outlasts an edit of the template
ALTER TABLE crawls ADD COLUMN attended BOOLEAN NOT NULL DEFAULT TRUE; -- a worker has taken it up
ALTER TABLE crawls ADD COLUMN concluded BOOLEAN NOT NULL DEFAULT TRUE; -- what is gone has been marked
ALTER TABLE workers ADD COLUMN crawl_id BIGINT;

ALTER TABLE pages ADD COLUMN href TEXT;    -- the address as it was written, if url is not that
ALTER TABLE pages ADD COLUMN leaf BOOLEAN; -- its failure hides no other page's data
ALTER TABLE pages ADD COLUMN size INTEGER; -- for a page of a paged list, how many rows it has
ALTER TABLE pages ADD COLUMN digest BIGINT; -- and their hash
CREATE INDEX pages_by_digest ON pages (site_id, digest) WHERE digest IS NOT NULL;

-- What a series of crawls has found, by which the next tells an outage from a change.
CREATE TABLE measures (
    id         BIGINT PRIMARY KEY, -- a hash of the series and of what is measured
    at_least   BIGINT NOT NULL,
    doubted_ms BIGINT              -- since when crawls have fallen short
);

-- One escaped NUL keeps PostgreSQL from looking into any row's fields.
-- postgres: UPDATE records SET fields = CAST(regexp_replace(CAST(fields AS TEXT), '(?<!\\)((?:\\\\)*)\\u0000', '\1�', 'g') AS JSON) WHERE strpos(CAST(fields AS TEXT), '\u0000') > 0;
-- postgres: UPDATE record_history SET fields = CAST(regexp_replace(CAST(fields AS TEXT), '(?<!\\)((?:\\\\)*)\\u0000', '\1�', 'g') AS JSON) WHERE strpos(CAST(fields AS TEXT), '\u0000') > 0;
-- postgres: UPDATE objects SET fields = CAST(regexp_replace(CAST(fields AS TEXT), '(?<!\\)((?:\\\\)*)\\u0000', '\1�', 'g') AS JSON) WHERE strpos(CAST(fields AS TEXT), '\u0000') > 0;

-- Earlier releases left a row here for each batch of jobs.
-- sqlite: DELETE FROM river_notification;

-- Finds the variants behind an address, whatever the database's collation.
-- postgres: CREATE INDEX products_variants ON products (shop, key COLLATE "C") WHERE key LIKE '%#%';

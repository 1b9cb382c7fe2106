-- +goose Up

CREATE TABLE templates (
    id           BIGSERIAL PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE,
    drift_status TEXT NOT NULL DEFAULT '', -- '', ok, drifting or repaired
    drift_report TEXT NOT NULL DEFAULT '',
    suggestion   TEXT NOT NULL DEFAULT '', -- a repaired template, not yet in use
    checked_at   TIMESTAMPTZ
);

CREATE TABLE template_versions (
    id          BIGSERIAL PRIMARY KEY,
    template_id BIGINT NOT NULL REFERENCES templates (id),
    version     INTEGER NOT NULL,
    text        TEXT NOT NULL,
    shape       JSON NOT NULL,
    repair_of   BIGINT REFERENCES template_versions (id), -- the version that this one mends
    created_at  TIMESTAMPTZ NOT NULL,
    UNIQUE (template_id, version)
);

CREATE TABLE crawls (
    id                  BIGSERIAL PRIMARY KEY,
    key                 TEXT NOT NULL, -- equal for crawls that the same command starts
    urls                JSON NOT NULL,
    settings            JSON NOT NULL,
    template_version_id BIGINT REFERENCES template_versions (id),
    state               TEXT NOT NULL, -- running, finished, limited or replaced
    admitted            BIGINT NOT NULL DEFAULT 0, -- pages counted against --max-pages
    started_at          TIMESTAMPTZ NOT NULL,
    finished_at         TIMESTAMPTZ
);
CREATE UNIQUE INDEX crawls_by_key ON crawls (key) WHERE state <> 'replaced';

CREATE TABLE products (
    id           BIGSERIAL PRIMARY KEY,
    shop         TEXT NOT NULL,
    name         TEXT,
    price        TEXT,             -- exact
    amount       DOUBLE PRECISION, -- the price again, to sort and compare
    currency     TEXT,
    list_price   TEXT,
    url          TEXT,
    image        TEXT,
    sku          TEXT,
    brand        TEXT,
    availability TEXT,
    confidence   DOUBLE PRECISION NOT NULL,
    source       TEXT NOT NULL,    -- the page that gave the price
    own_page     BOOLEAN NOT NULL, -- whether the product's own page was ever read
    first_seen   TIMESTAMPTZ NOT NULL,
    last_seen    TIMESTAMPTZ NOT NULL,
    run          TEXT NOT NULL,    -- the crawl or command that last saw it
    key          TEXT NOT NULL,
    name_hash    BIGINT NOT NULL,
    UNIQUE (shop, key)
);
CREATE INDEX products_by_name ON products (name_hash);

CREATE TABLE prices (
    id         BIGSERIAL PRIMARY KEY,
    product_id BIGINT NOT NULL REFERENCES products (id) ON DELETE CASCADE,
    price      TEXT NOT NULL,
    amount     DOUBLE PRECISION NOT NULL,
    currency   TEXT,
    list_price TEXT,
    seen_at    TIMESTAMPTZ NOT NULL,
    run        TEXT NOT NULL
);
CREATE INDEX prices_by_product ON prices (product_id, id);

CREATE TABLE records (
    id                  BIGSERIAL PRIMARY KEY,
    template_id         BIGINT NOT NULL REFERENCES templates (id),
    source              TEXT NOT NULL,
    position            INTEGER NOT NULL,
    fields              JSON NOT NULL,
    template_version_id BIGINT NOT NULL REFERENCES template_versions (id),
    crawl_id            BIGINT,
    first_seen          TIMESTAMPTZ NOT NULL,
    last_seen           TIMESTAMPTZ NOT NULL,
    digest              BIGINT NOT NULL,
    UNIQUE (template_id, source, position)
);
CREATE INDEX records_by_digest ON records (digest, crawl_id);

CREATE TABLE record_history (
    id                  BIGSERIAL PRIMARY KEY,
    template_id         BIGINT NOT NULL REFERENCES templates (id),
    source              TEXT NOT NULL,
    position            INTEGER NOT NULL,
    fields              JSON NOT NULL,
    template_version_id BIGINT NOT NULL REFERENCES template_versions (id),
    crawl_id            BIGINT,
    first_seen          TIMESTAMPTZ NOT NULL,
    last_seen           TIMESTAMPTZ NOT NULL
);
CREATE INDEX record_history_by_source ON record_history (template_id, source);

CREATE TABLE objects (
    source              TEXT NOT NULL,
    key                 TEXT NOT NULL,
    url                 TEXT NOT NULL,
    fields              JSON NOT NULL,
    template_version_id BIGINT REFERENCES template_versions (id),
    fetched_at          TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (source, key)
);

-- The rest is the crawler's working state.

CREATE TABLE crawl_sites (
    id        BIGSERIAL PRIMARY KEY,
    crawl_id  BIGINT NOT NULL REFERENCES crawls (id),
    site      TEXT NOT NULL,
    seed      TEXT NOT NULL,
    moved_to  TEXT,                       -- the site that the seed redirects to
    jobs      INTEGER NOT NULL DEFAULT 0,
    level     INTEGER NOT NULL DEFAULT 0, -- the depth of the pages in those jobs
    waiting   BIGINT NOT NULL DEFAULT 0,
    done      BIGINT NOT NULL DEFAULT 0,
    failed    BIGINT NOT NULL DEFAULT 0,
    skipped   BIGINT NOT NULL DEFAULT 0,
    items     BIGINT NOT NULL DEFAULT 0,  -- products or records
    UNIQUE (crawl_id, site)
);

CREATE TABLE pages (
    id         BIGSERIAL PRIMARY KEY,
    site_id    BIGINT NOT NULL,
    url        TEXT NOT NULL,
    kind       TEXT NOT NULL, -- seed, page, sitemap or guess
    state      TEXT NOT NULL, -- waiting, queued, done, failed, skipped, moved or read
    cause      TEXT,
    detail     TEXT,
    transient  BOOLEAN,       -- the failure may pass
    depth      INTEGER NOT NULL,
    rank       INTEGER NOT NULL,
    pattern    TEXT,
    private    BOOLEAN NOT NULL, -- may be at a private address
    visited_at TIMESTAMPTZ,
    UNIQUE (site_id, url)
);
CREATE INDEX pages_waiting ON pages (site_id, rank, id) WHERE state = 'waiting';
CREATE INDEX pages_with_cause ON pages (site_id, state, cause) WHERE cause IS NOT NULL;

CREATE TABLE url_patterns (
    site_id BIGINT NOT NULL,
    pattern TEXT NOT NULL,
    dry     INTEGER NOT NULL, -- pages in a row without new data
    barren  INTEGER NOT NULL, -- pages in a row without a promising link either
    PRIMARY KEY (site_id, pattern)
);

CREATE TABLE site_knowledge (
    site      TEXT PRIMARY KEY,
    knowledge JSON NOT NULL -- what its pages taught about where products stand
);

CREATE TABLE host_turns (
    host    TEXT PRIMARY KEY,
    next_ms BIGINT NOT NULL
);

CREATE TABLE workers (
    id      TEXT PRIMARY KEY,
    seen_ms BIGINT NOT NULL
);

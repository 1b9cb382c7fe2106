-- +goose Up

-- The lowest id among the offers of the same product; NULL in that offer itself.
ALTER TABLE products ADD COLUMN group_id BIGINT;
CREATE INDEX products_by_group ON products (group_id, id) WHERE group_id IS NOT NULL;

-- Offers that share a key are compared when one of them is stored. A key that
-- an offer has outgrown only costs a comparison, so none is removed.
-- postgres: CREATE TABLE product_keys (key BIGINT NOT NULL, product_id BIGINT NOT NULL, PRIMARY KEY (key, product_id));
-- sqlite: CREATE TABLE product_keys (key BIGINT NOT NULL, product_id BIGINT NOT NULL, PRIMARY KEY (key, product_id)) WITHOUT ROWID;

-- A search looks for each term in each segment, so they are merged sooner.
-- sqlite: INSERT INTO product_search (product_search, rank) VALUES ('automerge', 2);

-- Each writer now sets its own limit.
-- postgres: ALTER INDEX product_search_terms RESET (gin_pending_list_limit);

DROP INDEX products_amounts;
CREATE INDEX products_amounts ON products (id, amount, gone_at);

-- While this table exists, the products after this id have yet to be grouped.
CREATE TABLE grouping_progress (product_id BIGINT NOT NULL);
INSERT INTO grouping_progress VALUES (0);

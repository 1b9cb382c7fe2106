-- +goose Up

CREATE TABLE product_search (
    product_id BIGINT PRIMARY KEY REFERENCES products (id) ON DELETE CASCADE,
    terms      TSVECTOR NOT NULL
);
-- Every lookup reads the whole pending list, so it is kept short.
CREATE INDEX product_search_terms ON product_search USING gin (terms) WITH (gin_pending_list_limit = 64);

-- Every word of a product's name, for mending typos. A unique index would make
-- crawlers wait for each other, and a word stored twice does no harm.
CREATE TABLE search_words (word TEXT COLLATE "C" NOT NULL);
CREATE INDEX search_words_word ON search_words (word);

-- Filters and sorts many matches by price without reading their rows.
CREATE INDEX products_amounts ON products (id, amount);

-- +goose Up

-- Its rowid is the product's id. websift makes the terms itself, so the
-- tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE product_search USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '.'"
);

-- Every word of a product's name, for mending typos.
CREATE TABLE search_words (word TEXT PRIMARY KEY) WITHOUT ROWID;

-- Filters and sorts many matches by price without reading their rows.
CREATE INDEX products_amounts ON products (id, amount);

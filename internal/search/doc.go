// Package search finds and orders stored products, and tells which offers are
// of one product.
//
// A database only keeps lists of opaque terms and intersects them. Everything
// that decides what a user sees is here, so SQLite and PostgreSQL agree:
//
//	fold.go        one spelling for letter case, accents and widths
//	analyse.go     text becomes atoms, and atoms become terms
//	stem.go        a word without its ending
//	index.go       what a database must offer, and what it stores for a product
//	frequency.go   how common each term is, from samples kept in the index
//	spelling.go    typos, compounds and unfinished words
//	query.go       the ways in which a product can satisfy each typed word
//	candidates.go  which products are worth ranking
//	rank.go        the signals and their weights
//	hits.go        pages of results, by relevance
//	prices.go      the same by price; bands.go finds the cheapest of many
//	order.go       which offer leads a product
//	counts.go      the shops and currencies of the matches
//	options.go     filters and orders as users give them
//	search.go      the whole, in order
//	rows.go        results as users see them
//
// Groups are formed when offers are stored:
//
//	vocabulary.go  what the lexicon's phrases mean
//	identity.go    what a name says about its product
//	quantity.go    its sizes, counts and measures
//	likeness.go    whether two names are of one product
//	keys.go        which offers are worth comparing
//	group.go       which offers go together
package search

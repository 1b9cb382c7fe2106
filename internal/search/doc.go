// Package search finds and orders stored products.
//
// A database only keeps lists of opaque terms and intersects them. Everything
// that decides what a user sees is here, so SQLite and PostgreSQL agree:
//
//	fold.go        one spelling for letter case, accents and widths
//	analyse.go     text becomes atoms, and atoms become terms
//	index.go       what a database must offer, and what it stores for a product
//	frequency.go   how common each term is, from samples kept in the index
//	spelling.go    typos, compounds and unfinished words
//	query.go       the ways in which a product can satisfy each typed word
//	candidates.go  which products are worth ranking
//	rank.go        the signals and their weights
//	group.go       offers of one product from several shops
//	options.go     filters and orders as users give them
//	search.go      the whole, in order
//	rows.go        results as users see them
package search

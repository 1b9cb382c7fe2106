// Package product finds the products of a shop's pages, with no template.
//
// It follows Joel Pobar's "An Experiment in HTML Data Extraction" and adds
// what today's shops call for. Each file is one stage:
//
//	tree, hints, zone          flatten the DOM; read class names; find menus and carousels
//	mention, role              find amounts of money; tell prices from savings, fees and rates
//	metadata, jsonld, microdata, hinted    read what the page declares
//	corpus, name               score texts as product names
//	group, block, flat         propose lists: names with one path, repeated priced blocks
//	price                      rank each name's prices, and generalise their path
//	climb                      hill-climb over name group and price group
//	cull                       drop outliers with k-means
//	listing                    choose the main list
//	title, ownprice, detail    read the page as that of one product
//	find                       choose between those two readings and nothing
//	fields, image              fill in the other keys
//	site, pages                carry knowledge from page to page
//	explain, xpath             show the reasoning
//
// The weights stand in weights.go, and the vocabulary in words.go and hints.go.
package product

// Package product finds the products of a shop's pages, with no template.
//
// It follows Joel Pobar's "An Experiment in HTML Data Extraction" and adds
// what today's shops call for. Each file is one stage:
//
//	tree.go, hints.go      flatten the DOM; read what class names suggest
//	mention.go, role.go    find amounts of money; tell prices from savings, fees and rates
//	metadata.go, jsonld.go, microdata.go   read what the page declares
//	corpus.go, name.go     score texts as product names
//	group.go, block.go     propose lists: names with one path, repeated priced blocks
//	price.go               rank each name's prices, and generalise their path
//	climb.go               hill-climb over name group and price group
//	cull.go                drop outliers with k-means
//	listing.go, detail.go  the main list; the one product of a product page
//	find.go                choose between those two and nothing
//	fields.go, image.go    fill in the other keys
//	site.go, pages.go      carry knowledge from page to page
//	explain.go, xpath.go   show the reasoning
//
// All weights stand in weights.go, and all words in words.go and hints.go.
package product

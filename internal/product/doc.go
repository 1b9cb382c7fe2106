// Package product finds the products of a shop's pages, with no template.
//
// It follows Joel Pobar's "An Experiment in HTML Data Extraction" and adds
// what today's shops call for. Each file is one stage:
//
//	document, zone          index the page's layout; find sections of related products
//	mention, role           find amounts of money; tell prices from savings, fees and rates
//	metadata, offer         read what the page declares
//	state                   read products from the data of its scripts
//	corpus, name            score texts as product names
//	group, block, flat      propose lists: names with one path, repeated priced blocks
//	price                   rank each name's prices, and generalise their path
//	climb                   hill-climb over name group and price group
//	cull                    drop outliers with k-means
//	listing                 choose the main list
//	title, ownprice, selling, detail    read the page as that of one product
//	find                    choose between those two readings and nothing
//	fields, currency, stock, image, variant    fill in the other keys
//	site, pages             carry knowledge from page to page
//	explain                 show the reasoning
//
// Rules propose, with the weights in weights.go. Four fitted models choose, and
// give the confidence: see model.go. The words are lexicon's.
package product

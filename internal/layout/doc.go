// Package layout is the one reading of a page that every learner shares: what
// is shown, hidden or struck, what the markup says an element is, and which
// part of the page it lies in.
//
// A Page is a view over an element.Doc. Its nodes are the indexes of that Doc's
// elements, with Root for the document, and each fact is worked out when it is
// first asked for.
//
//	page.go      the tree
//	text.go      runs of text, and how much an element holds
//	hint.go      what tags and attributes say of an element
//	class.go     what a class name means, and whether a tool made it up
//	outline.go   hashes that like elements share
//	build.go     how alike elements are inside; group.go finds the records of a list
//	label.go     which text names a value; row.go the cells of a row as written
//	name.go      what to call a field, and what a name means
//	form.go      prices, dates and other values that show what they are
//	looks.go     the cascade; sheet.go, selector.go and media.go read CSS
//	zone.go      menus, sidebars and other parts around the content
//	signature.go which pages are of one layout
//	price.go     which of the amounts in a place is asked
//	picture.go   the real address behind a lazy picture
//	xpath.go     paths that work in a browser
//	next.go      the link to the next page
//	grid.go      tables as rows and columns; cell.go reads their values
//	content.go   the fitted chance of being main content; block.go, survey.go and signal.go measure it
package layout

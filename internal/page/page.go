// Package page turns files, folders, archives and responses into UTF-8 pages
// with an address.
package page

// A Page is one HTML document, ready to be scanned or parsed.
type Page struct {
	// Source names the page in output and messages: a path, a URL or "-".
	Source string
	// URL is the page's address, or "" where it is unknown.
	URL string
	// HTML is the document in UTF-8, without a byte-order mark.
	HTML []byte
}

package page

import "context"

// Links leads on from one page, which settles how far its links are trusted.
type Links func(url string) Link

// A Link is one address on a page.
type Link struct {
	// Trust is equal for links that may share an answer.
	Trust string
	// Get fetches the page. Its error does not name the address.
	Get func(context.Context) (Page, Links, error)
	// IsTemporary reports whether Get may do better next time.
	IsTemporary func(error) bool
}

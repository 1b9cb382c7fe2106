package page

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
)

// An archive, WARC or HAR, holds many responses. Its pages are named by their URLs.

var errNoPagesInArchive = errors.New("the archive holds no pages")

func isArchive(content *bufio.Reader) bool { return isWARC(content) || isHAR(content) }

func isArchiveFile(path string) bool {
	if namedAsPage(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	content, err := decompress(file)
	return err == nil && isArchive(content)
}

// isPageType tells an archive's pages from its pictures, scripts and sitemaps.
func isPageType(mediaType string) bool {
	switch mediaType {
	case "application/rss+xml", "application/atom+xml":
		return true
	case "application/manifest+json":
		return false
	}
	return strings.Contains(mediaType, "html") || isJSONType(mediaType)
}

// pageTypeOf returns the type of a response that is a page, or "". Where the
// server named none, or one that says little, the body's start decides.
func pageTypeOf(contentType string, start []byte) string {
	mediaType := MediaType(contentType)
	switch {
	case isPageType(mediaType):
		return contentType
	case mediaType != "" && !isXMLType(mediaType):
		return ""
	}
	root := rootName(start)
	switch {
	case isFeedRoot(root):
		return cmp.Or(contentType, "application/xml")
	case mediaType == "" && root != "" && !isForeignRoot(root) && root != "svg":
		return "text/html"
	case mediaType == "" && IsJSON(start):
		return "application/json"
	}
	return ""
}

// maxUndecided is how many JSON answers and feeds make an archive one of those.
const maxUndecided = 16

// A sorter gives an archive's HTML pages or, if it has none, its JSON and feeds.
// Beside pages these are what scripts loaded and mirrors swept up.
type sorter struct {
	give             func(*response) bool
	undecided        []*response
	hasHTML, hasData bool
	passedOver       int
}

func (s *sorter) add(r *response) bool {
	switch {
	case strings.Contains(MediaType(r.header.Get("Content-Type")), "html"):
		s.hasHTML, s.passedOver, s.undecided = true, s.passedOver+len(s.undecided), nil
	case s.hasData:
	case s.hasHTML:
		s.passedOver++
		return true
	default:
		s.undecided = append(s.undecided, r)
		return len(s.undecided) < maxUndecided && len(r.body) < roomyBuffer || s.flush()
	}
	return s.give(r)
}

func (s *sorter) flush() bool {
	held := s.undecided
	s.undecided, s.hasData = nil, true
	return !slices.ContainsFunc(held, func(r *response) bool { return !s.give(r) })
}

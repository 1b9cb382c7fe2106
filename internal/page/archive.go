package page

import (
	"bufio"
	"cmp"
	"errors"
	"os"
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

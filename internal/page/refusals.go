package page

import (
	"bytes"
	"errors"
)

var errSourceView = errors.New("this is a browser's view-source display of a page, not the page: open the page itself and save that")

// isSourceView recognises the markup in which Chromium and Firefox show a
// page's source, which is what they save from that tab.
func isSourceView(html []byte) bool {
	head := html[:min(len(html), edge)]
	has := func(mark string) bool { return bytes.Contains(head, []byte(mark)) }
	return has(`<div class="line-gutter-backdrop"`) && has(`<td class="line-number"`) || has(`<body id="viewsource"`)
}

var errWebArchive = errors.New(`this is a Safari web archive, which cannot be read: save the page in the format "Page Source"`)

func isWebArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte("bplist")) && bytes.Contains(data, []byte("WebMainResource"))
}

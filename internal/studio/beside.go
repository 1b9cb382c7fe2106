package studio

import (
	"encoding/base64"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// mostBesideBytes bounds the local files that one frame takes in.
const mostBesideBytes = 16 << 20

// A neighbourhood gives a saved page the style sheets and pictures that were
// saved with it. The page chooses the names, so nothing outside the folder that
// all pages share is read, and no other kind of file.
type neighbourhood struct {
	folder string
	// page is the page's path from that folder, or "" if it is no file.
	page string
	left int64
}

func (s *Session) neighbourhood(page int) *neighbourhood {
	source, folder := s.sheets[page].Source, s.folder
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() {
		return new(neighbourhood)
	}
	return &neighbourhood{filepath.Clean(folder), filepath.ToSlash(source[len(folder):]), mostBesideBytes}
}

// read returns the file that a relative address names, if it has one of the
// extensions, and else nil.
func (n *neighbourhood) read(address string, wanted func(extension string) bool) (content []byte, extension string) {
	ref, err := url.Parse(strings.TrimSpace(address))
	if n.page == "" || err != nil || ref.Scheme+ref.Host != "" {
		return nil, ""
	}
	name := (&url.URL{Path: "/" + n.page}).ResolveReference(ref).Path[1:]
	if extension = strings.ToLower(path.Ext(name)); !wanted(extension) {
		return nil, ""
	}
	file, err := os.OpenInRoot(n.folder, filepath.FromSlash(name))
	if err != nil {
		return nil, ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > n.left {
		return nil, ""
	}
	content, _ = io.ReadAll(io.LimitReader(file, n.left)) // what is missing only looks worse
	n.left -= int64(len(content))
	return content, extension
}

func (n *neighbourhood) styleSheet(address string) string {
	content, _ := n.read(address, func(extension string) bool { return extension == ".css" })
	return string(content)
}

// picture returns a data: address, or "".
func (n *neighbourhood) picture(address string) string {
	types := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".avif": "avif", ".svg": "svg+xml"}
	content, extension := n.read(address, func(extension string) bool { return types[extension] != "" })
	if len(content) == 0 {
		return ""
	}
	return "data:image/" + types[extension] + ";base64," + base64.StdEncoding.EncodeToString(content)
}

package page

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/textproto"
	"strings"
)

// lineEnds makes them alike, since multipart expects all to be as the first is.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// mimeMessage splits a MIME message into its header and the rest.
func mimeMessage(data []byte) (textproto.MIMEHeader, io.Reader, error) {
	text := lineEnds.Replace(string(startOf(data, len(data))))
	content := bufio.NewReader(strings.NewReader(strings.TrimLeft(text, "\n")))
	header, err := textproto.NewReader(content).ReadMIMEHeader()
	return header, content, err
}

// isMHTML recognises a page that was saved as one file (RFC 2557).
func isMHTML(data []byte) bool {
	head := bytes.TrimLeft(startOf(data, 4*edge), "\r\n")
	if len(head) == 0 || head[0]|0x20 < 'a' || head[0]|0x20 > 'z' {
		return false
	}
	header, _, _ := mimeMessage(head)
	mediaType := MediaType(header.Get("Content-Type"))
	return mediaType == "multipart/related" || mediaType == "text/html" && header.Get("Mime-Version") != ""
}

// A part is one file of an MHTML message.
type part struct {
	header textproto.MIMEHeader
	body   []byte
	cut    bool
}

func (p part) is(mediaType string) bool {
	return strings.Contains(MediaType(p.header.Get("Content-Type")), mediaType)
}

// fromMHTML gives the message's root document, with its sheets. Frames are left out.
func fromMHTML(source, url string, data []byte, encoding string) (Page, error) {
	header, content, err := mimeMessage(data)
	if err != nil {
		return Page{Source: source}, fmt.Errorf("the MHTML file is damaged: %w", plain(err))
	}
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	var root part
	var sheets sheetTable
	for p := range parts(header, content, parameters["boundary"]) {
		id := p.header.Get("Content-Id")
		switch {
		case p.is("css"):
			sheets.add(p.header.Get("Content-Location"), p.body, p.header.Get("Content-Type"))
			sheets.add("cid:"+strings.Trim(id, "<>"), p.body, p.header.Get("Content-Type"))
		case root.header == nil || id != "" && id == parameters["start"]:
			root = p
		}
	}
	if root.header == nil || isMHTML(root.body) {
		return Page{Source: source}, errors.New("the MHTML file holds no page")
	}
	location := cmp.Or(root.header.Get("Content-Location"), header.Get("Snapshot-Content-Location"), header.Get("Content-Location"))
	if strings.HasPrefix(location, "view-source:") {
		return Page{Source: source}, errSourceView
	}
	if IsURL(location) {
		url = location
	}
	p, err := NewTyped(source, url, root.body, root.header.Get("Content-Type"), encoding)
	if err != nil {
		return p, err
	}
	if root.cut {
		p.cut("the MHTML file ends inside it")
	}
	p.LinkSheets(location, sheets.get)
	return p, nil
}

// parts yields the documents and style sheets, and decodes no picture.
func parts(header textproto.MIMEHeader, content io.Reader, boundary string) func(yield func(part) bool) {
	return func(yield func(part) bool) {
		if boundary == "" {
			if p := (part{header: header}); p.is("html") {
				yield(p.read(content))
			}
			return
		}
		reader := multipart.NewReader(content, boundary)
		for {
			next, err := reader.NextRawPart()
			if err != nil {
				return
			}
			if p := (part{header: next.Header}); (p.is("html") || p.is("css")) && !yield(p.read(next)) {
				return
			}
		}
	}
}

func (p part) read(content io.Reader) part {
	switch strings.ToLower(p.header.Get("Content-Transfer-Encoding")) {
	case "quoted-printable":
		content = quotedprintable.NewReader(content)
	case "base64":
		content = base64.NewDecoder(base64.StdEncoding, content)
	}
	body, err := io.ReadAll(content)
	p.body, p.cut = body, err != nil
	return p
}

package element

import "strings"

// Base returns the address in the page's first <base href>, wherever it stands.
func (d *Doc) Base() (href string, ok bool) {
	d = d.scanned()
	for i, e := range d.Elements {
		if e.Code == tagBase {
			if href, ok := d.Attr(i, "href"); ok {
				return href, true
			}
		}
	}
	return "", false
}

// Language returns the language tag that the page declares, or "".
func (d *Doc) Language() string {
	d = d.Whole()
	for i, e := range d.Elements {
		var language string
		switch e.Code {
		case tagHtml:
			if language, _ = d.Attr(i, "lang"); language == "" {
				language, _ = d.Attr(i, "xml:lang")
			}
		case tagMeta:
			if header, _ := d.Attr(i, "http-equiv"); strings.EqualFold(header, "content-language") {
				language, _ = d.Attr(i, "content")
			}
		case tagBody:
			return ""
		}
		if language = strings.TrimSpace(language); language != "" {
			return language
		}
	}
	return ""
}

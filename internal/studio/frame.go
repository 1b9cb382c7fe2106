package studio

import (
	"cmp"
	"html"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

// numberAttr carries an element's index into the browser, on each tag and on a
// wrapper around each text.
const numberAttr = "data-sift"

// A look says how a page is shown.
type look struct {
	// remote lets the site's style sheets and images load.
	remote bool
	// plain drops the page's styles, and so shows what they hide.
	plain bool
}

// framePolicy is the first defence against a page: no script runs and nothing
// loads. The frame keeps the studio's origin, so that the studio can read it.
func framePolicy(l look) string {
	sites := ""
	if l.remote {
		sites = " http: https:"
	}
	return "sandbox allow-same-origin; default-src 'none'; form-action 'none'; frame-ancestors 'self'" +
		"; style-src 'unsafe-inline'" + sites + "; img-src data:" + sites + "; font-src data:" + sites
}

// A framer is the second defence, for what the policy does not cover, such as
// links and hints to connect early. It spells every tag anew and escapes every
// other "<", so no parser can find a tag that it has not judged.
type framer struct {
	look
	doc    *element.Doc
	out    strings.Builder
	beside *neighbourhood
	// lacksSheets says that a style sheet of the site was left out.
	lacksSheets bool
}

// frame returns a page for showing.
func (sh *sheet) frame(l look, beside *neighbourhood) string {
	f := framer{doc: sh.doc, look: l, beside: beside}
	f.out.Grow(len(sh.HTML) * 3 / 2)
	f.doctype()
	if base := sh.base(); l.remote && base != "" {
		f.out.WriteString(`<base href="` + html.EscapeString(base) + `">`)
	}
	f.style("web/frame.css")
	for i := 0; i < f.doc.Len(); i++ {
		e := f.doc.Elements[i]
		if e.SpaceBefore() {
			f.out.WriteByte(' ')
		}
		if e.IsText() {
			f.text(i)
		} else if e.IsEnd() || isOpeningTag(e) {
			f.tag(i)
		}
	}
	if f.lacksSheets || l.plain {
		f.style("web/unstyled.css")
	}
	return f.out.String()
}

func (f *framer) style(name string) {
	rules, _ := embedded.ReadFile(name) // it is embedded
	f.out.WriteString("<style>" + string(rules) + "</style>")
}

func isOpeningTag(e element.Element) bool {
	return e.IsStart() && e.Code != element.Comment && e.Code != element.Doctype
}

// doctype keeps the page's own, on which its layout depends.
func (f *framer) doctype() {
	for i, e := range f.doc.Elements {
		if e.Code == element.Doctype {
			f.out.WriteString("<" + strings.NewReplacer("<", "", ">", "").Replace(string(f.doc.Raw(i))) + ">")
		}
		if e.Code != element.Comment {
			return
		}
	}
}

// base returns what the page's addresses are relative to. A saved page often
// names the address that it came from.
func (sh *sheet) base() string {
	address := sh.URL
	for i := 0; address == "" && i < sh.doc.Len(); i++ {
		if isOpeningTag(sh.doc.Elements[i]) && sh.doc.HasAttrValue(i, "rel", "canonical") {
			address, _ = sh.doc.Attr(i, "href")
		}
	}
	href, _ := sh.doc.Base()
	if base, ok := page.Resolve(address, href); ok && page.IsURL(base) {
		return base
	}
	return ""
}

func (f *framer) text(i int) {
	holder := ""
	if parent := f.doc.Parent(i); parent >= 0 {
		holder = f.doc.Name(parent)
	}
	raw := string(f.doc.Raw(i))
	switch {
	case holder == "style" && !f.plain:
		f.out.WriteString(escapeCSS(raw))
	case f.doc.Elements[i].Hidden():
	case holder == "title" || holder == "textarea" || holder == "option" || holder == "text" || holder == "tspan":
		f.out.WriteString(strings.ReplaceAll(raw, "<", "&lt;"))
	default:
		f.out.WriteString("<sift-text " + numberAttr + "=" + strconv.Itoa(i) + ">" + strings.ReplaceAll(raw, "<", "&lt;") + "</sift-text>")
	}
}

func escapeCSS(rules string) string { return strings.ReplaceAll(rules, "<", `\3c `) }

// shownAs returns the name under which a tag is shown, or "" if it is not.
func shownAs(name string) string {
	switch name {
	case "script", "meta", "base", "iframe", "frame", "frameset", "object", "embed", "applet", "portal", "fencedframe",
		"noembed", "noframes", "source", "track", "animate", "set", "sift-text":
		return ""
	case "xmp", "plaintext":
		return "pre"
	case "form": // its controls would become properties that hide the DOM's own
		return "sift-form"
	}
	if !isPlainName(name) {
		return ""
	}
	return name
}

func isPlainName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
}

func (f *framer) tag(i int) {
	name, isEnd := strings.CutPrefix(f.doc.Name(i), "/")
	if name = shownAs(name); name == "" {
		return
	}
	if isEnd {
		f.out.WriteString("</" + name + ">")
		return
	}
	if name == "link" {
		f.styleSheet(i)
		return
	}
	f.out.WriteString("<" + name)
	f.attr(numberAttr, strconv.Itoa(i))
	if name == "img" || name == "image" {
		f.image(i)
	}
	if name == "details" { // a click on it would make a field, not open it
		f.attr("open", "")
	}
	for key, value := range f.doc.Attrs(i) {
		switch {
		case key == "href" && (name == "a" || name == "area"):
			f.attr(key, "#") // it still looks like a link
		case key == "href" || key == "xlink:href":
			if name != "a" && strings.HasPrefix(value, "#") {
				f.attr(key, value)
			}
		case key == "type" && strings.EqualFold(value, "image"):
			alt, _ := f.doc.Attr(i, "alt")
			f.attr(key, "button")
			f.attr("value", alt)
		case f.plain && (key == "style" || key == "hidden"):
		case isShownAttr(key):
			f.attr(key, value)
		}
	}
	if strings.HasSuffix(string(f.doc.Raw(i)), "/>") {
		f.out.WriteString("/")
	}
	f.out.WriteString(">")
}

func isShownAttr(key string) bool {
	switch key {
	case numberAttr, "name", "src", "srcset", "srcdoc", "ping", "action", "formaction", "target", "autofocus", "autoplay",
		"contenteditable", "inert", "disabled", "accesskey", "shadowrootmode", "is", "attributionsrc":
		return false
	}
	return isPlainName(key) && !strings.HasPrefix(key, "on")
}

func (f *framer) attr(key, value string) {
	f.out.WriteString(" " + key + `="` + html.EscapeString(value) + `"`)
}

func (f *framer) styleSheet(i int) {
	rel, _ := f.doc.Attr(i, "rel")
	href, _ := f.doc.Attr(i, "href")
	media, _ := f.doc.Attr(i, "media")
	if f.plain || !strings.EqualFold(strings.TrimSpace(rel), "stylesheet") {
		return
	}
	switch rules := f.beside.styleSheet(href); {
	case rules != "":
		f.out.WriteString("<style")
		f.attr("media", media)
		f.out.WriteString(">" + escapeCSS(rules) + "</style>")
	case f.remote:
		f.out.WriteString("<link rel=stylesheet")
		f.attr("href", href)
		f.attr("media", media)
		f.out.WriteString(">")
	default:
		f.lacksSheets = true
	}
}

// image shows the picture if it may, and otherwise a blank that can be clicked.
func (f *framer) image(i int) {
	const blank = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='32' height='32'/%3E"
	source := layout.Of(f.doc).Picture(i)
	source = cmp.Or(f.beside.picture(source), source)
	if f.remote && source != "" || strings.HasPrefix(source, "data:") {
		f.attr("src", source)
	} else {
		f.attr("src", blank)
		f.attr("data-sift-blank", "")
	}
}

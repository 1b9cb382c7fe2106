package element

// The tags that this package has rules for. Each code is followed by that of
// the end tag.
const (
	tagA Code = Doctype + 2 + 2*iota
	tagBase
	tagBody
	tagButton
	tagCaption
	tagColgroup
	tagDd
	tagDl
	tagDt
	tagH1
	tagH2
	tagH3
	tagH4
	tagH5
	tagH6
	tagHead
	tagHtml
	tagLi
	tagMath
	tagMenu
	tagMeta
	tagOl
	tagOptgroup
	tagOption
	tagP
	tagPlaintext
	tagRp
	tagRt
	tagScript
	tagSelect
	tagStyle
	tagSvg
	tagTable
	tagTbody
	tagTd
	tagTemplate
	tagTfoot
	tagTh
	tagThead
	tagTr
	tagUl
)

type traits uint8

const (
	void      traits = 1 << iota // has no content
	breaks                       // a reader sees a word break at it
	closesP                      // ends an open paragraph
	rawText                      // its content is one text
	escapable                    // entities count in that text
	unseen                       // no reader sees that text
)

// tags describes each known tag, at half its code. A tag needs an entry if it
// has a trait; the other entries only make common names quick to compare.
var tags = [128]struct {
	name   string
	traits traits
}{
	Comment / 2:      {"!--", void},
	Doctype / 2:      {"!doctype", void},
	tagA / 2:         {"a", 0},
	tagBase / 2:      {"base", void},
	tagBody / 2:      {"body", breaks},
	tagButton / 2:    {"button", breaks},
	tagCaption / 2:   {"caption", breaks},
	tagColgroup / 2:  {"colgroup", 0},
	tagDd / 2:        {"dd", breaks | closesP},
	tagDl / 2:        {"dl", breaks | closesP},
	tagDt / 2:        {"dt", breaks | closesP},
	tagH1 / 2:        {"h1", breaks | closesP},
	tagH2 / 2:        {"h2", breaks | closesP},
	tagH3 / 2:        {"h3", breaks | closesP},
	tagH4 / 2:        {"h4", breaks | closesP},
	tagH5 / 2:        {"h5", breaks | closesP},
	tagH6 / 2:        {"h6", breaks | closesP},
	tagHead / 2:      {"head", breaks},
	tagHtml / 2:      {"html", breaks},
	tagLi / 2:        {"li", breaks | closesP},
	tagMath / 2:      {"math", 0},
	tagMenu / 2:      {"menu", breaks | closesP},
	tagMeta / 2:      {"meta", void},
	tagOl / 2:        {"ol", breaks | closesP},
	tagOptgroup / 2:  {"optgroup", breaks},
	tagOption / 2:    {"option", breaks},
	tagP / 2:         {"p", breaks | closesP},
	tagPlaintext / 2: {"plaintext", rawText | breaks | closesP},
	tagRp / 2:        {"rp", 0},
	tagRt / 2:        {"rt", 0},
	tagScript / 2:    {"script", rawText | unseen},
	tagSelect / 2:    {"select", breaks},
	tagStyle / 2:     {"style", rawText | unseen},
	tagSvg / 2:       {"svg", 0},
	tagTable / 2:     {"table", breaks | closesP},
	tagTbody / 2:     {"tbody", breaks},
	tagTd / 2:        {"td", breaks},
	tagTemplate / 2:  {"template", 0},
	tagTfoot / 2:     {"tfoot", breaks},
	tagTh / 2:        {"th", breaks},
	tagThead / 2:     {"thead", breaks},
	tagTr / 2:        {"tr", breaks},
	tagUl / 2:        {"ul", breaks | closesP},

	{"abbr", 0}, {"audio", 0}, {"b", 0}, {"bdi", 0}, {"big", 0}, {"canvas", 0},
	{"circle", 0}, {"cite", 0}, {"code", 0}, {"del", 0}, {"em", 0}, {"font", 0},
	{"g", 0}, {"i", 0}, {"ins", 0}, {"label", 0}, {"mark", 0}, {"nobr", 0},
	{"noscript", 0}, {"object", 0}, {"path", 0}, {"picture", 0}, {"q", 0}, {"rect", 0},
	{"s", 0}, {"small", 0}, {"span", 0}, {"strike", 0}, {"strong", 0}, {"sub", 0},
	{"sup", 0}, {"time", 0}, {"tt", 0}, {"u", 0}, {"use", 0}, {"video", 0},
	{"legend", breaks},
	{"address", breaks | closesP}, {"article", breaks | closesP}, {"aside", breaks | closesP},
	{"blockquote", breaks | closesP}, {"center", breaks | closesP}, {"details", breaks | closesP},
	{"dialog", breaks | closesP}, {"dir", breaks | closesP}, {"div", breaks | closesP},
	{"fieldset", breaks | closesP}, {"figcaption", breaks | closesP}, {"figure", breaks | closesP},
	{"footer", breaks | closesP}, {"form", breaks | closesP}, {"header", breaks | closesP},
	{"hgroup", breaks | closesP}, {"main", breaks | closesP}, {"nav", breaks | closesP},
	{"pre", breaks | closesP}, {"section", breaks | closesP}, {"summary", breaks | closesP},
	{"xmp", rawText | breaks | closesP},
	{"textarea", rawText | escapable | breaks}, {"title", rawText | escapable | breaks},
	{"noembed", rawText | unseen}, {"noframes", rawText | unseen},
	{"iframe", rawText | unseen | breaks},
	{"area", void}, {"basefont", void}, {"col", void},
	{"embed", void}, {"frame", void}, {"img", void},
	{"input", void}, {"link", void}, {"param", void},
	{"source", void}, {"track", void}, {"wbr", void},
	{"br", void | breaks},
	{"hr", void | breaks | closesP},
}

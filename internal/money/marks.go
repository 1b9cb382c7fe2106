package money

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"github.com/websift/websift/internal/locale"
)

// A mark is a symbol, word or code that stands for a currency.
type mark struct {
	// codes are the currencies written this way. The first is meant unless
	// the page's country uses another; it is "" where none stands out.
	codes []string
	trust trust
}

// trust says what it takes to believe that a mark means money.
type trust uint8

const (
	always    trust = iota
	withCents       // also a word or model prefix: needs cents, grouping or its home country
	atHome          // also a unit: needs its home country
)

const (
	dollars = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP CUP BRL JMD TTD BBD BSD BZD BMD KYD XCD FJD NAD BND GYD SRD LRD"
	crowns  = "? SEK NOK DKK ISK"
	rupees  = "INR PKR LKR NPR MUR SCR"
	dinars  = "? RSD KWD BHD JOD IQD DZD TND LYD"
	pesos   = "? MXN ARS CLP COP UYU DOP CUP PHP"
)

// markTable lists, for a set of currencies, the ways to write it. A spelling
// in lower case matches any case. One that begins with ~ is trusted withCents,
// one with ! only atHome. Abbreviations leave out their final point.
const markTable = `
` + dollars + `: $ ＄ ﹩ dollar dollars dólar dólares dolares
` + crowns + `: kr kronor kroner krónur
` + rupees + `: ~rs ₨ rupee rupees र रु रू
` + dinars + `: dinar dinars دينار
` + pesos + `: pesos !peso
USD: us$ u$s u$ $us usd долл 美元 美金 米ドル ドル 달러
EUR: € eur euro euros euroa eura евро євро ευρώ 欧元 歐元 ユーロ 유로
GBP EGP GIP FKP LBP: £ ￡ ₤ !pounds
GBP: gbp 英镑
JPY CNY: ¥ ￥
JPY: 円 yen jp¥ 日元 jpy
CNY TWD HKD: 元 圆
CNY: rmb yuan cn¥ 人民币 cny
KRW: ₩ ￦ 원 !won
CAD NIO: c$
CAD: ca$ can$ cdn$ $ca cad$ ~cad
AUD: a$ au$ $au aud
NZD: nz$ nzd
SGD: s$ sg$ sgd
HKD: hk$ 港元 港幣 hkd
TWD: nt$ NTD 新台幣
MXN: mx$ mex$ mxn
BRL: r$ reais brl
ARS: ar$
CLP: cl$
COP: col$
UYU: $U
DOP: rd$
JMD: J$
TTD: TT$
BZD: BZ$
XCD: EC$
NAD: N$
TOP: T$
ZWL: Z$
CHF: chf sfr ~fr franken
CZK: kč czk korun ~Kc
PLN: zł pln złotych złote ~zl
HUF: ~Ft forint huf
RON MDL: lei leu
RON: ~ron
BGN: лв лева bgn
RUB BYN: руб рубль рубля рублей ~р
RUB: ₽ ~rub
UAH: ₴ грн гривень гривен uah
BYN ETB: ~Br
KZT: ₸ тг тенге
KGS: сом
UZS: сум soʻm so'm
RSD: ~din dinara дин динара
MKD: ден денари
HRK: ~kn kuna
BAM: !KM
ALL: lek lekë
? ALL HNL MDL: !L
SEK: sek
NOK: ~nok
DKK: dkk dkr
TRY: ₺ ~tl
GEL: ₾ ლარი
AMD: ֏ դրամ
AZN: ₼ manat
ILS: ₪ ~nis ש"ח ש״ח
INR: ₹ inr रुपये
BDT: ৳ ~tk টাকা
IDR: ~rp rupiah idr
MYR: ~RM ringgit
THB: ฿ บาท baht
VND: ₫ đ vnđ vnd đồng
PHP: ₱ ~Php !P
KHR: ៛
LAK: ₭
MNT: ₮
AFN: ؋
IRR: ریال
SAR QAR OMR YER IRR: ريال ﷼ riyal riyals
SAR: ر.س ~SR
QAR: ر.ق !QR
OMR: ر.ع
AED MAD: درهم dirham dirhams ~dhs
AED: د.إ aed
MAD: د.م ~DH
KWD: د.ك ~KD
BHD: د.ب !BD
JOD: د.أ !JD
TND: د.ت ~DT
DZD: د.ج دج !DA
EGP: جنيه ج.م e£ !LE
?: تومان ₿ ₣ francs
ZAR: ~R !rand
NGN: ₦ naira
GHS: ₵ gh₵ gh¢
KES: ksh kshs
TZS: tsh
UGX: ush
XOF XAF: fcfa ~CFA
PEN: S/ soles
BOB VES: ~Bs
PYG: ₲ ~Gs
CRC: ₡
PAB: B/
GTQ: !Q
DEM: ~DM
ESP: ₧ ptas pesetas
`

// Codes issued since golang.org/x/text took its tables from CLDR.
const newCodes = "MRU SLE UYW VED VES XCG ZWG"

// Retired codes that people still quote prices in. The many others, such as
// ARM and SUR, are far more often plain words.
const retiredCodes = "ATS BEF BGN BYR CYP DEM EEK ESP FIM FRF GRD HRK IEP ITL LTL LUF LVL MTL NLG PTE ROL RUR SIT SKK TRL VEF ZWL"

// Codes that are also common words, brands or abbreviations.
const wordCodes = "ALL AMD ANG ATS BAM BOB BSD CRC CUP DOP ESP GEL KGS LBP MAD MDL MOP PEN PHP RSD SDG SIT SOS SRD SSP STD SVC TMT TOP TRY"

var marks = sync.OnceValue(func() map[string]mark {
	table := make(map[string]mark, 512)
	for line := range strings.Lines(markTable) {
		list, spellings, _ := strings.Cut(line, ":")
		codes := strings.Fields(list)
		if len(codes) > 0 && codes[0] == "?" {
			codes[0] = ""
		}
		for spelling := range strings.FieldsSeq(spellings) {
			m := mark{codes: codes}
			switch spelling[0] {
			case '~':
				m.trust, spelling = withCents, spelling[1:]
			case '!':
				m.trust, spelling = atHome, spelling[1:]
			}
			table[spelling] = m
		}
	}
	codes := strings.Fields(newCodes + " " + retiredCodes)
	for current := currency.Query(); current.Next(); {
		codes = append(codes, current.Unit().String())
	}
	for i, code := range codes {
		m := mark{codes: codes[i : i+1]}
		if strings.Contains(wordCodes, code) {
			m.trust = withCents
		}
		table[code] = m
	}
	return table
})

// longestMark bounds a mark's length in bytes.
const longestMark = 18

func lookUpMark(text string) (mark, bool) {
	table := marks()
	if m, ok := table[text]; ok || len(text) > longestMark {
		return m, ok
	}
	var buffer [2 * longestMark]byte
	lower := buffer[:0]
	for _, r := range text {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	m, ok := table[string(lower)]
	return m, ok
}

// markAfter finds the longest mark that starts at text[start].
func markAfter(text string, start int) (m mark, end int, ok bool) {
	for i := start; i < len(text) && i-start < longestMark; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if unicode.IsSpace(r) || locale.Digit(r) != 0 {
			break
		}
		i += size
		if insideWord(text, i) {
			continue
		}
		if longer, found := lookUpMark(text[start:i]); found {
			m, end, ok = longer, i, true
		}
	}
	return m, end, ok
}

// markBefore finds the longest mark that ends at text[end] and starts no
// earlier than floor.
func markBefore(text string, floor, end int) (m mark, start int, ok bool) {
	for i := end; i > floor && end-i < longestMark; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if unicode.IsSpace(r) || locale.Digit(r) != 0 {
			break
		}
		i -= size
		if insideWord(text, i) {
			continue
		}
		if longer, found := lookUpMark(text[i:end]); found {
			m, start, ok = longer, i, true
		}
	}
	return m, start, ok
}

func insideWord(text string, i int) bool {
	return spacedLetter(runeAt(text, i)) && spacedLetter(runeBefore(text, i))
}

// spacedLetter reports a letter of a script that puts spaces between words,
// which those from Thai on mostly do not.
func spacedLetter(r rune) bool {
	return (r < 0x0e00 || 0x1e00 <= r && r < 0x2000) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// currency picks the one of a mark's currencies that the page means.
func (m mark) currency(hints Hints) string {
	if len(m.codes) > 1 {
		if code := m.home(hints); code != "" {
			return code
		}
	}
	return m.codes[0]
}

// home returns the one of a mark's currencies that the page's country uses.
// The address comes first, since many sites leave their language at "en-US".
func (m mark) home(hints Hints) string {
	if code := CurrencyOf(locale.CountryOfURL(hints.URL)); code != "" && slices.Contains(m.codes, code) {
		return code
	}
	if code := currencyOfLanguage(hints.Language); slices.Contains(m.codes, code) {
		return code
	}
	return ""
}

// lastLanguage spares each price of a page the search for its language's country.
var lastLanguage atomic.Pointer[struct{ tag, code string }]

func currencyOfLanguage(tag string) string {
	last := lastLanguage.Load()
	if last == nil || last.tag != tag {
		last = &struct{ tag, code string }{strings.Clone(tag), CurrencyOf(locale.Parse(tag).Country())}
		lastLanguage.Store(last)
	}
	return last.code
}

// CurrencyOf returns the ISO code of a country's currency, or "".
func CurrencyOf(country string) string {
	switch country {
	case "":
		return ""
	case "VE":
		return "VES"
	}
	region, err := language.ParseRegion(country)
	if err != nil {
		return ""
	}
	unit, ok := currency.FromRegion(region)
	if !ok {
		return ""
	}
	return unit.String()
}

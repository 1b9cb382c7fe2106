package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/locale"
	"github.com/websift/websift/internal/money"
)

// currencyOf prefers the page's stated currency where the amount's mark could mean it.
func (f *finder) currencyOf(m *mention) string {
	if stated := f.statedCurrency(); stated != "" && mayMean(m, stated) {
		return stated
	}
	return cmp.Or(m.Currency, f.usualCurrency())
}

// mayMean knows that "$" is many dollars and pesos, but that "€" is never one.
func mayMean(m *mention, currency string) bool {
	switch m.sharedMark {
	case '$':
		return strings.HasSuffix(currency, "D") || isOneOf(currency, "MXN", "ARS", "CLP", "COP", "UYU", "DOP", "BRL")
	case '¥':
		return isOneOf(currency, "JPY", "CNY")
	}
	return m.Currency == "" || m.Currency == currency
}

// sharedMark returns the sign in a written amount that several currencies use, if no letter says which.
func sharedMark(text string) rune {
	switch strings.Trim(text, digits+".,' \u00a0-–") {
	case "$":
		return '$'
	case "¥", "￥":
		return '¥'
	}
	return 0
}

// statedCurrency is the one that a switcher is set to, or else that the page
// declares, or else the only one that it names to its scripts.
func (f *finder) statedCurrency() string {
	if f.stated == nil {
		stated := cmp.Or(f.switchedCurrency(), f.meta.currency)
		if stated == "" {
			stated = f.scriptCurrency()
		}
		f.stated = &stated
	}
	return *f.stated
}

func (d *document) switchedCurrency() string {
	for _, menu := range d.menus {
		if !strings.Contains(strings.ToLower(d.Attr(menu, "name")+d.Attr(menu, "id")+d.Attr(menu, "class")), "currenc") {
			continue
		}
		for at := range d.Tags(menu, "option") {
			if !d.Doc.HasAttr(at, "selected") {
				continue
			}
			for word := range strings.FieldsSeq(d.Attr(at, "value") + " " + d.Doc.Visible(at+1, d.End(at))) {
				if code, _ := money.Currency(strings.Trim(word, "()"), money.Hints{}); code != "" && strings.Contains(word, code) {
					return code
				}
			}
		}
	}
	return ""
}

func (d *document) scriptCurrency() (only string) {
	for _, ending := range [...]string{"urrency", "urrencyCode"} {
		for text := range d.assigned(ending) {
			if len(text) < 4 || !strings.ContainsRune(`"'\`, rune(text[3])) {
				continue
			}
			if code, _ := money.Currency(string(text[:3]), money.Hints{}); code == string(text[:3]) {
				if only = cmp.Or(only, code); only != code {
					return ""
				}
			}
		}
	}
	return only
}

// usualCurrency stands in for a price with no mark: the one that all marked
// prices of the page agree on or, if none is marked, that of the domain's country.
func (f *finder) usualCurrency() string {
	if f.usual == nil {
		usual := ""
		if i := slices.IndexFunc(f.mentions, func(m mention) bool { return m.marked && m.value > 0 }); i < 0 {
			usual = money.CurrencyOf(locale.CountryOfURL(f.address))
		} else if !slices.ContainsFunc(f.mentions, func(m mention) bool { return m.Currency != "" && m.Currency != f.mentions[i].Currency }) {
			usual = f.mentions[i].Currency
		}
		f.usual = &usual
	}
	return *f.usual
}

func (d *document) moneyHints() money.Hints {
	language := d.Language()
	if language == "" || strings.HasPrefix(d.meta.locale, language+"-") {
		language = d.meta.locale // "en-AU" says more than "en"
	}
	return money.Hints{Language: language, URL: d.address}
}

// Package locale tells what a page's language and address imply about the
// way it writes numbers, dates and money.
package locale

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// A Locale is a language and, where stated, a country.
type Locale struct {
	Language string // lower case, such as "de"; "" if unknown
	Region   string // upper case, such as "CH"; "" if not stated
}

// Parse reads a tag such as "de", "pt_BR" or "zh-Hant-TW". Of a list, as in a
// Content-Language header, it reads the first.
func Parse(tag string) Locale {
	tag, _, _ = strings.Cut(strings.TrimSpace(tag), ",")
	var locale Locale
	for part := range strings.FieldsFuncSeq(tag, func(r rune) bool { return r == '-' || r == '_' }) {
		switch {
		case locale.Language == "":
			locale.Language = strings.ToLower(part)
		case len(part) == 2, part == "419": // 419 is Latin America
			locale.Region = strings.ToUpper(part)
			return locale
		case len(part) == 1: // an extension follows
			return locale
		}
	}
	return locale
}

// Country is the stated region, or else the language's most populous one.
func (l Locale) Country() string {
	if l.Region != "" || l.Language == "" {
		return l.Region
	}
	region, _ := language.Make(l.Language).Region()
	return region.String()
}

// DecimalMark returns '.' or ',', or 0 where the locale does not tell.
func (l Locale) DecimalMark() byte {
	switch l.Language {
	case "de", "it", "fr":
		if l.Region == "CH" || l.Region == "LI" {
			if l.Language == "fr" {
				return 0 // a point in prices, a comma elsewhere
			}
			return '.'
		}
		return ','
	case "es":
		switch l.Region {
		case "MX", "US", "PR", "DO", "GT", "HN", "NI", "PA", "PE", "SV", "419":
			return '.'
		}
		return ','
	case "en":
		switch l.Region {
		case "ZA", "AT", "BE", "DE", "DK", "ES", "FI", "FR", "ID", "IT", "NL", "NO", "PL", "PT", "SE":
			return 0 // both are in use
		}
		return '.'
	case "am", "bn", "cy", "fil", "ga", "gu", "he", "hi", "iw", "ja", "kn", "ko", "ml", "mr", "ms",
		"mt", "my", "ne", "pa", "si", "sw", "ta", "te", "th", "tl", "ur", "zh":
		return '.'
	case "af", "az", "be", "bg", "bs", "ca", "cs", "da", "el", "et", "eu", "fi", "gl", "hr", "hu",
		"hy", "id", "is", "ka", "kk", "lt", "lv", "mk", "nb", "nl", "nn", "no", "pl", "pt", "ro",
		"ru", "sk", "sl", "sq", "sr", "sv", "tr", "uk", "uz", "vi":
		return ','
	}
	return 0
}

// An Order is the sequence in which a date's numbers are written.
type Order uint8

// The orders of day, month and year.
const (
	UnknownOrder Order = iota
	DMY
	MDY
	YMD
)

// DateOrder returns the locale's order. Plain "en" has none: it is written on
// both sides of the Atlantic.
func (l Locale) DateOrder() Order {
	switch l.Language {
	case "en":
		switch l.Region {
		case "US", "PH", "PR":
			return MDY
		case "", "CA", "ZA":
			return UnknownOrder
		}
		return DMY
	case "es", "fr":
		if slices.Contains([]string{"US", "PR", "PA", "CA"}, l.Region) {
			return UnknownOrder
		}
		return DMY
	case "fil", "tl":
		return MDY
	case "eu", "hu", "ja", "ko", "lt", "mn", "zh":
		return YMD
	case "ar":
		return DMY
	}
	if l.DecimalMark() != 0 {
		return DMY
	}
	return UnknownOrder
}

// CountryOfURL returns the country that an address's top-level domain names,
// or "". Domains that are sold worldwide for their spelling name none.
func CountryOfURL(address string) string {
	_, host, ok := strings.Cut(address, "//")
	if !ok {
		return ""
	}
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	dot := strings.LastIndexByte(host, '.')
	if dot < 0 || len(host)-dot != 3 || host[dot+1] < 'a' {
		return ""
	}
	switch domain := host[dot+1:]; domain {
	case "uk":
		return "GB"
	case "ai", "cc", "co", "fm", "gg", "io", "ly", "me", "nu", "sh", "so", "to", "tv", "ws":
		if !strings.HasSuffix(host[:dot], ".com") {
			return ""
		}
		fallthrough
	default:
		return strings.ToUpper(domain)
	}
}

// Digit returns the ASCII form of a decimal digit of any script, or 0.
func Digit(r rune) byte {
	if r < utf8.RuneSelf {
		if '0' <= r && r <= '9' {
			return byte(r)
		}
		return 0
	}
	if r < '٠' || !unicode.IsDigit(r) {
		return 0
	}
	// Unicode keeps every set of digits as a run of ten that starts at zero.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10)
}

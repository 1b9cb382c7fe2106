package locale

import "testing"

func TestWhatATagImplies(t *testing.T) {
	type implied struct {
		country string
		decimal byte
		order   Order
	}
	for tag, want := range map[string]implied{
		"": {}, "en": {"US", '.', UnknownOrder}, "EN_gb": {"GB", '.', DMY}, "en-US": {"US", '.', MDY},
		"de, en": {"DE", ',', DMY}, "de-CH": {"CH", '.', DMY}, "es-MX": {"MX", '.', DMY},
		"zh-Hant-TW": {"TW", '.', YMD}, "fr-u-ca-gregory": {"FR", ',', DMY},
	} {
		l := Parse(tag)
		if got := (implied{l.Country(), l.DecimalMark(), l.DateOrder()}); got != want {
			t.Errorf("%q implies %v, want %v", tag, got, want)
		}
	}
}

func TestCountryOfURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://a:b@Example.CO.UK.:8443/x.de": "GB", "http://example.com.co": "CO", "http://example.co": "",
		"https://example.com?to=a.de": "", "http://127.0.0.10/": "", "films/1.de": "",
	} {
		if got := CountryOfURL(address); got != want {
			t.Errorf("CountryOfURL(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestDigit(t *testing.T) {
	for r, want := range map[rune]byte{'7': '7', '٧': '7', '९': '9', '０': '0', '𝟡': '9', '²': 0, 'x': 0} {
		if got := Digit(r); got != want {
			t.Errorf("Digit(%q) = %q, want %q", r, got, want)
		}
	}
}

package money

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"$2,350": "2350 USD", "2.350,90\u00a0€": "2350.90 EUR", "2\u202f350,90 €": "2350.90 EUR",
		"CHF 2’350.90": "2350.90 CHF", "₹1,23,500": "123500 INR", "2.350,– €": "2350 EUR",
		"€ 12,-": "12 EUR", "349:- kr": "349", "12€50": "12.50 EUR", "18€ 45": "18.45 EUR",
		"$18 45": "18.45 USD", "$18⁴⁵": "18.45 USD", "$18. 45": "18.45 USD", "2.418, 45 €": "2418.45 EUR",
		"$.45": "0.45 USD", "Rs.45": "45 INR", "45¢": "0.45 USD", "0.125 €": "0.125 EUR",
		"١٢٣٫٥٠ ر.س": "123.50 SAR", "￥１，２００": "1200 JPY", "৳৪৫০": "450 BDT", "税込1,980円": "1980 JPY",
		"4.250 KWD": "4.250 KWD", "4,250 DT": "4.250 TND", "Rp 42.500": "42500 IDR", "ITL 25.000": "25000 ITL",
		"AUD $45.10": "45.10 AUD", "$45.10 NZD": "45.10 NZD", "45,10 $ CAD": "45.10 CAD", "HK$88": "88 HKD",
		"12 euros": "12 EUR", "75 РУБ.": "75 RUB", "R450": "450 ZAR", "45 TL 39.90 TL": "45 TRY",
		"$1.5 million": "1500000 USD", "1,25 Mio. €": "1250000 EUR", "$40k": "40000 USD", "₹12 lakh": "1200000 INR",
		"1.5万円": "15000 JPY", "1億2000万5000円": "120005000 JPY", "$1.234 billion": "1234000000 USD",
		"-$5.00": "-5.00 USD", "€-5": "-5 EUR", "Mug - $5": "5 USD", "$5-$9": "5 USD", "20 to 45 €": "20 EUR",
		"Pack of 2 $15": "15 USD", "Model 5 - 49 €": "49 EUR", "2 for 9.99": "9.99", "Size 42 € 99": "99 EUR",
		"AU $5": "5 AUD", "C $5": "5 CAD", "Vitamin C $5": "5 USD", "2020 $15": "15 USD", "45p": "0.45 GBP",
		"2,5 M€": "2500000 EUR", "$5-10 million": "5000000 USD", "12:50 kr": "12.50",
		"25% off: £9": "9 GBP", "Free!": "0", "19.5": "19.5",
		"": "none", "sold out": "none", "30 %": "none", "24.12.2019": "none", "2019-12-24": "none", "1,2,3": "none",
	} {
		if got := describe(Parse(text, Hints{})); got != want {
			t.Errorf("Parse(%q) = %s, want %s", text, got, want)
		}
	}
}

func describe(price Price, ok bool) string {
	if !ok {
		return "none"
	}
	return strings.TrimSpace(price.Amount + " " + price.Currency)
}

func TestHintsSettleWhatIsShared(t *testing.T) {
	for _, c := range []struct {
		text  string
		hints Hints
		want  string
	}{
		{"$5", Hints{Language: "en-AU"}, "5 AUD"},
		{"$5", Hints{Language: "en-US", URL: "https://shop.example.co.nz:8443/a.uk"}, "5 NZD"},
		{"$5", Hints{Language: "de", URL: "https://example.de/"}, "5 USD"},
		{"$5", Hints{URL: "https://example.co/"}, "5 USD"},
		{"$5.000", Hints{URL: "https://example.com.co/"}, "5000 COP"},
		{"5 kr", Hints{Language: "nb"}, "5 NOK"},
		{"5 kr.", Hints{URL: "http://example.dk"}, "5 DKK"},
		{"¥5", Hints{Language: "zh-Hans"}, "5 CNY"},
		{"1,799 €", Hints{Language: "de"}, "1.799 EUR"},
		{"1.799 €", Hints{Language: "de"}, "1799 EUR"},
		{"1.799 €", Hints{Language: "en"}, "1799 EUR"},
		{"$3.499", Hints{Language: "en"}, "3.499 USD"},
		{"12,500 руб", Hints{Language: "ru"}, "12500 RUB"},
		{"12,500 руб", Hints{Decimal: ','}, "12.500 RUB"},
	} {
		if got := describe(Parse(c.text, c.hints)); got != c.want {
			t.Errorf("Parse(%q, %+v) = %s, want %s", c.text, c.hints, got, c.want)
		}
	}
}

func TestFind(t *testing.T) {
	// Marked prices are shown in [], other numbers in ().
	for _, want := range []string{
		"Was [$24.00] now [$19.50], save 19%",
		"[$ 24.00] [$ 19.50]",
		"[3,10 zł] [1,55 zł]",
		"[10€] [20€]",
		"[$5] [$9]",
		"[$5]-[$9]",
		"[$10 USD] [$12 USD]",
		"A300 kettle, 500ml, (2) colours, [EUR 40]",
		"AMD (5600) with (2) TL sugar, (0.75) L, TOP (10)",
		"Only [$10]. (25) left",
		"on 2024-01-31 at 10:30",
		"(12.50)-(14.50)",
		"(2) million sold",
	} {
		text := strings.NewReplacer("[", "", "]", "", "(", "", ")", "").Replace(want)
		got, at := "", 0
		for _, found := range Find(text, Hints{}) {
			format := "%s(%s)"
			if found.Marked {
				format = "%s[%s]"
			}
			got += fmt.Sprintf(format, text[at:found.Start], text[found.Start:found.End])
			at = found.End
		}
		if got += text[at:]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestCurrency(t *testing.T) {
	for text, want := range map[string]string{" € ": "EUR", "czk": "CZK", "$": "CAD", "kr": ""} {
		if got, ok := Currency(text, Hints{Language: "fr-CA"}); got != want || !ok {
			t.Errorf("Currency(%q) = %q, %v, want %q", text, got, ok, want)
		}
	}
	if _, ok := Currency("cart", Hints{}); ok {
		t.Error("a plain word passed for a currency")
	}
}

func checkFound(t *testing.T, text string, decimal *regexp.Regexp) {
	at := 0
	for _, found := range Find(text, Hints{}) {
		if found.Start < at || found.End <= found.Start || found.End > len(text) || !decimal.MatchString(found.Amount) {
			t.Fatalf("Find(%q) gave %+v", text, found)
		}
		at = found.End
	}
	if price, ok := Parse(text, Hints{}); ok && !decimal.MatchString(price.Amount) {
		t.Fatalf("Parse(%q) gave %+v", text, price)
	}
}

const decimalPattern = `^-?(0|[1-9]\d*)(\.\d+)?$`

func TestAnyTextGivesOrderedDecimals(t *testing.T) {
	pieces := strings.Split("1|0|25|300|٣|.|,| | |-|−|:|'|٫|$|€|¢|kr|R|USD|万|円|k|p|AU|million|%|⁹⁹|to |\xff|(", "|")
	random, decimal := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(decimalPattern)
	for range 100_000 {
		text := ""
		for range random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkFound(t, text, decimal)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Was $1,299.00, now 12€50 or 1万2000円")
	decimal := regexp.MustCompile(decimalPattern)
	f.Fuzz(func(t *testing.T, text string) { checkFound(t, text, decimal) })
}

func BenchmarkFind(b *testing.B) {
	for _, text := range []string{"Add this kettle to your basket", "Kettle with 2 spouts", "Now $1,299.00"} {
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Find(text, Hints{Language: "en", URL: "https://example.com/"})
			}
		})
	}
}

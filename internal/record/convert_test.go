package record

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// checkConvert takes JSON for a value, or ! and part of the message for an error.
func checkConvert(t *testing.T, to Type, context Context, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		value, err := Convert(text, to, context)
		got := strings.Trim(string(AppendJSON(nil, value)), `"`)
		if message, fails := strings.CutPrefix(want, "!"); fails {
			if err == nil || value != nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%s %q %+v = %s, %v; want an error with %q", to, text, context, got, err, message)
			}
		} else if got != want || err != nil {
			t.Errorf("%s %q %+v = %s, %v; want %s", to, text, context, got, err, want)
		}
	}
}

func TestConvertNumbers(t *testing.T) {
	checkConvert(t, Int, Context{}, map[string]string{
		"320": "320", " ": "null", "(1927)": "1927", "153 min": "153", "90 mn": "90", "007": "7", "3,427 km": "3427",
		"58,804,944 (July 1998 est.)": "58804944", "1 234 567": "1234567", "12,34,567": "1234567", "١٢٣": "123",
		"-86 m": "-86", "−4": "-4", "F-16": "16", "12.0": "12", "1.2K views": "1200", "2700K": "2700", "5m": "5",
		"2.5 million": "2500000", "50 m2": "50", "123456789012345678901234567890": "123456789012345678901234567890",
		"8.3": "!type=number", "2h 33min": "!regex=", "10-12": "!regex=", "n/a": "!no number", "1.234 million": "!ambiguous",
	})
	checkConvert(t, Number, Context{}, map[string]string{
		"8.30": "8.30", "8,3": "8.3", "1.234,5": "1234.5", "1,234.5": "1234.5", "0.125": "0.125", "1234.567": "1234.567",
		".05": "0.05", "-.5": "-0.5", "No.5": "5", "45%": "45", "-$3.50": "-3.50", "$2.1 trillion": "2100000000000", "$4m": "4000000",
		"1.5e3": "1500", "2.5E-3": "0.0025", "-0": "0", "4.5[2]": "4.5",
		"1.234": "!format=de to read 1234, or format=en to read 1.234", "1,234": "!format=en to read 1234",
		"2,5 mil": "!multiplied", "8.3/10": "!regex=", "1½": "!regex=", "10⁶": "!regex=", "1.2.3": "!not a number", "1,23,4": "!not a number", "1,234,56": "!not a number",
	})
	checkConvert(t, Number, Context{Language: "de-AT"}, map[string]string{"1.234": "1234", "1,234": "1.234", "8.3": "8.3"})
	checkConvert(t, Number, Context{Language: "de", Format: "en"}, map[string]string{"1.234": "1.234"})
	checkConvert(t, Int, Context{Language: "en"}, map[string]string{"1.234": "!not a whole number"})
}

func TestConvertScalesAndSigns(t *testing.T) {
	checkConvert(t, Number, Context{}, map[string]string{
		"5 hundred thousand": "500000", "5百万": "5000000", "2千万": "20000000", "3十万": "300000", "1.5万亿": "1500000000000",
		"5B": "!multiplied", "2 M": "!multiplied", "5 mil millones": "5000000000", "2 Billionen": "2000000000000", "5兆円": "5000000000000", "5兆": "!multiplied", "5 billions": "!multiplied",
		"‑5": "-5", "($1,234.50)": "!negative", "-$1,234.50)": "-1234.50", "1,234.50-": "!negative",
	})
	checkConvert(t, Number, Context{Language: "de"}, map[string]string{"1 Billion": "!multiplied"})
}

func TestConvertTakesThePriceThatIsAsked(t *testing.T) {
	const want = `{"amount":"19","currency":"USD"}`
	checkConvert(t, Price, Context{}, map[string]string{
		"Was $24 now $19": want, "Save $5 $19": want, "List price: $24, $19": want, "$5 off $19": want, "$19, was $24": want, "Was $19": want,
		"1億2千万円": `{"amount":"120000000","currency":"JPY"}`, "$5 mil": "!thousands or millions", "99c": "!cents", "50 cents": "!cents",
	})
}

func TestConvertDates(t *testing.T) {
	const day = "1927-01-10"
	checkConvert(t, Date, Context{}, map[string]string{
		"10 January 1927": day, "Monday, JAN. 10th, 1927": day, "the 10th of January 1927": day, "10-Jan-1927": day,
		"Released: 10 January 1927 (Germany)": day, "(10 Jan 1927)": day, "10Jan1927": day, "1927/1/10": day, "19270110": day,
		"1927-01-10T23:30:00.5-05:00": day, "Mon, 10 Jan 1927 08:00:00 +0100": day, "Mon Jan 10 08:00:00 1927": day,
		"10. Januar 1927": day, "10 de enero de 1927": day, "10 января 1927 г.": day, "10 stycznia 1927": day,
		"1927. január 10.": day, "1927年1月10日": day, "１９２７年１月１０日(月)": day, "昭和2年1月10日": day, "1927년 1월 10일": day,
		"1er août 2020": "2020-08-01", "3 FEVRIER 2020": "2020-02-03", "mar. 3 mars 2020": "2020-03-03",
		"31/01/2024": "2024-01-31", "1/31/2024 9:15 PM": "2024-01-31", "02.02.2024": "2024-02-02",
		"2011/12": "!season", "2011-12": "2011-12", "March 2024": "2024-03", "2024-03": "2024-03", "03/2024": "2024-03", "2024年3月": "2024-03", "1927": "1927",
		"01/02/2024": "!format=dmy", "31/01/24": "!two-digit", "30 February 2024": "!no day 30", "2024-13-01": "!month 13",
		"10–12 May 2020": "!more than one", "May 10-12, 2020": "!more than one", "3 to 5 May 2020": "!more than one",
		"1 May 2020 - 3 June 2021": "!more than one", "May 2020 - June 2020": "!more than one", "3 listopada 2020": "!format=pl",
		"5 or 6 May 2020": "!more than one", "3 May 1200 BC": "!before the year 1",
		"10 January": "!no date", "yesterday": "!no date", "Pro 2020": "!no date", "1990-95": "!no date",
	})
	checkConvert(t, Date, Context{Language: "en"}, map[string]string{"01/02/2024": "!ambiguous"})
	checkConvert(t, Date, Context{Language: "en-US"}, map[string]string{"01/02/2024": "2024-01-02", "31/01/2024": "2024-01-31"})
	checkConvert(t, Date, Context{Language: "en-US", URL: "https://example.co.uk/"}, map[string]string{"01/02/2024": "!ambiguous"})
	checkConvert(t, Date, Context{Language: "hr"}, map[string]string{"1. 2. 2024.": "2024-02-01", "3. listopada 2020.": "2020-10-03"})
	checkConvert(t, Date, Context{Language: "vi"}, map[string]string{"ngày 1 tháng 2 năm 2024": "2024-02-01"})
	checkConvert(t, Date, Context{Language: "th"}, map[string]string{"1/2/2567": "2024-02-01"})
	checkConvert(t, Date, Context{Language: "fa"}, map[string]string{"۱۴۰۲/۰۵/۱۲": "!Gregorian"})
	checkConvert(t, Date, Context{Language: "en-US", Format: "dmy"}, map[string]string{
		"01/02/2024": "2024-02-01", "1/2/68": "2068-02-01", "1 Feb 69": "1969-02-01", "01/31/2024": "!month 31",
	})
	checkConvert(t, Date, Context{Format: "ymd"}, map[string]string{"24/01/02": "2024-01-02", "24-Jan-02": "2024-01-02"})
}

func TestWeekdaysThatLookLikeMonths(t *testing.T) {
	const day = "2025-02-18"
	for _, context := range []Context{{}, {Language: "it"}, {Language: "es", Format: "dmy"}, {Language: "fr"}, {Format: "ro"}} {
		checkConvert(t, Date, context, map[string]string{
			"mar 18/02/2025": day, "Mar. 18.02.2025": day, "mar, 18-2-2025": day, "mar - 18/02/2025": day, "marți 18.02.2025": day,
			"mar 18 02 2025": day, "mar 2025-02-18": day, "14.30 mar 18/02/2025": day, "18/02/2025 mar 14.30": day, "mar 18 feb 2025": day,
			"mar feb 18, 2025 9:05 pm": day, "mar 18/02": "!no date", "mar 18 feb 20.45": "!no date", "mar 18 feb 20h45": "!no date",
			"18 mar 2025": "2025-03-18", "mar 18, 2025": "2025-03-18", "mar 18 mar 2025": "2025-03-18", "mar 2025": "2025-03",
			"18-mar-2025 10.30": "2025-03-18", "3 mar 2025 - 4 apr 2025": "!more than one",
		})
	}
	checkConvert(t, Date, Context{Language: "it", Format: "dmy"}, map[string]string{
		"mar 18/02/25": day, "18 mar 25": "2025-03-18", "18.03.25 10.30": "2025-03-18", "mar 04/02/2025": "2025-02-04",
	})
	checkConvert(t, Date, Context{}, map[string]string{"mar 04/02/2025": "!ambiguous"})
	checkConvert(t, Date, Context{Language: "en", Format: "mdy"}, map[string]string{"Mar 18/09": "2009-03-18"})
	checkConvert(t, Date, Context{Language: "nl"}, map[string]string{"maa 17-02-2025": "2025-02-17"})
	checkConvert(t, Date, Context{Language: "uk"}, map[string]string{"сер 19.02.2025": "2025-02-19"})
}

func TestOrdinalDays(t *testing.T) {
	const day = "2024-05-01"
	checkConvert(t, Date, Context{}, map[string]string{
		"1ro de mayo de 2024": day, "1ero. de mayo del 2024": day, "1.º de maio de 2024": day, "1° maggio 2024": day, "mayo 1ro, 2024": day,
		"1e mei 2024": day, "de 1ste van mei 2024": day, "1:a maj 2024": day, "1ᵉʳ mai 2024": day, "1-е мая 2024": day, "1η Μαΐου 2024": day,
		"1-go maja 2024": day, "1r de maig de 2024": day, "the 1st day of May, 2024": day, "primero de mayo de 2024": day, "May first, 2024": day,
		"2do de mayo de 2024": "2024-05-02", "the twenty-first of May 2024": "2024-05-21", "thirty-first May 2024": "2024-05-31",
		"1xx May 2024": "!may name a day", "9pm May 2024": "2024-05", "First published May 2024": "2024-05", "First: May 2024": "2024-05",
		"3 e 4 maggio 2024": "!more than one", "1e-3e mei 2024": "!more than one",
	})
}

func TestSpreadsheetErrorsAreNoValues(t *testing.T) {
	for _, to := range []Type{Int, Number, Price} {
		for _, text := range []string{"#DIV/0!", "#¡DIV/0!", "#ДЕЛ/0!", "#N/A", "#NAME?", "#WERT!", "Err:502", "######"} {
			checkConvert(t, to, Context{}, map[string]string{text: "!spreadsheet"})
		}
	}
	checkConvert(t, Int, Context{}, map[string]string{"#1": "1", "#1!": "1"})
	checkConvert(t, Text, Context{}, map[string]string{"#N/A": "#N/A"})
}

func TestEveryDayInCommonLayouts(t *testing.T) {
	for day := time.Date(2024, 1, 1, 9, 5, 0, 0, time.UTC); day.Year() == 2024; day = day.AddDate(0, 0, 1) {
		cases := map[string]string{}
		for _, layout := range []string{time.RFC3339, time.RFC1123, time.RFC1123Z, time.ANSIC, time.UnixDate, time.DateTime, "January 2, 2006", "2.1.2006", "02/01/2006 15:04"} {
			cases[day.Format(layout)] = day.Format(time.DateOnly)
		}
		checkConvert(t, Date, Context{Language: "en-GB"}, cases)
	}
}

func TestConvertOtherTypes(t *testing.T) {
	checkConvert(t, Price, Context{Language: "en-AU"}, map[string]string{"$5": `{"amount":"5","currency":"AUD"}`, "ask": "!no price"})
	checkConvert(t, Price, Context{Format: "en-CA", URL: "https://example.com.au"}, map[string]string{"$1.250": `{"amount":"1.250","currency":"CAD"}`})
	checkConvert(t, URL, Context{URL: "https://example.com/a/b"}, map[string]string{"../c d": "https://example.com/c%20d", "http://[": "!not a valid"})
	checkConvert(t, URL, Context{}, map[string]string{"/c": "/c"})
	checkConvert(t, HTML, Context{}, map[string]string{"<b>x</b>": "<b>x</b>"})
}

func TestAnyTextConvertsToValidJSONOrFails(t *testing.T) {
	pieces := strings.Split("1|0|12|300|2024|٣|.|,| |-|/|:|(|)|e|K|$|May|年|令和|million|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		GuessType([]string{text})
		for _, to := range []Type{Int, Number, Date} {
			if value, _ := Convert(text, to, Context{}); !json.Valid(AppendJSON(nil, value)) {
				t.Fatalf("%s %q = %v", to, text, value)
			}
		}
	}
}

func TestCheckFormat(t *testing.T) {
	for _, c := range []struct {
		of     Type
		format string
		ok     bool
	}{
		{Date, "dmy", true}, {Date, "en-US", true}, {Date, "%d/%m", false}, {Date, "dym", false}, {Text, "", true},
		{Number, "de", true}, {Int, "pt_BR", true}, {Number, "dmy", false}, {Price, "german", false}, {Text, "de", false},
	} {
		if err := CheckFormat(c.of, c.format); (err == nil) != c.ok {
			t.Errorf("CheckFormat(%s, %q) = %v", c.of, c.format, err)
		}
	}
}

func TestGuessType(t *testing.T) {
	for values, want := range map[string]Type{
		"1927|| 1,200": Int, "8|7.5": Number, "$5|12,50 €": Price, "3 May 2020|01/02/2024|Monday, 4 May 2020": Date,
		"/a|https://example.com": URL, "": Text, "01234": Text, "153 min": Text, "5|five": Text, "$5|5": Text, "Tea for $5": Text,
	} {
		if got := GuessType(strings.Split(values, "|")); got != want {
			t.Errorf("GuessType(%q) = %s, want %s", values, got, want)
		}
	}
}

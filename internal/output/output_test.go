package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/websift/websift/internal/record"
)

// write turns each JSON object into the fields of a record from the page "p".
func write(t *testing.T, format string, shape record.Shape, options Options, fields ...string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	w, err := Records(&out, format, shape, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range fields {
		r := record.Record{Source: "p"}
		if err := json.Unmarshal([]byte(text), &r.Fields); err != nil {
			t.Fatal(err)
		}
		err = cmp.Or(err, w.Write(Row(r)))
	}
	err = cmp.Or(err, w.Close())
	return out.String(), err
}

func TestOnlyFormulasAreGuarded(t *testing.T) {
	for text := range strings.SplitSeq("-|-5|-1.2%|-1,250|-1.250,50|-1 250,5 €|-12,34,567|-$3.50|-.5|-1e-3|-0,4 %|+1.2%|+7%|+0.25", "|") {
		if looksLikeFormula(text) || Unprotect("'"+text) != text {
			t.Errorf("%q is a plain number", text)
		}
	}
	for text := range strings.SplitSeq("-A1|-$A$1|-1+2|-1-2|-1,250+A1|-1%*A1|-1e|-5 km|-1\n=A1|--1|+49 30 123|+4930123|+1.555.123.4567|=1|@1|'-1|\t-1", "|") {
		if !looksLikeFormula(text) || Unprotect("'"+text) != text {
			t.Errorf("%q needs the guard", text)
		}
	}
	if got, err := write(t, "csv", nil, Options{NoFormulaGuard: true}, `{"a":"=1+1","b":"+49 30"}`); err != nil || got != "source,a,b\np,=1+1,+49 30\n" {
		t.Errorf("without the guard: %q, %v", got, err)
	}
}

func TestTextFormats(t *testing.T) {
	title := record.Column{Name: "title"}
	tags := record.Column{Name: "tags", Kind: record.List}
	cast := record.Column{Name: "cast", Kind: record.Objects, Fields: record.Shape{{Name: "actor"}, {Name: "fee", Type: record.Price}}}
	facts := record.Column{Name: "facts", Kind: record.Keyed, Fields: record.Shape{{Name: "text"}}}
	for _, c := range []struct {
		name, format string
		shape        record.Shape
		fields       []string
		want         string
	}{
		{"lines", "jsonl", nil, []string{`{"b":1,"a":"\u001b"}`}, `{"source":"p","fields":{"b":1,"a":"\u001b"}}` + "\n"},
		{"array", "json", nil, []string{`{}`, `{}`}, "[\n" + `{"source":"p","fields":{}},` + "\n" + `{"source":"p","fields":{}}` + "\n]\n"},
		{"empty array", "json", nil, nil, "[]\n"},
		{"header alone", "csv", record.Shape{title, cast}, nil, "source,title,cast.actor,cast.fee,cast.fee.currency\n"},
		{"no table", "table", record.Shape{title}, nil, ""},
		{"one row an item", "csv", record.Shape{cast, title},
			[]string{`{"cast":[{"actor":"A","fee":{"amount":"-1.50","currency":"EUR"}},{"actor":"B","fee":null}],"title":"T"}`, `{"cast":[],"title":"U"}`},
			"source,cast.actor,cast.fee,cast.fee.currency,title\np,A,-1.50,EUR,T\np,B,,,T\np,,,,U\n"},
		{"two lists", "csv", record.Shape{tags, cast}, []string{`{"tags":[],"cast":[{"actor":"A"}]}`, `{"tags":["x"],"cast":[]}`},
			"source,tags,cast\n" + `p,,"[{""actor"":""A""}]"` + "\n" + `p,"[""x""]",` + "\n"},
		{"keys from pages", "csv", record.Shape{facts, title}, []string{`{"facts":{"Area":"1"},"title":"T"}`, `{"facts":{"Capital":"C","Area":"2"},"title":"U"}`},
			"source,facts.Area,facts.Capital,title\np,1,,T\np,2,C,U\n"},
		{"no shape", "csv", nil, []string{`{"source":"s","l":[{"a":1},{"a":2,"b":[3]}]}`}, "source,fields.source,l.a,l.b\np,s,1,\np,s,2,[3]\n"},
		{"formulas", "csv", nil, []string{`{"=h":"=1+1","b":"+49 30","c":"-5.5","d":-2,"e":"-2+3","f":" @x","g":"'=y","h":"'tis"}`},
			"source,'=h,b,c,d,e,f,g,h\np,'=1+1,'+49 30,-5.5,-2,'-2+3,' @x,''=y,'tis\n"},
		{"table", "table", nil, []string{`{"t":"日本","n":5,"l":["a","b"]}`, `{"t":"a\n\u001b","n":120}`},
			"source  t         n  l\n------  ------  ---  ----\np       日本      5  a; b\np       a \\x1b  120\n"},
	} {
		if got, err := write(t, c.format, c.shape, Options{}, c.fields...); err != nil || got != c.want {
			t.Errorf("%s: %v, got\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestCSVRefusesAFieldOutsideItsHeader(t *testing.T) {
	if _, err := write(t, "csv", record.Shape{{Name: "a"}}, Options{}, `{"a":1,"b":2}`); err == nil {
		t.Error("a field was dropped in silence")
	}
}

func TestAMissingListSpreadsNoOther(t *testing.T) {
	shape := record.Shape{{Name: "tags", Kind: record.List}, {Name: "cast", Kind: record.Objects, Fields: record.Shape{{Name: "actor"}}}}
	got, err := write(t, "csv", shape, Options{}, `{"cast":[{"actor":"Ann"},{"actor":"Bob"}]}`)
	if want := `,,"[{""actor"":""Ann""},{""actor"":""Bob""}]"` + "\n"; err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %q, %v; want it to end in %q", got, err, want)
	}
}

func TestTableFits(t *testing.T) {
	fields := `{"empty":null,"wide":"` + strings.Repeat("日本", 40) + `","number":12345678901234567890,"last":"` + strings.Repeat("x", 30) + `"}`
	shape := record.Shape{{Name: "empty"}, {Name: "wide"}, {Name: "number"}, {Name: "last"}}
	for width := 2; width < 250; width++ {
		note := ""
		got, err := write(t, "table", shape, Options{Width: width, Warn: func(message string) { note = message }}, fields)
		for line := range strings.Lines(got) {
			if err != nil || runewidth.StringWidth(line) > width {
				t.Fatalf("width %d: %q, %v", width, line, err)
			}
		}
		for _, c := range shape {
			if strings.Contains(got, c.Name) == strings.Contains(note, c.Name) {
				t.Errorf("width %d: %s must be either shown or named in %q:\n%s", width, c.Name, note, got)
			}
		}
		if strings.Contains(got, "…") != strings.Contains(note, "shortens") || strings.Contains(got, "123") != strings.Contains(got, "12345678901234567890") {
			t.Errorf("width %d: note %q for\n%s", width, note, got)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é\t\n\x1b[2J\r\u009b\u202e\xff"), "é\t\n\\x1b[2J\\r\\u009b\\u202e\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package userfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/record"
)

func saved(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestText(t *testing.T) {
	for _, content := range []string{"é\nb\n", "\ufeffé\r\nb\r\n", "é\rb\r", "\xe9\nb\n", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00"} {
		if got, err := Text(saved(t, "t.sift", content)); err != nil || got != "é\nb\n" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestNames(t *testing.T) {
	want := []string{"[New] Mug, blue", `12" Café plate`}
	for _, c := range [][2]string{
		{"n.txt", "[New] Mug, blue\r\n\r\n 12\" Café plate \r\n"},
		{"n.txt", "Name\n[New] Mug, blue\n12\" Café plate"},
		{"n.csv", "\"[New] Mug, blue\"\n\"12\"\" Café plate\"\n"},
		{"n.csv", "My shop\n\nname\n[New] Mug, blue\n12\" Café plate\n"},
		{"n.csv", "id,title,name\n1,x,\"[New] Mug, blue\"\n,,\n2,y,12\" Café plate,,\n"},
		{"n.csv", "sep=;\nName;Spring list\n\nID;Product Name;Price\n1;[New] Mug, blue;1,50\nID;Product Name;Price\n2;12\" Caf\xe9 plate\n"},
		{"n.txt", "source\titems.title\np\t[New] Mug, blue\np\t12\" Café plate\n"},
		{"n.jsonl", `{"name":"[New] Mug, blue"}` + "\n\n" + `{"name":null}` + "\n" + `{"Title":"12\" Café plate"}`},
		{"n", `{"source":"p","fields":{"items":[{"name":"[New] Mug, blue"},{"name":"12\" Café plate"}]}}`},
		{"n", `["[New] Mug, blue", "12\" Café plate"]`},
	} {
		if got, err := Names(saved(t, c[0], c[1])); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", c[1], got, err)
		}
	}
}

func asJSON(records []record.Record) string {
	var lines []string
	for _, r := range records {
		lines = append(lines, string(record.AppendJSON(nil, output.Row(r))))
	}
	return strings.Join(lines, "\n")
}

func TestRecords(t *testing.T) {
	const a, b = `{"source":"a","fields":{"t":"x","u":null}}`, `{"source":"b","fields":{"t":"y","u":"z"}}`
	for _, content := range []string{
		"\ufeff" + a + "\r\n\r\n" + b, "[\n" + a + ",\n" + b + "\n]\n", strings.ReplaceAll(a+b, ",", ",\n  "),
		`{"Source":"a","t":"x","u":null}` + "\n" + `{"FIELDS":{"t":"y","u":"z"},"source":"b"}`,
		"Examples\n\nt;Source;u\nx;a\n;;\ny; b ;z\n",
	} {
		if got, err := Records(saved(t, "examples", content)); err != nil || asJSON(got) != a+"\n"+b {
			t.Errorf("%q: got %s, %v", content, asJSON(got), err)
		}
	}
}

func TestPricesAndTotalsAsPeopleSaveThem(t *testing.T) {
	const want = `{"source":"a.html","fields":{"t":"Total","p":{"amount":"1299.5","currency":"EUR"}}}`
	for _, content := range []string{
		"source,t,p,p.currency\na.html,Total,1299.5,EUR\nTotal,,1299.5,\n",
		"source,t,p,p.Currency\na.html,Total,1.2995E+03,eur\n,Grand total:,#VALUE!,\n",
		"source,t,p,p.currency\na.html,Total,1.299500E+03,EUR\n",
		"source;t;p;p.currency\na.html;Total;1.299,5;EUR\nSumme (1);;1.299,5\n",
		`{"source":"a.html","t":"Total","p":{"amount":1299.5,"currency":" eur"}}`,
		`{"source":"a.html","t":"Total","p":{"amount":"1299.5","currency":"eur"}}`,
	} {
		if got, err := Records(saved(t, "records", content)); err != nil || asJSON(got) != want {
			t.Errorf("%q: got %s, %v", content, asJSON(got), err)
		}
	}
}

func TestOutputReadsBack(t *testing.T) {
	for _, lines := range [][]string{
		{`{"source":"a","fields":{"t":"=1, \"x\"","cast":[{"n":"A","fee":{"amount":"-1.5","currency":"EUR"}},{"n":"B","fee":null}]}}`,
			`{"source":"b","fields":{"t":"[1] note","cast":[]}}`},
		{`{"source":"a","fields":{"source":"s","tags":["x","y"],"facts":{"Pop. (est.)":"1"}}}`,
			`{"source":"b","fields":{"source":"s","tags":["z"],"facts":{"Pop. (est.)":"2"}}}`},
		{`{"source":"a","fields":{"amount":"5","currency":"EUR"}}`},
	} {
		for _, format := range []string{"jsonl", "json", "csv", "xlsx"} {
			var out bytes.Buffer
			w, err := output.Records(&out, format, nil, output.Options{})
			for _, line := range lines {
				var r record.Record
				err = errors.Join(err, json.Unmarshal([]byte(line), &r))
				err = errors.Join(err, w.Write(output.Row(r)))
			}
			if err = errors.Join(err, w.Close()); err != nil {
				t.Fatal(err)
			}
			got, err := Records(saved(t, "out."+format, out.String()))
			if want := strings.Join(lines, "\n"); err != nil || asJSON(got) != want {
				t.Errorf("%s: %v, got\n%s\nwant\n%s", format, err, asJSON(got), want)
			}
		}
	}
}

func TestErrorsNameFileAndLine(t *testing.T) {
	const good = `{"source":"a","fields":{}}` + "\n"
	records := func(path string) error { _, err := Records(path); return err }
	names := func(path string) error { _, err := Names(path); return err }
	for _, c := range []struct {
		read                func(string) error
		name, content, want string
	}{
		{records, "r.parquet", "PAR1\x00PAR1", "r.parquet: Parquet is only written"},
		{records, "r.jsonl", good + "\n{'source': 1}", "r.jsonl:3: not valid JSON"},
		{records, "r.json", "[\n" + good + ",\n{\n\"a\" 1}]", "r.json:5: not valid JSON"},
		{records, "r.json", "[\n" + good, "r.json:3: the JSON is truncated"},
		{records, "r.jsonl", good + `{"source":"b","fie`, "r.jsonl:2: the JSON is truncated"},
		{records, "r.jsonl", good + `{"title":"x"}`, `r.jsonl:2: the record has no "fields"`},
		{records, "r.jsonl", `{"source":"a","fields":[1]}`, `r.jsonl:1: "fields" must be an object`},
		{records, "r.jsonl", `{"source":"a","fields":{"t":1,"t":2}}`, `r.jsonl:1: "t" stands twice`},
		{records, "r.jsonl", "\n", "r.jsonl: the file holds no records"},
		{records, "r.csv", "page,title\na,b", "a column headed source"},
		{records, "r.csv", "source,t\na,b\n,c", "r.csv:3: the row names no page"},
		{records, "r.csv", "source;p;p.currency\na;1,299;EUR", `r.csv:2: p: write the amount "1,299"`},
		{records, "r.csv", "source,p,p.currency\na,#DIV/0!,EUR", "r.csv:2: p: #DIV/0! is a spreadsheet's error"},
		{records, "r.csv", "source,n\na,1\nb,#N/A", "r.csv:3: n: #N/A is a spreadsheet's error"},
		{records, "r.csv", "source,t,cast.n\na,x,A\na,y,B", "r.csv:3: this row and the one above"},
		{names, "n.csv", "id,name\n1,Mug, blue", "n.csv:2: the row has 3 cells"},
		{names, "n.csv", "id,name\n1,\"Mug\n2,Plate\n", "n.csv:2: a quoted cell is not closed"},
		{names, "n.csv", "id;label\n1;Mug", "n.csv:1: no column is headed name"},
		{names, "n.jsonl", `{"label":"Mug"}`, "no object has a value under the key name"},
		{names, "n.txt", "é\n" + strings.Repeat("a\n", 599) + "caf\xe9\n", "n.txt:601: this line is not in the encoding"},
		{names, "n.txt", "\x89PNG\r\n\x1a\n\x00", "n.txt: binary data"},
		{names, "n.xlsx", "PK\x03\x04", "not a readable xlsx workbook"},
	} {
		if err := c.read(saved(t, c.name, c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func BenchmarkMillionNames(b *testing.B) {
	for _, c := range [][3]string{
		{"n.txt", "", "Blue enamel mug, size %d\n"},
		{"n.csv", "source,name,price\n", "p.html,\"Blue enamel mug, size %d\",12.50\n"},
		{"n.jsonl", "", `{"source":"p.html","name":"Blue enamel mug, size %d","price":"12.50"}` + "\n"},
	} {
		b.Run(c[0], func(b *testing.B) {
			content := []byte(c[1])
			for i := range 1_000_000 {
				content = fmt.Appendf(content, c[2], i)
			}
			path := saved(b, c[0], string(content))
			for b.Loop() {
				if names, err := Names(path); len(names) != 1_000_000 {
					b.Fatal(len(names), err)
				}
			}
		})
	}
}

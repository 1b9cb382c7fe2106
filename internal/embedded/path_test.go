package embedded

import (
	"errors"
	"strings"
	"testing"
)

const shelf = `{"z":{"n":"top"},"books":[{"n":"a","p":5},{"n":"b","p":12,"by":{"n":"c"}},{"n":"d"}],"most":10,"it's":1}`

func TestSelect(t *testing.T) {
	d := read(shelf)
	for path, want := range map[string]string{
		`$..n`: `["top","a","b","c","d"]`, `$.books[-1].n`: `["d"]`, `$.books[::-2].n`: `["d","a"]`, `$.books[?@.p > $.most].n`: `["b"]`,
		`$.books[?match(@.n, '[ad]')].n`: `["a","d"]`, `$.books[?match(@.n, @.none)]`: `[]`, `$.z[0]`: `[]`, `$.none.n`: `[]`,
		`@.most`: `[10]`, Trail{{Key: "it's"}}.String(): `[1]`,
	} {
		p, err := ParsePath(path)
		if err != nil {
			t.Fatal(path, err)
		}
		if got, err := d.Query().Select(p, nil); arrayOf(got).String() != want || err != nil {
			t.Errorf("%s: got %v (%v), want %s", path, got, err, want)
		}
	}
}

func TestCostlyPath(t *testing.T) {
	p, _ := ParsePath("$" + strings.Repeat("..*", 8))
	if _, err := read(strings.Repeat("[", 400)+strings.Repeat("]", 400)).Query().Select(p, nil); !errors.Is(err, ErrCostly) {
		t.Errorf("got %v", err)
	}
}

// FuzzPath also checks that any key can be written as a path.
func FuzzPath(f *testing.F) {
	f.Add(`$.books[?@.p > 1 && length(@.n) == 1]..n`)
	f.Add(`true`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := ParsePath(text); err == nil {
			read(shelf).Query().Trace(p, nil)
		}
		key := strings.ToValidUTF8(text[:min(len(text), 200)], "")
		p, err := ParsePath(Trail{{Key: key}}.String())
		if err != nil {
			t.Fatalf("%q: %v", key, err)
		}
		if got, _ := onlyName(p.segments[0]); got != key {
			t.Fatalf("got %q, want %q", got, key)
		}
	})
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeSite writes five pages. The last one's label is not what it shows.
func writeSite(t *testing.T, dir string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(dir, "pages"), 0o755); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for i, name := range []string{"Radish", "Cress", "Leek", "Kale", "Yam"} {
		files[fmt.Sprintf("pages/%d.html", i)] = "<nav>Seeds</nav><h1>" + name + "</h1>"
		files["truth.jsonl"] += fmt.Sprintf(`{"page": "%d.html", "fields": {"name": [%q]}}`+"\n", i, strings.Replace(name, "Yam", "Oca", 1))
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOneWrongPageLowersEachFigure(t *testing.T) {
	data := t.TempDir()
	writeSite(t, filepath.Join(data, "sites", "seeds"))
	writeSite(t, filepath.Join(data, "lists", "seeds"))
	writeSite(t, filepath.Join(data, "schema"))
	var out strings.Builder
	if err := measure([]string{"-v", data, "examples", "lists", "unsupervised", "asked", "schema"}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"0.500 examples", "0.667 lists", "0.800 unsupervised", "0.800 asked", "0.800 schema", `got ["Yam"], want ["Oca"]`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestColumnF1(t *testing.T) {
	for _, c := range []struct {
		field          string
		values, labels []string
		want           float64
	}{
		{"title", []string{"Kale", "Leek"}, []string{"Leek", "Kale"}, 1},
		{"title", []string{"Kale", "Kale"}, []string{"Leek", "Kale"}, 0.5},
		{"url", []string{"https://seeds.example/a%20b"}, []string{"../a b"}, 1},
		{"date", []string{"2026-03-06"}, []string{"06 Mar 2026"}, 1},
		{"date", []string{"2026-03-07"}, []string{"6 Mar 2026"}, 0},
	} {
		if got := columnF1(c.field, c.values, c.labels); got != c.want {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

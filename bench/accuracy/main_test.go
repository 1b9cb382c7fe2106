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
	var out strings.Builder
	if err := measure([]string{"-v", data, "examples", "lists", "unsupervised"}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"0.500 examples", "0.667 lists", "0.800 unsupervised", `got ["Yam"], want ["Oca"]`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

package element

import (
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	pagesFolder    = flag.String("pages", "", "a folder of .html files to scan beside x/net/html")
	html5libFolder = flag.String("html5lib", "", "the tokenizer folder of html5lib-tests")
)

func eachSavedPage(tb testing.TB, visit func(path string, page []byte)) {
	if *pagesFolder == "" {
		tb.Skip("needs -pages FOLDER")
	}
	err := filepath.WalkDir(*pagesFolder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(filepath.Ext(path), ".htm") {
			return err
		}
		page, err := os.ReadFile(path)
		visit(path, page)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func TestSavedPages(t *testing.T) {
	pages := 0
	eachSavedPage(t, func(path string, page []byte) {
		pages++
		page = noscriptAsMarkup(page)
		if want, got := oracleTokens(page), tokens(Scan(page)); !slices.Equal(want, got) {
			t.Errorf("%s (-tokenizer +scanner):\n%.1000s", path, cmp.Diff(want, got))
		}
	})
	t.Logf("%d pages", pages)
}

func BenchmarkSavedPages(b *testing.B) {
	var pages [][]byte
	var size int64
	eachSavedPage(b, func(_ string, page []byte) { pages, size = append(pages, page), size+int64(len(page)) })
	b.SetBytes(size)
	for b.Loop() {
		for _, page := range pages {
			Scan(page).Release()
		}
	}
}

type html5libTest struct {
	Description, Input, LastStartTag string
	Output                           [][]any
	InitialStates                    []string
	DoubleEscaped                    bool
}

// opener returns the start tag that puts a scanner into the test's state. Some
// states cannot be reached from a page's text alone.
func (test html5libTest) opener(state string) (tag string, ok bool) {
	tags := map[string][]string{
		"Data state": {""}, "PLAINTEXT state": {"plaintext"}, "Script data state": {"script"},
		"RCDATA state": {"title", "textarea"}, "RAWTEXT state": {"xmp", "style"},
	}[state]
	switch {
	case tags == nil:
		return "", false
	case test.LastStartTag == "" || state == "Data state":
		return tags[0], true
	}
	return test.LastStartTag, slices.Contains(tags, test.LastStartTag)
}

func (test html5libTest) tokens(list tokenList) []string {
	for _, token := range test.Output {
		switch token[0] {
		case "Character":
			list.text += token[1].(string)
		case "Comment":
			list.add("!--")
		case "DOCTYPE":
			list.add("!doctype")
		case "EndTag":
			list.add("/" + token[1].(string))
		default:
			list.add(withSortedAttrs(token[1].(string), token[2].(map[string]any)))
		}
	}
	return list.flush()
}

func withSortedAttrs(name string, attrs map[string]any) string {
	for _, key := range slices.Sorted(maps.Keys(attrs)) {
		name += " " + key + "=" + attrs[key].(string)
	}
	return name
}

func TestHTML5lib(t *testing.T) {
	if *html5libFolder == "" {
		t.Skip("needs -html5lib FOLDER")
	}
	files, _ := filepath.Glob(filepath.Join(*html5libFolder, "*.test"))
	ran, left := 0, 0
	for _, file := range files {
		var suite struct{ Tests []html5libTest }
		data, _ := os.ReadFile(file)
		if err := json.Unmarshal(data, &suite); err != nil {
			t.Fatal(file, err)
		}
		for _, test := range suite.Tests {
			if test.InitialStates == nil {
				test.InitialStates = []string{"Data state"}
			}
			for _, state := range test.InitialStates {
				// The scanner leaves a NUL as it is, and its input is UTF-8.
				opener, ok := test.opener(state)
				if !ok || test.DoubleEscaped || strings.Contains(test.Input, "\x00") {
					left++
					continue
				}
				ran++
				var list tokenList
				page := test.Input
				if opener != "" {
					list.add(opener)
					page = "<" + opener + ">" + page
				}
				d := Scan([]byte(page))
				got := tokens(d)
				for i, e := range d.Elements {
					if attrs := map[string]any{}; e.IsStart() {
						for name, value := range d.Attrs(i) {
							attrs[name] = value
						}
						got[i] = withSortedAttrs(d.Name(i), attrs)
					}
				}
				if want := test.tokens(list); !slices.Equal(want, got) {
					t.Errorf("%s: %q gives %q, want %q", test.Description, page, got, want)
				}
			}
		}
	}
	t.Logf("%d tests run, %d left out", ran, left)
}

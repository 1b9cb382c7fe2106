package userfile

import (
	"slices"
	"strings"
	"testing"
)

func TestListsOfInputs(t *testing.T) {
	const first, second = "https://a.example/1", "https://a.example/2?ids=3,4"
	spelled := strings.NewReplacer("$1", first, "$2", second).Replace
	for name, content := range map[string]string{
		"plain.txt":    "$1\n$2",
		"typed.txt":    "\ufeffMy pages\r\n\r\n# shops\r\n  $1 # the first\r\n\"$2\"\r\n",
		"headed.csv":   "Export\nName;Address;URL\nCap;1 High St;$1\n;;\nHat;;$2\n",
		"unknown.csv":  "Name,Address,Seite\nCap,1 High St,$1\nHat,,\"$2\"\n",
		"headless.csv": "$1;Cap\n$2;Hat\n",
		"pasted.txt":   "Cap\t$1\nHat\t$2\n",
		"array.json":   `["$1", "$2"]`,
		"items.jsonl":  `{"source": "list.html", "fields": {"items": [{"url": "$1"}, {"url": "$2"}]}}`,
		"pages.jsonl":  `{"source": "$1", "fields": {}}` + "\n" + `{"source": "$2", "fields": {}}`,
	} {
		if got, err := Inputs(saved(t, name, spelled(content)), nil); err != nil || !slices.Equal(got, []string{first, second}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for content, want := range map[string]string{
		"": "holds no url", "# none\n": "holds no url", "<html>\n<p>": "this is a page", "$2\n$2\n": "no column is headed url", "a,b\n$1,$1\n": "no column is headed url",
	} {
		if _, err := Inputs(saved(t, "list.csv", spelled(content)), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

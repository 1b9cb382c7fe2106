package lexicon

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryListHasWordsAndOneHeading(t *testing.T) {
	names, _ := files.ReadDir("words")
	for _, name := range names {
		seen := map[string]bool{}
		for _, meaning := range Meanings(strings.TrimSuffix(name.Name(), ".txt")) {
			if seen[meaning] || len(List(meaning)) == 0 {
				t.Errorf("%s is empty or stands twice", meaning)
			}
			seen[meaning] = true
		}
		if len(seen) == 0 {
			t.Errorf("%s defines nothing", name.Name())
		}
	}
}

func TestListsDropLanguagesAndTakeInOthers(t *testing.T) {
	if list := List("former.price"); list[0] != "was" || !slices.Contains(list, "statt") {
		t.Errorf("former.price = %q", list)
	}
	if list := List("class.old"); !slices.Contains(list, "msrp") || !slices.Contains(list, "regular") {
		t.Errorf("class.old = %q", list)
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{"List-Price: €4,50": "list price 4 50", "税込OK": "税 込 ok", "oldPrice": "oldprice", "…": ""} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
	for name, want := range map[string]string{"oldPrice": "old price", "LIST_PRICE": "list price", "価格-h2": "価格 h2"} {
		if got := strings.Join(NameWords(name), " "); got != want {
			t.Errorf("NameWords(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	former := Of("former.price")
	if !former.Is("List price:") || former.Is("compare") || !former.Ends("Oak stool, WAS") || former.In("wasp") || !former.Starts("au lieu de 4") {
		t.Error("a phrase is whole words, in any case")
	}
	kinds := NewVocabulary(map[string]string{"former.price": "former", "former.saving": "saving"})
	var got []string
	for kind, length := range kinds.All(Words("List price $9, you save $2")) {
		got = append(got, strings.Repeat(kind, length))
	}
	if want := []string{"formerformer", "saving"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

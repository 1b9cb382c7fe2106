package induce

import (
	"slices"
	"strings"
	"sync"
)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

// layoutWords are what class names say about looks and boxes, not about content.
var layoutWords = wordSet(`
	absolute align alt atom auto bar base between big black block blue body bold border bottom box btn button card cell
	center centered clear clearfix cnt col color cols column columns component container content contents ctl dark data
	default div divide elem element entry even field first fixed flex float fluid font four full gap gray green grey grid
	group half has hdr head header hidden holder hover icon info inline inner italic item items justify label large last
	layout leading left light line link links list main margin medium middle mini mod module muted nobr none normal
	nowrap odd offscreen one only outer overlay pad padding page pane panel placeholder pos primary pull red regular
	relative right rounded row rows secondary section semibold shadow side size small smaller space spacing span sprite
	std strong style table tbl tertiary text three tiny top transform truncate two txt underline uppercase val value view
	visible webkit white wide widget wrap wrapper xlarge xxl`)

// contentWords are what pages of all kinds call their data. A class with one of
// them is a better name than any that can be guessed from the values.
var contentWords = wordSet(`
	abstract actor address age album amount answer artist author availability award badge bio brand byline caption cast
	category categories character city code comment company condition cost count country credit cuisine currency date
	deadline desc description detail direction director discount distance duration edition email employer excerpt
	feature format genre heading headline height hour ingredient instruction isbn job keyword language length level
	location manufacturer merchant message model msrp name note number overview owner phone place plot point position
	price product publisher published quantity question quote rank rating region result review role salary score seller
	serving shipping sku snippet source spec star state status step stock street subject subtitle summary synopsis tag
	tagline team tel time title topic total track type unit user vendor venue version vote website weight year zip`)

func isContentWord(word string) bool {
	return contentWords()[word] || contentWords()[strings.TrimSuffix(word, "s")]
}

// meaningfulWords returns the last few words of a class or id that may say what it holds.
func meaningfulWords(name string) []string {
	if strings.ContainsAny(name, ":[/(") {
		return nil
	}
	// In block__element--modifier the element is the name, unless it is a build tool's hash.
	name, _, _ = strings.Cut(name, "--")
	if block, element, ok := strings.Cut(name, "__"); ok {
		if name = block; slices.ContainsFunc(splitWords(element), isContentWord) {
			name = element
		}
	}
	words := splitWords(name)
	for i, word := range words {
		words[i] = strings.TrimRight(word, "0123456789")
	}
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return layoutWords()[word] || !mayBeWord(word) })
	// "list" is about layout, except in a list price.
	if len(kept) == 1 && kept[0] == "price" && slices.Contains(words, "list") {
		return []string{"list", "price"}
	}
	return slices.Compact(kept[max(len(kept)-3, 0):])
}

// mayBeWord rules out abbreviations and hashes, which cannot be pronounced.
func mayBeWord(word string) bool {
	if isContentWord(word) || len(word) > len([]rune(word)) {
		return true
	}
	vowels := countIf([]byte(word), func(c byte) bool { return strings.IndexByte("aeiouy", c) >= 0 })
	return len(word) >= 3 && !hasDigit(word) && 9*vowels >= 2*len(word) && !strings.HasSuffix(word, "q")
}

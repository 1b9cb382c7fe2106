// Package overlap scores an extracted text against its label.
package overlap

import "github.com/websift/websift/internal/lexicon"

// WordF1 compares two texts as bags of words.
func WordF1(got, want string) float64 {
	counts, hits, total := map[string]int{}, 0, 0
	for word := range lexicon.EachWord(want) {
		counts[word]++
		total++
	}
	for word := range lexicon.EachWord(got) {
		if total++; counts[word] > 0 {
			counts[word]--
			hits++
		}
	}
	if total == 0 {
		return 1
	}
	return 2 * float64(hits) / float64(total)
}

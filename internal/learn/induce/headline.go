package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
)

// findHeadlines gives each sheet the element that says what its page is about:
// of the style whose texts, over all pages, best repeat what varies in <title>.
func findHeadlines(sheets []*sheet) {
	titleWords, texts := map[string]int{}, map[string]int{}
	for _, s := range sheets {
		for _, word := range s.titleWords() {
			titleWords[word]++
		}
		seen := map[string]bool{}
		for i := range s.Doc.Len() {
			if text := s.nodes[i].text; text != "" && !seen[text] && s.headingRank(i) > 0 {
				seen[text] = true
				texts[text]++
			}
		}
	}
	everywhere := func(pages int) bool { return pages > 1 && ratio(pages, len(sheets)) >= fixedShare }

	type candidate struct {
		at    int
		score float64
	}
	bests := make([]map[uint32]candidate, len(sheets))
	totals := map[uint32]float64{}
	var styles []uint32
	for n, s := range sheets {
		bests[n] = map[uint32]candidate{}
		subject := slices.DeleteFunc(s.titleWords(), func(word string) bool { return everywhere(titleWords[word]) })
		for i := range s.Doc.Len() {
			text, style := s.nodes[i].text, s.nodes[i].style
			if text == "" || len(text) > 400 || s.Parent(i) < 0 {
				continue
			}
			rank := s.headingRank(i)
			if rank == 0 && (i > 0 && s.tag(i-1) == "title" || s.tag(i-1) == "option" || !s.titleHas(text)) || rank > 0 && everywhere(texts[text]) {
				continue
			}
			score := rank + sharedWords(lexicon.Words(text), subject)
			if old := bests[n][style]; score > max(old.score, 0.45) {
				if totals[style] == 0 {
					styles = append(styles, style)
				}
				totals[style] += score - old.score
				bests[n][style] = candidate{i, score}
			}
		}
	}
	slices.SortStableFunc(styles, func(a, b uint32) int { return compareDesc(totals[a], totals[b]) })
	for n, s := range sheets {
		s.headline = -1
		for _, style := range styles[:min(len(styles), 3)] {
			if best, ok := bests[n][style]; ok && totals[style] > 0.3*float64(len(sheets)) {
				s.headline = best.at
				break
			}
		}
	}
}

func (s *sheet) titleWords() []string {
	return slices.Compact(slices.Sorted(slices.Values(lexicon.Words(s.title))))
}

// titleHas reports whether <title> repeats a text, in any case.
func (s *sheet) titleHas(text string) bool {
	return len(text) > 2 && len(text) <= len(s.title) && strings.Contains(s.title, strings.ToLower(text))
}

// headingRank says how prominent the heading around text i is, or is 0.
func (s *sheet) headingRank(i int) (named float64) {
	for range maxHolders {
		i = s.Parent(i)
		switch s.tag(i) {
		case "h1":
			return 0.6
		case "h2":
			return 0.3
		case "h3":
			return 0.15
		}
		for _, sel := range s.at(i).selectors {
			if slices.ContainsFunc(sel.words, func(word string) bool { return word == "name" || word == "title" || word == "headline" }) {
				named = 0.1
			}
		}
	}
	return named
}

// sharedWords is the F1 of two sets of words.
func sharedWords(a, b []string) float64 {
	shared := countIf(a, func(word string) bool { return slices.Contains(b, word) })
	return ratio(2*min(shared, len(b)), len(a)+len(b))
}

// inMiddleOfTitle reports whether a text is a whole part of a <title> such as
// "Subject - Section - Site", other than the first and the last.
func (s *sheet) inMiddleOfTitle(text string) bool {
	return s.titleHas(text) && slices.ContainsFunc([]string{" - ", " | ", " – ", " · "}, func(dash string) bool {
		return strings.Contains(s.title, dash+strings.ToLower(text)+dash)
	})
}

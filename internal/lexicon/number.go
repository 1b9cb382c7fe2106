package lexicon

import "strings"

// OtherNumbers returns what a label may be in the singular or the plural. Most
// are no words, so they serve only to be looked for.
func OtherNumbers(label string) (others []string) {
	noun := strings.TrimRight(label, ":： ")
	end := label[len(noun):]
	if len(noun) < 4 || !HasLetter(noun) {
		return nil
	}
	for _, pair := range List("number.endings") {
		singular, plural, _ := strings.Cut(pair, "/")
		if stem, ok := strings.CutSuffix(noun, plural); ok {
			others = append(others, stem+singular+end)
		}
		if stem, ok := strings.CutSuffix(noun, singular); ok {
			others = append(others, stem+plural+end)
		}
	}
	return others
}

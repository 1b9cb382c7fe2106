// Package lexicon holds every word list, by meaning and language, and splits
// text into words.
//
// The lists are the files in words/. The meaning "price.former" is the section
// [former] of price.txt:
//
//	# A comment.
//	[former]
//	en: was, rrp, list price
//	de: statt, uvp
//	@price.recommended
//
// A line holds entries parted by commas, after an optional language. A line
// that starts with @ takes in another meaning's entries. Every language counts
// on every page, since pages mix languages and often declare the wrong one.
package lexicon

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:embed words/*.txt
var files embed.FS

// A section is the lines under one heading of a file.
type section struct {
	meaning string
	lines   []string
}

var sectionsByFile sync.Map

func sectionsOf(file string) []section {
	if known, ok := sectionsByFile.Load(file); ok {
		return known.([]section)
	}
	text, _ := files.ReadFile("words/" + file + ".txt")
	var sections []section
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			sections = append(sections, section{meaning: file + "." + strings.Trim(line, "[]")})
		default:
			last := &sections[len(sections)-1]
			last.lines = append(last.lines, line)
		}
	}
	sectionsByFile.Store(file, sections)
	return sections
}

// Meanings returns the meanings that one file defines, in its order.
func Meanings(file string) (meanings []string) {
	for _, s := range sectionsOf(file) {
		meanings = append(meanings, s.meaning)
	}
	return meanings
}

// List returns a meaning's entries as they are written. It panics if no file
// defines the meaning.
func List(meaning string) (entries []string) {
	file, _, _ := strings.Cut(meaning, ".")
	sections := sectionsOf(file)
	at := slices.IndexFunc(sections, func(s section) bool { return s.meaning == meaning })
	if at < 0 {
		panic(fmt.Sprintf("lexicon: no list for %q", meaning))
	}
	for _, line := range sections[at].lines {
		if other, ok := strings.CutPrefix(line, "@"); ok {
			entries = append(entries, List(other)...)
			continue
		}
		if language, rest, ok := strings.Cut(line, ": "); ok && len(language) <= len("zh-Hant") && !strings.ContainsAny(language, ", ") {
			line = rest
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry != "" {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

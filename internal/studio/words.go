package studio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// How much of a value is shown in the table, and in a message.
const longestCell, longestQuote = 200, 60

// spell returns a whole value as text.
func spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case string:
		return value
	case money.Price:
		return strings.TrimSpace(value.Amount + " " + value.Currency)
	case match.Link:
		return value.URL
	case []any:
		for _, item := range value {
			parts = append(parts, spell(item))
		}
	case record.Object:
		for _, field := range value {
			parts = append(parts, spell(field.Value))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// display spells the start of a value.
func display(value any) string {
	if list, ok := value.([]any); ok {
		value = list[:min(len(list), longestCell/10)]
	}
	return shorten(spell(value), longestCell)
}

func shorten(text string, most int) string {
	if len(text) > most {
		if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
			return short + "…"
		}
	}
	return text
}

// enumerate joins the first few of some words as a sentence does.
func enumerate(words []string) string {
	const most = 4
	switch last := len(words) - 1; {
	case last < 1:
		return strings.Join(words, "")
	case last >= most:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most-1], ", "), len(words)-most+1)
	default:
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return humanize.Comma(int64(n)) + " " + noun + "s"
}

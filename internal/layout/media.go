package layout

import (
	"strconv"
	"strings"
)

// screenWidth is that of the window that a page is read in, in CSS pixels.
const screenWidth = 1280

// appliesOnDesktop evaluates a lower-case list of media queries. A query that
// asks for anything but a screen and its width does not apply.
func appliesOnDesktop(queries string) bool {
	for query := range strings.SplitSeq(queries, ",") {
		query, negated := strings.CutPrefix(strings.TrimSpace(query), "not ")
		holds := true
		for term := range strings.SplitSeq(strings.TrimPrefix(query, "only "), "and") {
			holds = holds && termHolds(strings.ReplaceAll(strings.Trim(term, " ()"), " ", ""))
		}
		if holds != negated {
			return true
		}
	}
	return false
}

func termHolds(term string) bool {
	switch term {
	case "", "all", "screen", "hover:hover", "pointer:fine":
		return true
	}
	for _, prefix := range [...]string{"min-width:", "min-device-width:", "width>=", "width>"} {
		if length, ok := strings.CutPrefix(term, prefix); ok {
			pixels, ok := pixelsOf(length)
			return ok && pixels <= screenWidth
		}
	}
	for _, prefix := range [...]string{"max-width:", "max-device-width:", "width<=", "width<"} {
		if length, ok := strings.CutPrefix(term, prefix); ok {
			pixels, ok := pixelsOf(length)
			return ok && pixels >= screenWidth
		}
	}
	return false
}

func pixelsOf(length string) (float64, bool) {
	const pixelsAnEm = 16
	number, err := strconv.ParseFloat(strings.TrimRight(length, "pxrem"), 64)
	if strings.HasSuffix(length, "em") {
		number *= pixelsAnEm
	}
	return number, err == nil
}

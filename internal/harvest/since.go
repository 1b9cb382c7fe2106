package harvest

import (
	"fmt"
	"strings"
	"time"

	"github.com/websift/websift/internal/fetch"
)

// ParseSince reads a moment, in the local zone unless it names one, or a span before now such as "2d".
func ParseSince(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)), time.Local); err == nil {
			return moment, nil
		}
	}
	if days, ok := map[string]int{"today": 0, "yesterday": 1}[strings.ToLower(text)]; ok {
		year, month, day := time.Now().Date()
		return time.Date(year, month, day-days, 0, 0, 0, 0, time.Local), nil
	}
	// A bare number could be a year as well as seconds.
	var span fetch.Duration
	if strings.Trim(text, ".0123456789") != "" && span.Set(text) == nil {
		return time.Now().Add(-time.Duration(span)), nil
	}
	return time.Time{}, fmt.Errorf("%q is neither a time such as 2026-03-31 or 2026-03-31T06:00:00Z, nor a span such as 12h or 7d", text)
}

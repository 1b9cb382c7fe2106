package harvest

import (
	"testing"
	"time"
)

func TestParseSince(t *testing.T) {
	for text, want := range map[string]time.Time{
		"2026-03-31":                time.Date(2026, 3, 31, 0, 0, 0, 0, time.Local),
		" 2026-03-31 06:30 ":        time.Date(2026, 3, 31, 6, 30, 0, 0, time.Local),
		"2026-03-31t06:00:00+02:00": time.Date(2026, 3, 31, 4, 0, 0, 0, time.UTC),
		"7d":                        time.Now().Add(-7 * 24 * time.Hour),
	} {
		if got, err := ParseSince(text); err != nil || got.Sub(want).Abs() > time.Minute {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "2026", "03/04/2026", "-1d"} {
		if got, err := ParseSince(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

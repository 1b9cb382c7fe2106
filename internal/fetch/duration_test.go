package fetch

import (
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "2.5": 2500 * time.Millisecond, "500ms": 500 * time.Millisecond, "1H 30M": 90 * time.Minute, "1.5d": 36 * time.Hour,
	} {
		var got Duration
		if err := got.Set(text); err != nil || time.Duration(got) != want {
			t.Errorf("%q: got %v, %v", text, &got, err)
		}
	}
	for _, text := range []string{"", "-1s", "1,5", "soon", "1h2d", "NaN", "999999d"} {
		if new(Duration).Set(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

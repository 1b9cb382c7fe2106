package fetch

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Duration is a length of time as people type it in flags and files: Go's
// spelling ("500ms", "1h30m"), days ("7d") or bare seconds ("2.5").
type Duration time.Duration

// Set parses a duration, as a flag's value does.
func (d *Duration) Set(text string) error {
	spelling, scale := strings.ToLower(strings.ReplaceAll(text, " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(spelling, "d"); ok {
		if _, err := strconv.ParseFloat(days, 64); err == nil {
			spelling, scale = days+"h", 24
		}
	} else if _, err := strconv.ParseFloat(spelling, 64); err == nil {
		spelling += "s"
	}
	parsed, err := time.ParseDuration(spelling)
	if err != nil || parsed < 0 || parsed*scale/scale != parsed {
		return fmt.Errorf("%q is not a length of time such as 500ms, 2s, 15m, 12h or 7d", text)
	}
	*d = Duration(parsed * scale)
	return nil
}

func (d *Duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

// Type names the value in a command's help.
func (*Duration) Type() string { return "TIME" }

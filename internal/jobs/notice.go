package jobs

import (
	"fmt"
	"strings"

	"github.com/websift/websift/internal/page"
)

// A Notice is something that the user should know, and that stops no job.
type Notice struct {
	Level Level
	// Source is the page that it is about, or "".
	Source string
	// Text may be empty in a Miss that an earlier notice has explained.
	Text string
	// Advice names a flag that would help, so only a command line shows it.
	Advice string
	// Err is what a Failure failed with.
	Err error
}

// A Level says what a notice means for the result.
type Level int

// The levels.
const (
	// Detail adds lines to the notice before it.
	Detail Level = iota
	// Warning leaves the result usable.
	Warning
	// Caveat is a warning about what the user gave, not about a page.
	Caveat
	// Miss says that something asked for was not found.
	Miss
	// Failure says that a page could not be read, so the result is incomplete.
	Failure
)

func (n Notice) String() string {
	switch n.Source {
	case "":
		return n.Text
	case "-":
		return "standard input: " + n.Text
	}
	return page.Redact(n.Source) + ": " + n.Text
}

func (in *Input) tell(n Notice) {
	if in.Tell != nil {
		in.Tell(n)
	}
}

// tellf is about no page if source is "".
func (in *Input) tellf(level Level, source, format string, args ...any) {
	in.tell(Notice{Level: level, Source: source, Text: fmt.Sprintf(format, args...)})
}

// Notices collects what an Input tells, for front ends that answer at once.
type Notices []Notice

// Add suits Input.Tell.
func (all *Notices) Add(n Notice) { *all = append(*all, n) }

// Explain adds the notices to an error, for a caller who sees only that.
func (all Notices) Explain(err error) error {
	if texts := all.Texts(); len(texts) > 0 {
		return fmt.Errorf("%w: %s", err, strings.Join(texts, "; "))
	}
	return err
}

// Texts returns a line for each, and never nil.
func (all Notices) Texts() []string {
	texts := []string{}
	for _, n := range all {
		if n.Text != "" {
			texts = append(texts, n.String())
		}
	}
	return texts
}

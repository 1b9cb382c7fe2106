package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
)

// Exit statuses, as grep's.
const (
	statusOK = iota
	statusNoMatch
	statusError
)

// An app is one run of the program. Any goroutine may report through it.
type app struct {
	ctx    context.Context // ends on Ctrl-C
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer

	// These belong to the goroutine that runs the command.
	cleanups  []func()
	scrolling bool // results stream to the terminal, leaving no room for a bar

	mu       sync.Mutex
	worst    int
	aboveBar io.Writer // takes messages while a progress bar is drawn
}

// warnf writes a message to standard error, after the program's name.
func (a *app) warnf(format string, args ...any) {
	a.notef("websift: %s", fmt.Sprintf(format, args...))
}

// notef writes lines to standard error. They may quote pages, so control
// characters are spelled out.
func (a *app) notef(format string, args ...any) {
	text := output.Printable(strings.TrimRight(fmt.Sprintf(format, args...), "\n"))
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.aboveBar != nil {
		fmt.Fprintln(a.aboveBar, text)
	} else {
		fmt.Fprintln(a.stderr, text)
	}
}

// tell writes a job's notice, and raises the exit status to its level.
func (a *app) tell(n jobs.Notice) {
	text := n.String()
	if n.Advice != "" {
		text += "; " + n.Advice
	}
	switch {
	case n.Level == jobs.Detail:
		a.notef("%s", text)
	case n.Level == jobs.Caveat:
		a.warnf("warning: %s", text)
	case n.Text != "":
		a.warnf("%s", text)
	}
	a.raise(map[jobs.Level]int{jobs.Miss: statusNoMatch, jobs.Failure: statusError}[n.Level])
}

// errorf reports an error that does not stop the run, and makes it exit 2.
func (a *app) errorf(format string, args ...any) {
	a.warnf(format, args...)
	a.raise(statusError)
}

// noMatch makes the run exit 1, unless it also meets an error.
func (a *app) noMatch() { a.raise(statusNoMatch) }

func (a *app) raise(status int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.worst = max(a.worst, status)
}

func (a *app) status() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.worst
}

// atExit has cleanup called once the command has returned.
func (a *app) atExit(cleanup func()) { a.cleanups = append(a.cleanups, cleanup) }

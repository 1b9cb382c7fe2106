// Package browsertest gives tests a real Chromium.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/websift/websift/internal/browser"
)

// patience turns a wait for something that never appears into a failure, and
// is long enough for a loaded machine.
const patience = 3 * time.Minute

// Path returns the installed Chromium. Without one it skips the test or, where
// CI is set, fails it.
func Path(t testing.TB) string {
	t.Helper()
	path, err := browser.Find("")
	return found(t, path, err)
}

// FirefoxPath is Path for Firefox.
func FirefoxPath(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		path, err = exec.LookPath("firefox")
	}
	return found(t, path, err)
}

func found(t testing.TB, path string, err error) string {
	t.Helper()
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI is set, so this test may not be skipped: %v", err)
		}
		t.Skipf("this test needs a browser: %v", err)
	}
	return path
}

// Start returns a chromedp context for a new Chromium that can reach only
// loopback. The browser ends with the test.
func Start(t testing.TB) context.Context {
	t.Helper()
	ctx, stop, err := browser.Start(Path(t), "127.0.0.1", "localhost", "::1")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(func() {
		stop()
		cancel()
	})
	return ctx
}

// Package browser finds and starts a headless Chromium that stays off the
// network.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// PathVariable is the environment variable that names the browser.
const PathVariable = "WEBSIFT_CHROMIUM"

// Find returns the browser to run: the one given, the one in PathVariable, or
// the first that is installed.
func Find(given string) (string, error) {
	if given == "" {
		given = os.Getenv(PathVariable)
	}
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("cannot run Chromium: %w", err)
		}
		return path, nil
	}
	for _, name := range usualPlaces() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium or Chrome on the PATH: install one, or name it with --chromium or " + PathVariable)
}

func usualPlaces() []string {
	places := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"chrome-headless-shell", "headless-shell", "microsoft-edge",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			places = append(places, "/Applications/"+name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if dir := os.Getenv(variable); dir != "" {
					places = append(places, filepath.Join(dir, program))
				}
			}
		}
	}
	return places
}

// Start runs the browser with an empty profile, and returns a chromedp context
// for its first tab. It can connect to the reachable hosts and to no other, by
// name or by number, which also silences its background traffic.
func Start(path string, reachable ...string) (ctx context.Context, stop func(), err error) {
	rules := "MAP * ~NOTFOUND"
	for _, host := range reachable {
		rules += ", EXCLUDE " + host
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.StartTimeout(2*time.Minute),
		chromedp.WindowSize(1366, 900),
		chromedp.Flag("host-resolver-rules", rules),
		chromedp.Flag("no-proxy-server", true),
		// WebRTC's UDP would pass the resolver by.
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		// Even a headless window would load the address bar's popups, at more cost than most pages.
		chromedp.Flag("disable-features", "Translate,MediaRouter,OptimizationHints,WebRtcHideLocalIpsWithMdns,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-domain-reliability", true),
		chromedp.Flag("no-pings", true),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-popup-blocking", false),
		// Chromium refuses to start its sandbox as root. Everyone else keeps it.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	quiet := func(string, ...any) {} // events newer than chromedp are logged as errors
	ctx, stopBrowser := chromedp.NewContext(allocator, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	stop = sync.OnceFunc(func() {
		// An orderly exit ends the child processes before their profile is removed.
		closing, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_ = chromedp.Cancel(closing)
		stopBrowser()
		stopAllocator()
	})
	if err := chromedp.Do(ctx); err != nil {
		stopBrowser()
		stopAllocator()
		return nil, nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return ctx, stop, nil
}

package studio_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"

	"github.com/websift/websift/internal/browsertest"
)

// A firefox is driven through WebDriver BiDi.
type firefox struct {
	*testing.T
	socket      *websocket.Conn
	tab, folder string
	lastID      int
}

type object = map[string]any

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	path, profile := browsertest.FirefoxPath(t), t.TempDir()
	f := &firefox{T: t, folder: t.TempDir()}
	// All but loopback goes to a proxy that refuses it.
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	address, _ := url.Parse(proxy.URL)
	var settings strings.Builder
	for name, value := range (object{
		"network.proxy.type": 1, "network.proxy.failover_direct": false, "network.proxy.allow_bypass": false, "network.dns.disabled": true, "network.trr.mode": 5,
		"network.proxy.http": address.Hostname(), "network.proxy.http_port": json.Number(address.Port()),
		"network.proxy.ssl": address.Hostname(), "network.proxy.ssl_port": json.Number(address.Port()),
		"browser.download.folderList": 2, "browser.download.dir": f.folder, "browser.download.alwaysOpenPanel": false,
	}) {
		text, _ := json.Marshal(value)
		fmt.Fprintf(&settings, "user_pref(%q, %s);\n", name, text)
	}
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(settings.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	const origin = "http://localhost"
	command := exec.CommandContext(t.Context(), path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0", "--remote-allow-origins="+origin)
	said, stderr := io.Pipe()
	command.Env, command.Stderr, command.WaitDelay = append(os.Environ(), "HOME="+profile), stderr, 10*time.Second
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { err := command.Wait(); stderr.Close(); ended <- err }()
	t.Cleanup(func() { <-ended })
	for lines := bufio.NewScanner(said); f.socket == nil; {
		if !lines.Scan() {
			t.Fatal("Firefox ended before it listened")
		}
		if _, address, ok := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, said) }()
			var err error
			if f.socket, err = websocket.Dial(address+"/session", "", origin); err != nil {
				t.Fatal(err)
			}
		}
	}
	f.call("session.new", object{"capabilities": object{}})
	f.tab, _ = f.call("browsingContext.create", object{"type": "tab"})["context"].(string)
	f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1360, "height": 1100}})
	return f
}

func (f *firefox) call(method string, params object) object {
	f.Helper()
	f.lastID++
	_ = f.socket.SetDeadline(time.Now().Add(4 * patience)) // a closed socket fails below
	err := websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params})
	for err == nil {
		var answer struct {
			ID      int
			Message string
			Result  object
		}
		if err = websocket.JSON.Receive(f.socket, &answer); answer.ID == f.lastID && answer.Result != nil {
			return answer.Result
		} else if answer.ID == f.lastID {
			f.Fatalf("%s: %s", method, answer.Message)
		}
	}
	f.Fatalf("%s: %v", method, err)
	return nil
}

func (f *firefox) run(script string) string {
	result, _ := f.call("script.evaluate", object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": false})["result"].(object)
	return fmt.Sprint(result["value"])
}

func (f *firefox) perform(kind string, actions ...object) {
	f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": kind, "id": kind, "actions": actions}}})
}

func (f *firefox) click(x, y float64) {
	f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// press knows Enter, and no modifier but Ctrl.
func (f *firefox) press(keys string, modifiers ...chromedp.Modifier) {
	const enter, control = "\ue007", "\ue009"
	var actions []object
	for key := range strings.SplitSeq(strings.ReplaceAll(keys, kb.Enter, enter), "") {
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	if modifiers != nil {
		actions = append(append([]object{{"type": "keyDown", "value": control}}, actions...), object{"type": "keyUp", "value": control})
	}
	f.perform("key", actions...)
}

func (f *firefox) downloads() string { return f.folder }

func TestFirefoxFromPointingToCSV(t *testing.T) {
	f, films := startFirefox(t), example(t, "films")
	defer f.call("browser.close", object{})
	t.Chdir(t.TempDir())
	u := user{TB: t, driver: f}
	u.address, u.quit = runStudio(t, films)
	f.call("browsingContext.navigate", object{"context": f.tab, "url": u.address, "wait": "complete"})
	u.goesFromPointingToCSV(films)
}

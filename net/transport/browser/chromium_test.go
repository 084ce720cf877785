//go:build !js

package browser_test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

var chromiumPath = flag.String("chromium", "", "run the browser tests with this Chromium `program`")

func needChromium(t *testing.T) {
	if *chromiumPath == "" {
		t.Skip("add -chromium chromium to run the browser tests")
	}
}

// patience is long because Chromium draws in software, on whatever cores are left.
const patience = 90 * time.Second

// stopPainting fills no more triangles, since in software a frame of them can take a second.
const stopPainting = "window.unpainted = true"

// A journal is a log that tests wait on.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(b []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(b)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

// A tab is one of a Chromium of the test's own, driven by the DevTools protocol.
type tab struct {
	t       *testing.T
	profile string
	conn    *websocket.Conn
	console journal
	calls   int
	replies chan message
}

type message struct {
	ID     int
	Method string
	Params struct{ Args []struct{ Value any } }
	Result json.RawMessage
	Error  *struct{ Message string }
}

type object = map[string]any

func newTab(t *testing.T, flags ...string) *tab {
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	flags = append(flags, "--headless", "--remote-debugging-port=0", "--user-data-dir="+profile, "--no-first-run", "--mute-audio",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server", "--disable-dev-shm-usage",
		"--host-resolver-rules=MAP game.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
		"--use-angle=swiftshader", "--enable-unsafe-swiftshader")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	var stderr journal
	cmd := exec.Command(*chromiumPath, append(flags, "about:blank")...)
	cmd.Stderr, cmd.WaitDelay = &stderr, 5*time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	b := &tab{t: t, profile: profile, replies: make(chan message, 1)}
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		_, _ = cmd.Wait(), os.RemoveAll(profile)
		if t.Failed() && b.conn == nil {
			t.Logf("Chromium:\n%s", &stderr)
		} else if t.Failed() {
			t.Logf("the console:\n%s", &b.console)
		}
	})
	b.drive("")
	return b
}

// another opens a second window of the same Chromium, which shares its storage.
func (b *tab) another() *tab {
	var created struct{ TargetID string }
	b.call("Target.createTarget", object{"url": "about:blank", "newWindow": true}, &created)
	other := &tab{t: b.t, profile: b.profile, replies: make(chan message, 1)}
	b.t.Cleanup(func() {
		if b.t.Failed() {
			b.t.Logf("another console:\n%s", &other.console)
		}
	})
	other.drive(created.TargetID)
	return other
}

// drive attaches to a page, or with no id to the first.
func (b *tab) drive(id string) {
	eventually(b.t, "Chromium to start", func() bool {
		b.conn = attach(b.t.Context(), b.profile, id)
		return b.conn != nil
	})
	b.conn.SetReadLimit(-1)
	go b.listen()
	b.call("Runtime.enable", nil, nil)
	b.call("Page.enable", nil, nil)
	b.before(`{
		const gl = WebGL2RenderingContext.prototype, draw = gl.drawElements;
		gl.drawElements = function (...args) { if (!window.unpainted) draw.apply(this, args); };
	}`)
	b.resize(160, 90)
}

func (b *tab) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func attach(ctx context.Context, profile, id string) *websocket.Conn {
	file, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	port, _, ok := strings.Cut(string(file), "\n")
	if !ok {
		return nil
	}
	response, err := http.Get("http://127.0.0.1:" + port + "/json/list")
	if err != nil {
		return nil
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	var targets []struct{ ID, Type, WebSocketDebuggerURL string }
	_ = json.NewDecoder(response.Body).Decode(&targets)
	for _, target := range targets {
		if target.Type == "page" && (id == "" || id == target.ID) {
			conn, _, _ := websocket.Dial(ctx, target.WebSocketDebuggerURL, nil)
			return conn
		}
	}
	return nil
}

func (b *tab) listen() {
	defer close(b.replies)
	for {
		var m message
		if wsjson.Read(b.t.Context(), b.conn, &m) != nil {
			return
		}
		if m.ID != 0 {
			b.replies <- m
		} else if m.Method == "Runtime.consoleAPICalled" && len(m.Params.Args) > 0 {
			fmt.Fprintln(&b.console, m.Params.Args[0].Value)
		}
	}
}

func (b *tab) call(method string, params object, result any) {
	b.t.Helper()
	b.calls++
	if params == nil {
		params = object{}
	}
	if err := wsjson.Write(b.t.Context(), b.conn, object{"id": b.calls, "method": method, "params": params}); err != nil {
		b.t.Fatal(err)
	}
	select {
	case m, open := <-b.replies:
		if !open || m.Error != nil || result != nil && json.Unmarshal(m.Result, result) != nil {
			b.t.Fatalf("%s: got %s, %v", method, m.Result, m.Error)
		}
	case <-time.After(patience):
		b.t.Fatalf("%s: no reply", method)
	}
}

func (b *tab) visit(url string) { b.call("Page.navigate", object{"url": url}, nil) }

// before runs a script ahead of each page's own.
func (b *tab) before(script string) {
	b.call("Page.addScriptToEvaluateOnNewDocument", object{"source": script}, nil)
}

func (b *tab) eval(expression string) string {
	var r struct{ Result struct{ Value string } }
	b.call("Runtime.evaluate", object{"expression": "String(" + expression + ")"}, &r)
	return r.Result.Value
}

// key presses or releases a letter.
func (b *tab) key(event string, letter rune) {
	b.call("Input.dispatchKeyEvent", object{"type": event, "code": "Key" + string(letter), "key": string(letter), "windowsVirtualKeyCode": letter}, nil)
}

// frames waits until the page has drawn.
func (b *tab) frames() {
	b.call("Runtime.evaluate", object{"awaitPromise": true, "expression": "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))"}, nil)
}

// picture saves a screenshot, in $SCREENSHOTS if that is set.
func (b *tab) picture(name string) image.Image {
	var r struct{ Data []byte }
	b.frames()
	b.call("Page.captureScreenshot", nil, &r)
	picture, err := png.Decode(strings.NewReader(string(r.Data)))
	if err = cmp.Or(err, os.WriteFile(filepath.Join(cmp.Or(os.Getenv("SCREENSHOTS"), b.t.TempDir()), name+".png"), r.Data, 0o666)); err != nil {
		b.t.Fatal(err)
	}
	return picture
}

// screenshot is a picture at a desktop's size. Nothing is painted after it.
func (b *tab) screenshot(name string) image.Image {
	b.resize(960, 540)
	picture := b.picture(name)
	b.eval(stopPainting)
	b.resize(160, 90)
	return picture
}

// hide puts another tab in front.
func (b *tab) hide() (show func()) {
	var other struct{ TargetID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &other)
	eventually(b.t, "the tab to be hidden", func() bool { return b.eval("document.visibilityState") == "hidden" })
	return func() {
		b.call("Target.closeTarget", object{"targetId": other.TargetID}, nil)
		b.call("Page.bringToFront", nil, nil)
		eventually(b.t, "the tab to be shown", func() bool { return b.eval("document.visibilityState") == "visible" })
	}
}

// freeze stops a hidden tab, as a browser may.
func (b *tab) freeze() (thaw func()) {
	b.call("Page.setWebLifecycleState", object{"state": "frozen"}, nil)
	return func() { b.call("Page.setWebLifecycleState", object{"state": "active"}, nil) }
}

// hideFor freezes the tab for the last of that time.
func (b *tab) hideFor(hidden, frozen time.Duration) {
	show := b.hide()
	if time.Sleep(hidden - frozen); frozen > 0 {
		thaw := b.freeze()
		time.Sleep(frozen)
		thaw()
	}
	show()
}

// press presses and releases a key that types nothing, such as "Enter".
func (b *tab) press(key string) {
	code := map[string]int{"Enter": 13, "Escape": 27, "ArrowDown": 40}[key]
	down := object{"type": "keyDown", "code": key, "key": key, "windowsVirtualKeyCode": code}
	if key == "Enter" {
		down["text"] = "\r" // which sends a form
	}
	b.call("Input.dispatchKeyEvent", down, nil)
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "code": key, "key": key, "windowsVirtualKeyCode": code}, nil)
	b.frames()
}

// until waits for an expression to be true.
func (b *tab) until(expression string) {
	b.t.Helper()
	eventually(b.t, expression, func() bool { return b.eval(expression) == "true" })
}

// says waits for some words, from the page or from the game's menu, and returns all that is said.
func (b *tab) says(words string) (all string) {
	b.t.Helper()
	defer func() {
		if b.t.Failed() {
			b.t.Logf("the page says %q", all)
		}
	}()
	eventually(b.t, "the page to say: "+words, func() bool {
		all = b.eval(`document.body?.innerText + "\n" + document.querySelector("canvas")?.textContent`)
		return strings.Contains(all, words)
	})
	return all
}

// write types in the field that has the focus, once one has.
func (b *tab) write(text string) {
	b.t.Helper()
	b.until(`document.activeElement?.tagName === "INPUT"`)
	b.call("Input.insertText", object{"text": text}, nil)
}

//go:build !js

package browser_test

import (
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	duel "github.com/foretick/foretick/examples/scifi-duel/game"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/play"
)

// A roll is who some world last had in its match.
type roll struct {
	mu      sync.Mutex
	players []components.PlayerState
	away    []foretick.PlayerID
	tick    foretick.Tick
	said    []string
}

func (r *roll) watch(newGame func() *foretick.Game, phase foretick.Phase) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame()
		g.AddSystem(phase, "roll", func(c *foretick.Context) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.players, r.away, r.tick = nil, nil, c.Tick()
			for q := ecs.NewFilter1[components.PlayerState](c.World()).WithUnpredicted().Read(); q.Next(); {
				r.players = append(r.players, q.Get())
				if components.IsAway(c.World(), q.Get().Player) {
					r.away = append(r.away, q.Get().Player)
				}
			}
		})
		return g
	}
}

func (r *roll) holds(f func() bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return f()
}

// await waits for a match of just these people, in any order, with "(away)" after those who are.
func (r *roll) await(t *testing.T, want ...string) map[string]components.PlayerState {
	t.Helper()
	byName, got := map[string]components.PlayerState{}, []string(nil)
	defer func() {
		if t.Failed() {
			t.Logf("the match has %q", got)
		}
	}()
	slices.Sort(want)
	eventually(t, "a match of "+strings.Join(want, ", "), func() bool {
		return r.holds(func() bool {
			got = nil
			for _, p := range r.players {
				byName[p.Name.String()] = p
				got = append(got, p.Name.String()+map[bool]string{true: " (away)"}[slices.Contains(r.away, p.Player)])
			}
			slices.Sort(got)
			return slices.Equal(got, want)
		})
	})
	return byName
}

func quietTab(t *testing.T) *tab { return newTab(t).quietly() }

func (b *tab) quietly() *tab {
	b.before(stopPainting)
	return b
}

func (b *tab) reload() {
	b.eval("window.stale = true")
	b.call("Page.reload", nil, nil)
	b.until("!window.stale")
}

func (b *tab) playing() {
	b.t.Helper()
	b.until(`document.getElementById("cover")?.hidden && document.querySelector("canvas")?.textContent === "\n"`)
}

func staticHost(t *testing.T, dir string) string {
	static := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(static.Close)
	return static.URL
}

// insecure is a page on loopback under a name, which a browser does not trust.
func insecure(page string) string { return strings.Replace(page, "127.0.0.1", "game.test", 1) }

func TestAReloadIsTheSamePlayerAndASecondTabAnother(t *testing.T) {
	t.Parallel()
	const score = 7
	dir, server := build(t, "urban-dm"), new(roll)
	scoring := func() *foretick.Game {
		g := urban.New()
		g.AddSystem(foretick.Rules, "award", func(c *foretick.Context) {
			if state := components.StateOf(c.World(), 1); state != nil && len(c.Joins()) > 0 && c.Joins()[0].Player == 2 {
				state.Wins = score
			}
		})
		return g
	}
	h := newHost(t, server.watch(scoring, foretick.Rules), "serve", "-web-dir", dir, "-players=2")
	first := quietTab(t)
	first.visit(h.page)
	first.says("What is your name?")
	first.write("Ada")
	first.press("Enter")
	server.await(t, "Ada")
	second := first.another().quietly()
	second.visit(h.page + "?name=-headless")
	before := server.await(t, "Ada", "-headless")

	first.reload() // on a server that is full
	eventually(t, "Ada to return", func() bool { return h.count("name=Ada") == 2 })
	if after := server.await(t, "Ada", "-headless"); after["Ada"].Player != before["Ada"].Player || after["Ada"].Wins != score {
		t.Errorf("%+v came back as %+v", before["Ada"], after["Ada"])
	}

	second.call("Page.close", nil, nil)
	server.await(t, "Ada", "-headless (away)")
	if h.count("stepped away") != 2 {
		t.Errorf("the server was told of %d of 2 pages that went", h.count("stepped away"))
	}
	first.another().quietly().visit(h.page + "?name=") // which takes the closed tab's seat, and is not locked out by it
	server.await(t, "Ada", "-headless")

	first.press("Escape")
	first.choose("Your name")
	first.write(" L")
	first.until(`localStorage["foretick/name"] === "Ada L"`)
}

// choose moves down the menu to a row.
func (b *tab) choose(label string) {
	b.t.Helper()
	b.says(label)
	eventually(b.t, "the row "+label, func() bool {
		if strings.Contains(b.says(label), "> "+label) {
			return true
		}
		b.press("ArrowDown")
		return false
	})
}

func TestAReloadOnADuelsWaitingScreenStartsNoDuel(t *testing.T) {
	t.Parallel()
	h := newHost(t, duel.New, "serve", "-web-dir", build(t, "scifi-duel"))
	b := quietTab(t)
	b.visit(insecure(h.page) + "?name=Ada")
	b.says("Waiting for players")
	b.reload()
	eventually(t, "Ada to return", func() bool { return h.count("name=Ada") == 2 })
	b.says("Waiting for players")
	requireOneAda(t, h, "websocket")

	b.visit("about:blank")
	eventually(t, "Ada to be away", func() bool { return h.count("stepped away") == 2 })
	rival, err := play.Join(duel.New, h.udp, play.Config{Players: []play.Player{{Bot: true}}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rival.Close() }()
	for end := time.Now().Add(2 * time.Second); time.Now().Before(end) || rival.Status().State < play.Waiting; time.Sleep(10 * time.Millisecond) {
		rival.Update(time.Now())
	}
	if state := rival.Status().State; state != play.Waiting {
		t.Errorf("with its only rival away, a player is %v", state)
	}
	b.visit(insecure(h.page))
	eventually(t, "the duel", func() bool {
		rival.Update(time.Now())
		return rival.Status().State == play.Playing
	})
}

// program builds one of the module's, for a test that kills it.
func program(t *testing.T, pkg string) string {
	file := filepath.Join(t.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-o", file, module+"/"+pkg).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return file
}

// A process runs until it is stopped, or the test ends.
type process struct {
	*exec.Cmd
	log journal
}

func start(t *testing.T, program string, args ...string) *process {
	p := &process{Cmd: exec.Command(program, args...)}
	p.Stderr = &p.log
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			t.Logf("%v:\n%s", args, &p.log)
		}
	})
	return p
}

func (p *process) kill() { _, _ = p.Process.Kill(), p.Wait() }

// logs waits for a pattern, and returns what its group matched.
func (j *journal) logs(t *testing.T, pattern string) (group string) {
	t.Helper()
	eventually(t, "the log to have "+pattern, func() bool {
		found := regexp.MustCompile(pattern).FindStringSubmatch(j.String())
		if found != nil {
			group = found[len(found)-1]
		}
		return found != nil
	})
	return group
}

func freePort(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close() //nolint:errcheck // nothing came
	return l.Addr().String()
}

func TestAPageOutlastsItsServer(t *testing.T) {
	t.Parallel()
	static := staticHost(t, build(t, "urban-dm"))
	server, address := program(t, "examples/urban-dm/server"), freePort(t)
	serve := func() *process {
		return start(t, server, "serve", "-listen=127.0.0.1:0", "-lan=false", "-web", address, "-origins", static)
	}
	b := quietTab(t)
	b.visit(static + "?name=Ada&server=http://" + address)
	b.says("Still trying")
	first := serve()
	first.log.logs(t, "name=Ada")
	b.playing()

	_, _ = first.Process.Signal(os.Interrupt), first.Wait()
	b.says("The server was stopped\n\n> Rejoin")
	b.press("Enter") // while it is still down
	b.says("Joining")
	second := serve()
	second.log.logs(t, "name=Ada")
	b.playing()

	second.kill()
	third := serve()
	b.says("The server has been restarted")
	b.says("> Rejoin")
	b.press("Enter")
	third.log.logs(t, "name=Ada")
	b.playing()
}

func TestAPrivateRoomsLinkAsksForItsPassword(t *testing.T) {
	t.Parallel()
	server := new(roll)
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", build(t, "urban-dm"), "-password=a+b c")
	b := newTab(t)
	b.visit(h.page + "?name=Ada")
	b.says("This room is private")
	b.write("a b c")
	b.until(`document.activeElement.type === "password"`)
	b.screenshot("password-prompt")
	b.press("Enter")
	b.says("That is not the password")
	b.write("a+b c")
	b.press("Enter")
	server.await(t, "Ada")
	b.another().quietly().visit(h.page + "?name=Bob#password=a+b%20c")
	server.await(t, "Ada", "Bob")
}

func TestNamesAndChatInOtherScripts(t *testing.T) {
	t.Parallel()
	server := new(roll)
	hearing := func() *foretick.Game {
		g := urban.New()
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[urban.Said]) {
			server.holds(func() bool { server.said = append(server.said, e.Value.Text); return true })
		})
		return g
	}
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", build(t, "urban-dm"))
	const fetched = `performance.getEntriesByType("resource").some((r) => r.name.endsWith("glyphs.bin"))`
	b := newTab(t)
	b.visit(h.page + "?name=Ada")
	if b.playing(); b.eval(fetched) != "false" {
		t.Error("a page with no need of the fallback face fetched it")
	}
	names := []string{"青い鳥", "파랑새", "Tiếng Việt", "Юля", widestName}
	var seats []play.Player
	for _, name := range names {
		seats = append(seats, play.Player{Name: name, Bot: true})
	}
	nativeGuest(t, hearing, h.udp, play.Config{Players: seats})
	server.await(t, append(names, "Ada")...)

	b.press("Enter")
	b.until(`document.activeElement.tagName === "INPUT"`)
	b.call("Input.imeSetComposition", object{"text": "nihao", "selectionStart": 5, "selectionEnd": 5}, nil)
	b.call("Input.dispatchKeyEvent", object{"type": "rawKeyDown", "code": "Enter", "key": "Enter", "windowsVirtualKeyCode": 229}, nil)
	b.write("你好")
	b.edit("selectAll")
	b.edit("copy")
	b.edit("moveToEndOfLine")
	b.edit("paste")
	b.press("Enter")
	eventually(t, "the message", func() bool { return server.holds(func() bool { return len(server.said) > 0 }) })
	if server.holds(func() bool { return server.said[0] != "你好你好" }) {
		t.Errorf("the others read %q", server.said)
	}
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "code": "Tab", "key": "Tab", "windowsVirtualKeyCode": 9}, nil)
	b.until(fetched)
	picture := b.screenshot("names")
	// A box for a missing character has few kinds of row: its edge and its sides.
	for i, name := range names[:3] {
		if kinds := kindsOfRow(picture, image.Rect(324, 170, 364, 190).Add(image.Pt(0, i*45/2))); kinds < 8 {
			t.Errorf("%s is drawn with %d kinds of row", name, kinds)
		}
	}
	if strings.Contains(b.console.String(), "drawn as boxes") {
		t.Error("the fallback face could not be read")
	}
}

// kindsOfRow counts the different rows of bright pixels in part of a picture.
func kindsOfRow(picture image.Image, part image.Rectangle) int {
	kinds := map[uint64]bool{}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		var ink uint64
		for x := part.Min.X; x < part.Max.X; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); max(r, g, b) > 0x8000 {
				ink |= 1 << (x - part.Min.X)
			}
		}
		kinds[ink] = true
	}
	return len(kinds)
}

// edit gives the field that has the focus one of the browser's own commands, as its shortcut would.
func (b *tab) edit(command string) {
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "commands": []string{command}}, nil)
}

func nativeGuest(t *testing.T, newGame func() *foretick.Game, address string, c play.Config) *play.Session {
	c.Behave = foretick.Walk
	s, err := play.Join(newGame, address, c)
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { _, _ = s.Run(t.Context()), s.Close() })
	t.Cleanup(running.Wait)
	return s
}

// listen notes how loud the page's sound has been, on a page that is not secure.
const listen = `{
	window.loudest = 0;
	const copy = AudioBuffer.prototype.copyToChannel;
	AudioBuffer.prototype.copyToChannel = function (samples, ...rest) {
		window.buffers = (window.buffers || 0) + 1;
		for (const s of samples) loudest = Math.max(loudest, Math.abs(s));
		return copy.call(this, samples, ...rest);
	};
}`

func TestAnInsecurePageHasSoundFromItsFirstGesture(t *testing.T) {
	t.Parallel()
	server := new(roll)
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", build(t, "urban-dm"))
	b := newTab(t, "--autoplay-policy=document-user-activation-required").quietly()
	b.before(listen)
	b.visit(insecure(h.page) + "?name=Ada")
	b.playing()
	if b.eval("isSecureContext") != "false" || b.eval("window.buffers") != "undefined" {
		t.Fatal("the page is secure, or has sound before any gesture")
	}
	b.key("keyDown", 'Z')
	b.key("keyUp", 'Z')
	b.until("window.buffers > 10")
	if b.eval("loudest") != "0" {
		t.Error("the first gesture let out a stale sound")
	}
	mouse := object{"type": "mousePressed", "x": 120, "y": 45, "button": "left", "clickCount": 1}
	b.call("Input.dispatchMouseEvent", mouse, nil)
	b.until("loudest > 0.01")
}

func TestThePagesMenuOffersOnlyWhatWorks(t *testing.T) {
	t.Parallel()
	const key = "a key of enough bytes"
	handler, _ := directory.New(directory.Config{Key: key})
	static, rooms := staticHost(t, build(t, "urban-dm")), httptest.NewServer(handler)
	t.Cleanup(rooms.Close)
	server := new(roll)
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-origins", static, "-directory", rooms.URL, "-directory-key", key)
	b := quietTab(t)
	menu := func(parameters string) string {
		b.visit(static + "?offline&name=Ada" + parameters)
		b.playing()
		b.press("Escape")
		return b.says("Controls")
	}
	if rows := menu(""); strings.Contains(rows, "Browse") || strings.Contains(rows, "Host") {
		t.Errorf("with no directory and no relay, the menu has:\n%s", rows)
	}
	b.choose("Controls")
	b.press("Enter")
	b.says("Reload R")

	menu("&directory=" + rooms.URL)
	b.choose("Browse")
	b.press("Enter")
	b.says("1 room")
	b.choose("Filter")
	if b.press("Enter"); strings.Contains(b.says("Access"), "ping") {
		t.Error("the filter offers a ping")
	}
	b.press("Escape")
	b.choose(h.udp)
	b.press("Enter")
	server.await(t, "Ada")
	b.playing()
	b.reload() // which comes back to the room that was picked, though the address says to play offline
	eventually(t, "Ada to return", func() bool { return h.count("name=Ada") == 2 })
	requireOneAda(t, h, "webtransport")
}

func TestErrorsAreInAPlayersWordsAndTheBrowserKeepsItsKeys(t *testing.T) {
	t.Parallel()
	static := staticHost(t, build(t, "urban-dm"))
	b, h := quietTab(t), newHost(t, urban.New, "serve")
	noWebGL := b.another()
	noWebGL.before("HTMLCanvasElement.prototype.getContext = () => null")
	for _, c := range []struct {
		*tab
		parameters, want string
	}{
		{b, "server=" + h.page, "takes no players from pages on " + static},
		{b, "server=" + static, "is not a game's server"},
		{b, "server=" + url.QueryEscape("-headless x"), "bad address"},
		{b, "offline&bots=many", `This link is not right: invalid value "many" for bots`},
		{b, "host", "this link names no relay"},
		{noWebGL, "offline", "This browser cannot draw the game"},
	} {
		c.visit(static + "?name=Ada&" + c.parameters)
		if said := c.says(c.want); regexp.MustCompile(`\s-[a-z]`).MatchString(said) {
			t.Errorf("with %s the page names a flag: %s", c.parameters, said)
		}
	}
	if !strings.Contains(b.console.String(), "start it with -origins "+static) {
		t.Error("the console lacks the advice for the server's owner")
	}

	b.visit(static + "?name=Ada&offline")
	b.playing()
	for key, browsers := range map[string]bool{`code: "F5"`: true, `code: "KeyL", ctrlKey: true`: true, `code: "KeyL"`: false, `code: "F3"`: false} {
		if kept := b.eval(`document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", {cancelable: true, bubbles: true, ` + key + `}))`); (kept == "true") != browsers {
			t.Errorf("%s is the browser's: %s", key, kept)
		}
	}
}

func TestAPhoneWorksTheMenuByTaps(t *testing.T) {
	t.Parallel()
	server := new(roll)
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", build(t, "urban-dm"), "-password=p")
	phone := newHandset(t)
	phone.open(insecure(h.page) + "?name=Ada")
	phone.write("p")
	phone.picture("phone-password")
	phone.tap(at(200, 280)) // Join
	server.await(t, "Ada")
	phone.playing()
	phone.turn(phoneLong, phoneShort)
	phone.frames()
	phone.tap(at(-31, 31))
	phone.says("You play with touch")
	phone.picture("phone-menu")
	phone.eval(stopPainting)
	phone.touch("touchStart", at(300, 320))
	phone.touch("touchMove", at(300, 200))
	phone.touch("touchMove", at(300, 20))
	phone.touch("touchEnd")
	phone.frames()
	phone.tap(at(300, 316)) // Quit, which was out of sight
	phone.says("You have left the game")
	server.await(t)
}

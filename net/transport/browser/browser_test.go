//go:build !js

package browser_test

import (
	"context"
	"encoding/json"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	duel "github.com/foretick/foretick/examples/scifi-duel/game"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

const module = "github.com/foretick/foretick"

func TestABrowserBuildLinksNothingThatIsForServers(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	list := exec.Command("go", "list", "-deps", module+"/examples/urban-dm", module+"/examples/scifi-duel")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), "net/transport/browser\n") {
		t.Fatalf("got %v and\n%s", err, out)
	}
	forServers := regexp.MustCompile(`.*(quic-go|coder/websocket|prometheus|protobuf|golang-jwt|mdns|miekg|http/pprof|net/fleet|transport/web|lobby/(lan|token|directory)|net/http|crypto/tls|bitmapfont|clipboard|pion/(ice|webrtc|stun)).*`)
	if found := forServers.FindAllString(string(out), -1); found != nil {
		t.Errorf("it links %v", found)
	}
}

// A host is a native command line with -web, in this process.
type host struct {
	log       journal
	udp, page string
	stop      func() foretick.Report
}

func newHost(t *testing.T, newGame func() *foretick.Game, args ...string) *host {
	h, status := new(host), make(chan int, 1)
	ctx, cancel := context.WithCancel(context.Background())
	var stdout journal
	go func() {
		p := launch.Program{NewGame: newGame, Stdout: &stdout, Stderr: &h.log}
		status <- p.Run(ctx, append([]string{"-listen=127.0.0.1:0", "-web=127.0.0.1:0", "-lan=false", "-seed=1", "-report=-"}, args...))
	}()
	h.stop = sync.OnceValue(func() (r foretick.Report) {
		cancel()
		if <-status != 0 || json.Unmarshal([]byte(stdout.String()), &r) != nil || t.Failed() {
			t.Errorf("the host:\n%s", &h.log)
		}
		return r
	})
	t.Cleanup(func() { h.stop() })
	eventually(t, "the host to listen", func() bool {
		m := regexp.MustCompile(`(?s)play at ([^"]+).*listening on ([\d.:]+)`).FindStringSubmatch(h.log.String())
		if m != nil {
			h.page, h.udp = m[1], m[2]
		}
		return m != nil
	})
	return h
}

func (h *host) count(text string) int { return strings.Count(h.log.String(), text) }

// A sighting is where some world last had Ada's pawn.
type sighting struct {
	mu     sync.Mutex
	player foretick.PlayerID
	at     geom.Vec2
	walked float64 // metres, without respawns
}

// watch adds a system that keeps s up to date.
func (s *sighting) watch(newGame func() *foretick.Game, phase foretick.Phase) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame()
		g.AddSystem(phase, "watch", func(c *foretick.Context) {
			s.mu.Lock()
			defer s.mu.Unlock()
			for q := ecs.NewFilter1[components.PlayerState](c.World()).WithUnpredicted().Query(); q.Next(); {
				if q.Get().Name.String() != "Ada" {
					continue
				}
				if at := ecs.Get[foretick.Transform](c.World(), players.PawnOf(c.World(), q.Get().Player)); at != nil {
					if step := at.Pos.XY().Dist(s.at); step < 2 {
						s.walked += step
					}
					s.player, s.at = q.Get().Player, at.Pos.XY()
				}
			}
		})
		return g
	}
}

func (s *sighting) get() (foretick.PlayerID, geom.Vec2, float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.player, s.at, s.walked
}

// walk holds keys, another whenever a wall is in the way, until every world has seen Ada go 3 m.
func walk(t *testing.T, b *tab, worlds ...*sighting) {
	t.Helper()
	var from []float64
	for _, w := range worlds {
		_, _, walked := w.get()
		from = append(from, walked)
	}
	turn := 0
	eventually(t, "a held key to move the pawn", func() bool {
		key := rune("DSAW"[turn%4])
		turn++
		b.key("keyDown", key)
		time.Sleep(time.Second)
		b.key("keyUp", key)
		for i, w := range worlds {
			if _, _, walked := w.get(); walked-from[i] < 3 {
				return false
			}
		}
		return true
	})
}

// joinUrban has a page join a server, and a native bot after it.
func joinUrban(t *testing.T, b *tab, h *host, url string, server *sighting) (bot *sighting) {
	b.visit(url)
	eventually(t, "Ada to join", func() bool { id, _, _ := server.get(); return id != 0 })
	bot = new(sighting)
	s, err := play.Join(bot.watch(urban.New, foretick.Present), h.udp, play.Config{Seed: 1, Players: []play.Player{{Bot: true}}, Behave: foretick.Walk})
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { _, _ = s.Run(t.Context()), s.Close() })
	t.Cleanup(running.Wait)
	eventually(t, "the bot to see Ada", func() bool { id, _, _ := bot.get(); return id != 0 })
	if _, _, walked := server.get(); walked > 0.5 {
		t.Fatalf("Ada walked %.1f m with no key held", walked)
	}
	return bot
}

// requireScene tells the game from a blank canvas or a notice, in which one colour is nearly all.
func requireScene(t *testing.T, picture image.Image) {
	counts, most, size := map[color.Color]int{}, 0, picture.Bounds().Size()
	for i := range size.X * size.Y {
		c := picture.At(i%size.X, i/size.X)
		counts[c]++
		most = max(most, counts[c])
	}
	if len(counts) < 2000 || most > size.X*size.Y/2 {
		t.Errorf("the screenshot has %d colours, and %d pixels of one; want the game", len(counts), most)
	}
}

// report waits for the game to exit.
func (b *tab) report() (r foretick.Report) {
	eventually(b.t, "the page's report", func() bool {
		return json.Unmarshal([]byte(regexp.MustCompile(`(?ms)^\{.*^\}`).FindString(b.console.String())), &r) == nil
	})
	return r
}

func requireOneAda(t *testing.T, h *host, by string) {
	t.Helper()
	joins := regexp.MustCompile(`msg=joined player=(\d+) name=Ada from=\S+:(\w+)-`).FindAllStringSubmatch(h.log.String(), -1)
	for _, j := range joins {
		if j[1] != joins[0][1] || j[2] != by {
			t.Errorf("got %q; want player %s by %s", j[0], joins[0][1], by)
		}
	}
	if joins == nil {
		t.Error("Ada never joined")
	}
}

func TestUrbanDM(t *testing.T) {
	t.Parallel()
	dir := build(t, "urban-dm")
	t.Run("OverWebTransportAndBackFromAHiddenTab", func(t *testing.T) {
		t.Parallel()
		server, b := new(sighting), newTab(t)
		h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", dir)
		b.before(`said = []; new MutationObserver(() => said.push(document.getElementById("status")?.textContent)).observe(document, {subtree: true, childList: true})`)
		bot := joinUrban(t, b, h, strings.Replace(h.page, "127.0.0.1", "localhost", 1)+"?name=Ada", server)
		walk(t, b, server, bot)
		requireScene(t, b.screenshot("browser-webtransport"))
		if said := b.eval("said"); !regexp.MustCompile(`Loading: [\d.]+ of [\d.]+ MB.*Connecting`).MatchString(said) {
			t.Errorf("the page said %q; want its progress", said)
		}
		b.hideFor(8*time.Second, 0)
		walk(t, b, server)
		requireOneAda(t, h, "webtransport")
	})
	t.Run("FromAnotherHostWithoutWebTransportAndBackFromAFrozenTab", func(t *testing.T) {
		t.Parallel()
		static := httptest.NewServer(http.FileServer(http.Dir(dir)))
		defer static.Close()
		server, b := new(sighting), newTab(t)
		h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-origins", static.URL)
		b.before("delete window.WebTransport")
		walk(t, b, server, joinUrban(t, b, h, static.URL+"?name=Ada&server="+h.page, server))
		requireScene(t, b.screenshot("browser-websocket"))
		b.hideFor(9*time.Second, 7*time.Second)
		walk(t, b, server)
		if requireOneAda(t, h, "websocket"); h.count("name=Ada") < 2 {
			t.Error("the frozen tab never lost its link, so it had no need to reconnect")
		}
	})
	t.Run("StaticFilesPlayAloneOrByADirectorysToken", func(t *testing.T) {
		t.Parallel()
		const key = "a key of enough bytes"
		issuer := token.NewIssuer([32]byte{1})
		handler, _ := directory.New(directory.Config{Key: key, Issuer: issuer})
		static, rooms := httptest.NewServer(http.FileServer(http.Dir(dir))), httptest.NewServer(handler)
		t.Cleanup(static.Close)
		t.Cleanup(rooms.Close)
		b := newTab(t)
		h := newHost(t, urban.New, "serve", "-origins", static.URL, "-directory", rooms.URL, "-directory-key", key, "-issuer", issuer.Public().String())
		b.before(stopPainting)
		b.visit(static.URL + "?autoplay&for=5s")
		if r := b.report(); r.Model != foretick.Offline || r.Ticks == 0 {
			t.Errorf("with no server it reports %+v", r)
		}
		b.visit(static.URL + "?name=Ada&directory=" + rooms.URL)
		eventually(t, "Ada to join", func() bool { return h.count("name=Ada") > 0 })
	})
}

func TestABrowserAndANativePeerDuelWithEqualHashes(t *testing.T) {
	t.Parallel()
	dir := build(t, "scifi-duel")
	var played atomic.Uint32 // ticks in which the host had an input of the browser's
	var newest foretick.Tick
	counted := func() *foretick.Game {
		g := duel.New()
		g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) {
			if c.Tick() > newest && foretick.InputOf[duel.Input](c, 2) != (duel.Input{}) {
				played.Add(1)
			}
			newest = max(newest, c.Tick())
		})
		return g
	}
	playFor := func(ticks uint32) {
		until := played.Load() + ticks
		eventually(t, "the duel to go on", func() bool { return played.Load() >= until })
	}
	b, h := newTab(t), newHost(t, counted, "host", "-web-dir", dir, "-link", "rtt=60ms,loss=2%")
	b.before(stopPainting)
	b.visit(h.page + "?name=Ada&autoplay&for=5m")
	eventually(t, "Ada to join", func() bool { return h.count("name=Ada") > 0 })
	playFor(400)
	b.hideFor(9*time.Second, 7*time.Second)
	eventually(t, "Ada to return", func() bool { return h.count("name=Ada") > 1 })
	playFor(300)
	native := h.stop()
	web := b.report()
	if requireOneAda(t, h, "webtransport"); web.Model != foretick.Rollback || web.StateHash != native.StateHash {
		t.Errorf("under %s the browser ended on %s and the host on %s", web.Model, web.StateHash, native.StateHash)
	}
	for _, p := range []foretick.PlayerReport{web.Players[0], native.Players[0]} {
		t.Logf("player %d: %d ticks, %d rollbacks, %d hashes compared, %.0f m", p.ID, p.Ticks, p.Rollbacks, p.HashesCompared, p.MetresMoved)
		if p.EndReason != "finished" || p.Desyncs != 0 || p.Ticks < 600 || p.HashesCompared < 10 || p.Rollbacks == 0 || p.MetresMoved < 10 {
			t.Errorf("got %+v; want flight, rollbacks, compared hashes and no desync", p)
		}
	}
}

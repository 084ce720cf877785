//go:build !js

package browser_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
)

// loopbackRelay returns the URL of its -web address, and its UDP address.
func loopbackRelay(t *testing.T, args ...string) (url, udp string) {
	p := start(t, program(t, "cmd/foretick"), append([]string{"relay", "-listen=127.0.0.1:0", "-web=127.0.0.1:0"}, args...)...)
	return p.log.logs(t, `(http://[\d.:]+/)`), p.log.logs(t, `listening on ([\d.:]+)`)
}

// link waits for the one that a hosting page shows.
func (b *tab) link() string {
	b.t.Helper()
	b.until(`document.getElementById("invite")?.hidden === false`)
	return b.eval(`document.getElementById("link").href`)
}

// joinFromConsole joins as the line in a hosting page's console says.
func joinFromConsole(t *testing.T, host *tab, seen *roll, c play.Config) *play.Session {
	words := strings.Fields(host.console.logs(t, `join -relay (\S+ [\w-]+)`))
	words[0] = strings.Replace(words[0], "game.test", "127.0.0.1", 1)
	address, err := relay.Join(t.Context(), words[0], words[1], &c)
	if err != nil {
		t.Fatal(err)
	}
	c.Players = []play.Player{{Name: "Native", Bot: true}}
	return nativeGuest(t, seen.watch(urban.New, foretick.Present), address, c)
}

// requireFlow fails if a match does not keep most of its pace for a while.
func requireFlow(t *testing.T, when string, s *play.Session) {
	t.Helper()
	const span = 4 * time.Second
	before := s.Report().Players[0]
	time.Sleep(span)
	after := s.Report().Players[0]
	ticks := after.Ticks - before.Ticks
	t.Logf("%s: %d ticks in %v, and the longest silence so far is %d ms", when, ticks, span, after.LongestSilenceMillis)
	// A page on its own timers would manage a step a second. Half allows for a machine that runs several browsers.
	if ticks < 120 || after.MetresMoved == before.MetresMoved || after.Reconnects > 0 || s.Status().State != play.Playing {
		t.Errorf("%s: got %+v and %+v", when, s.Status(), after)
	}
}

// These run one at a time, since they judge a match's pace.
func TestAPageHostsUnderEveryModelEvenWhileHidden(t *testing.T) {
	static := staticHost(t, build(t, "urban-dm"))
	url, _ := loopbackRelay(t)
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback, foretick.Delay, foretick.Lockstep} {
		t.Run(string(model), func(t *testing.T) {
			host, seen := quietTab(t), new(roll)
			host.visit(static + "?host&name=Ada&players=2&model=" + string(model) + "&relay=" + url)
			if link := host.link(); !strings.HasPrefix(link, static+"/?relay="+url+"&code=") {
				t.Errorf("the link is %s", link)
			}
			native := joinFromConsole(t, host, seen, play.Config{})
			seen.await(t, "Ada", "Native")
			show := host.hide()
			requireFlow(t, "hidden", native)
			if s := native.Status(); s.Model != model || s.TookOver {
				t.Errorf("got %+v", s)
			}

			thaw := host.freeze()
			seen.await(t, "Ada (away)", "Native")
			requireFlow(t, "frozen", native)
			thaw()
			show()
			if seen.await(t, "Ada", "Native")["Ada"].Player != 1 || !native.Status().TookOver {
				t.Errorf("the host came back as another player, to %+v", native.Status())
			}
			if r := native.Report(); r.Desync != nil {
				t.Error(r.Desync)
			}
		})
	}
}

func TestARelayServesAPageWhoseLinkOutlastsItsHost(t *testing.T) {
	url, _ := loopbackRelay(t, "-web-dir", build(t, "urban-dm"))
	t.Run("WebSocket", func(t *testing.T) { outlastHost(t, insecure(url)) })
	t.Run("WebTransport", func(t *testing.T) { outlastHost(t, url) })
}

func outlastHost(t *testing.T, url string) {
	host, seen := newTab(t), new(roll)
	host.visit(url + "?name=Ada")
	link := host.link()
	host.says(link)
	host.playing()
	host.screenshot("hosting")
	host.quietly().reload()
	if again := host.link(); again != link {
		t.Errorf("a reload changed the link from %s to %s", link, again)
	}

	friend := quietTab(t)
	friend.visit(link + "&name=Bob")
	friend.playing()
	native := joinFromConsole(t, host, seen, play.Config{NoMigration: true})
	before := seen.await(t, "Ada", "Bob", "Native")
	eventually(t, "a browser to be ready to take over", func() bool {
		order := native.Successors()
		return len(order) > 0 && order[0].Ready
	})
	host.reload()
	friend.console.logs(t, "the match has a new host.*here=true")
	host.playing()
	if after := seen.await(t, "Ada", "Bob", "Native"); after["Ada"].Player != before["Ada"].Player {
		t.Errorf("the host came back as player %d", after["Ada"].Player)
	}
	requireFlow(t, "under a browser that took over", native)
	host.another().quietly().visit(link + "&name=Cy")
	seen.await(t, "Ada", "Bob", "Cy", "Native")
}

func TestAPrivateRoomStaysPrivateWhoeverReloads(t *testing.T) {
	url, _ := loopbackRelay(t, "-web-dir", build(t, "urban-dm"))
	host := quietTab(t)
	host.visit(url + "?name=Ada&code=00000-00000")
	host.says("No room has that code")
	host.eval(`document.getElementById("host").click()`)
	host.playing()
	open := host.link()
	host.press("Escape")
	host.choose("Host")
	host.press("Enter")
	host.write("secret")
	host.choose("Start")
	host.press("Enter")
	eventually(t, "a new link", func() bool { return host.link() != open })
	link := host.link()
	if host.reload(); host.link() != link {
		t.Errorf("a reload changed the link from %s to %s", link, host.link())
	}

	friend := host.another().quietly()
	friend.visit(link + "&name=Bob")
	friend.says("This room is private")
	friend.write("secret")
	friend.press("Enter")
	friend.playing()
	friend.until(`document.getElementById("invite").className === "small"`)
	time.Sleep(3 * time.Second) // in which it gets ready to take over
	host.visit("about:blank")
	friend.console.logs(t, "the match has a new host")
	friend.reload()
	if host.visit(friend.link() + "&name=Cy"); friend.link() == link {
		t.Error("a successor has the room's first code, though it lacks its key")
	}
	host.says("This room is private")
}

func TestABrowserFollowsAMigrationBetweenNativeHosts(t *testing.T) {
	url, udp := loopbackRelay(t, "-web-dir", build(t, "urban-dm"))
	first := start(t, program(t, "examples/urban-dm/server"), "host", "-name=First", "-relay", udp)
	code := first.log.logs(t, `join -relay \S+ ([\w-]+)`)
	c, seen := play.Config{UploadKbps: 100_000, Players: []play.Player{{Name: "Native", Bot: true}}}, new(sighting)
	address, err := relay.Join(t.Context(), udp, code, &c)
	if err != nil {
		t.Fatal(err)
	}
	native := nativeGuest(t, seen.watch(urban.New, foretick.Rules), address, c)
	b := quietTab(t)
	b.visit(url + "?name=Ada&code=" + code)
	b.playing()
	eventually(t, "both successors to be ready", func() bool {
		order := native.Successors()
		return len(order) == 2 && order[0].Ready && order[1].Ready
	})
	first.kill()
	b.console.logs(t, "the match has a new host.*here=false")
	walk(t, b, seen)
}

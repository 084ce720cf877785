package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/save"
)

// A rig updates apps as a window would. Offline it needs no real time.
type rig struct {
	*testing.T
	apps []*app
	now  time.Time
}

func (r *rig) start(args ...string) *app {
	o, err := parse(append([]string{"-listen", "127.0.0.1:0", "-bugs", "20", "-seed", "1", "-save", filepath.Join(r.TempDir(), "new", "progress.save")}, args...), io.Discard)
	a := newApp(o, io.Discard)
	if err == nil {
		err = a.vault.load()
	}
	if err != nil {
		r.Fatal(err)
	}
	r.apps = append(r.apps, a)
	r.Cleanup(func() { _ = a.leave() })
	return a
}

// give runs one frame, in which a gets the input.
func (r *rig) give(a *app, in input) {
	if r.now = r.now.Add(time.Second / 60); a.session != nil && a.session.Time() == nil {
		time.Sleep(2 * time.Millisecond) // a host's server keeps real time
		r.now = time.Now()
	}
	for _, other := range r.apps {
		if other != a {
			other.update(r.now, input{})
		}
	}
	a.update(r.now, in)
}

func (r *rig) do(a *app, g gesture) { r.give(a, input{devices: []gesture{g}}) }

func (r *rig) until(a *app, what string, done func() bool) {
	r.Helper()
	for limit := r.now.Add(20 * time.Second); !done(); r.give(a, input{}) {
		if r.now.After(limit) {
			r.Fatalf("never saw %s; the scene is %d and the notice %q", what, a.scene(), a.notice)
		}
	}
}

func (r *rig) reach(a *app, s scene, miners int) {
	r.Helper()
	r.until(a, "the scene and its miners", func() bool {
		return a.scene() == s && (s == titleScene || len(game.Crew(a.session.World())) == miners && a.seats[len(a.seats)-1].player != 0)
	})
}

func (r *rig) choose(a *app, row string) {
	for titleRows()[a.row] != row {
		r.do(a, gesture{step: image.Pt(0, 1)})
	}
	r.now = time.Now()
	r.do(a, gesture{confirm: true})
}

func openFiles() int {
	files, _ := os.ReadDir("/proc/self/fd") // elsewhere there are none to count
	return len(files)
}

func TestHostLeaveJoinAndPlayAloneLeakNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	files := 0
	for _, model := range []string{"server", "rollback"} {
		r := &rig{T: t}
		a, other := r.start("-model", model), r.start("-model", model)
		playAndLeave := func(miners int) {
			r.reach(a, playScene, miners)
			r.give(a, input{escape: true})
			if a.scene() != titleScene || a.notice != "" || a.report.Ticks == 0 {
				t.Fatalf("left with scene %d, notice %q and %d ticks", a.scene(), a.notice, a.report.Ticks)
			}
		}
		r.choose(a, hostMatch)
		r.reach(a, lobbyScene, 1)
		r.do(a, gesture{confirm: true})
		playAndLeave(1)

		r.choose(other, hostMatch)
		r.reach(other, lobbyScene, 1)
		a.address = other.session.Status().Address
		r.choose(a, joinMatch)
		r.reach(a, lobbyScene, 2)
		r.give(other, input{hurry: true})
		playAndLeave(2)
		r.give(other, input{escape: true})

		r.choose(a, playAlone)
		r.reach(a, lobbyScene, 1)
		r.do(a, gesture{confirm: true})
		playAndLeave(1)
		// The runtime keeps some files from its first use of a socket.
		if files != 0 && openFiles() > files {
			t.Errorf("%d files are open, where there were %d", openFiles(), files)
		}
		files = openFiles()
	}
}

func TestCouchPlayersComeAndGoEachWithADevice(t *testing.T) {
	r := &rig{T: t}
	a := r.start("-local", "2")
	r.choose(a, playAlone)
	r.reach(a, lobbyScene, 2)
	r.give(a, input{hurry: true})
	for pad := range device(3) {
		r.do(a, gesture{device: firstPad + pad, confirm: true})
	}
	r.until(a, "the fifth refused", func() bool { return a.notice != "" || len(a.seats) != 5 })
	r.do(a, gesture{device: leftKeys, leave: true})
	r.reach(a, playScene, 3)
	before := game.Crew(a.session.World())
	for range 10 {
		r.give(a, input{devices: []gesture{{device: rightKeys, move: geom.Vec2{X: 1}}, {device: firstPad, move: geom.Vec2{X: -1}}}})
	}
	for i, m := range game.Crew(a.session.World()) {
		if moved, way := m.Pos.X-before[i].Pos.X, []float64{1, -1, 0}[i]; m.Seat != uint8(i+1) || (moved == 0) != (way == 0) || moved*way < 0 {
			t.Errorf("seat %d moved %v", m.Seat, moved)
		}
	}
	if a.notice == "" || len(a.seats) != 3 {
		t.Errorf("%d seats, and the notice %q", len(a.seats), a.notice)
	}
}

func TestProgressCarriesToTheNextRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "progress.save")
	if err := save.Of(game.Name, game.Progress{Gems: 25}).Write(path); err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t}
	a := r.start("-save", path, "-wave", "1")
	r.choose(a, playAlone)
	r.reach(a, lobbyScene, 1)
	r.do(a, gesture{confirm: true})
	r.reach(a, playScene, 1)
	r.do(a, gesture{})
	r.reach(a, shopScene, 1)
	r.do(a, gesture{step: image.Pt(-1, 0), confirm: true})
	r.do(a, gesture{step: image.Pt(-1, 0), confirm: true})
	r.until(a, "a refusal", func() bool { return a.notice == game.ErrTooDear.Error() })
	r.give(a, input{escape: true})

	next := r.start("-save", path)
	r.choose(next, playAlone)
	r.reach(next, lobbyScene, 1)
	w := next.session.World()
	if p, want := *ecs.Resource[game.Progress](w), (game.Progress{Gems: 5, BestWave: 1, Levels: [game.Upgrades]int{game.Helmet: 1}}); p != want || game.Crew(w)[0].Hearts != 7 {
		t.Errorf("got %+v and %+v; want %+v", p, game.Crew(w), want)
	}
}

func TestOfflineTimeIsThePlayers(t *testing.T) {
	r := &rig{T: t}
	a := r.start()
	r.choose(a, playAlone)
	r.reach(a, lobbyScene, 1)
	for i, c := range []struct {
		in    input
		ticks int
	}{
		{input{}, 20}, {input{pause: true}, 0}, {input{step: true}, 1}, {input{pause: true}, 20}, {input{faster: true}, 40},
		{input{slower: true}, 20}, {input{mark: true}, 20}, {input{}, 20}, {input{rewind: true}, -20},
	} {
		from := int(a.session.Context().Tick())
		r.give(a, c.in)
		for range 19 {
			r.give(a, input{})
		}
		if got := int(a.session.Context().Tick()) - from; got < c.ticks-c.ticks*c.ticks/400 || got > c.ticks+c.ticks*c.ticks/400 {
			t.Errorf("step %d: %d ticks in 20 frames; want %d", i, got, c.ticks)
		}
	}
}

func TestTheCommandLine(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	damaged := filepath.Join(t.TempDir(), "damaged.save")
	if err := os.WriteFile(damaged, []byte("gems"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"join"}, 2, "join ADDR"},
		{[]string{"-local", "5"}, 2, "from 1 to 4"},
		{[]string{"-model", "psychic"}, 2, "rollback"},
		{[]string{"-bugs", "-1"}, 1, "Bugs"},
		{[]string{"-save", damaged}, 1, damaged},
		{[]string{"-save", filepath.Join(damaged, "below")}, 1, damaged},
		{nil, 0, ""},
	} {
		var stdout, stderr bytes.Buffer
		if status := run(append(c.args, "-headless", "-for", "400ms", "-report", "-"), &stdout, &stderr); status != c.status || !strings.Contains(stderr.String(), c.says) {
			t.Errorf("%v: status %d and %q; want %d and %q", c.args, status, &stderr, c.status, c.says)
		}
		var report foretick.Report
		if err := json.Unmarshal(stdout.Bytes(), &report); c.status < 2 && err != nil || c.status == 0 && (report.Ticks == 0 || len(report.Players) != game.Seats) {
			t.Errorf("%v: the report is %s (%v)", c.args, &stdout, err)
		}
	}
	kept, _ := os.ReadFile(damaged)
	if written, _ := os.ReadDir(home); len(written) > 0 || string(kept) != "gems" {
		t.Errorf("wrote %v to the user's directory, and left %q of the damaged save", written, kept)
	}
}

func TestTheWindowLoadsAndFollowsAMatch(t *testing.T) {
	r := &rig{T: t}
	a := r.start("-headless")
	w, err := newWindow(context.Background(), a)
	if err != nil {
		t.Fatal(err)
	}
	w.frame.Speaker.Muted = true
	r.choose(a, playAlone)
	r.until(a, "sparks and a splat", func() bool {
		w.react(input{})
		return w.effects.air.Len() > 0 && w.effects.floor.Len() > 0
	})
}

func TestANewHostSavesBesideItsOwnProgress(t *testing.T) {
	dir := t.TempDir()
	hosts, own, earlier := filepath.Join(dir, "host.save"), filepath.Join(dir, "own.save"), filepath.Join(dir, "own-inherited-1.save")
	gems := map[string]int{hosts: 25, own: 3, earlier: 7}
	for path, n := range gems {
		if err := save.Of(game.Name, game.Progress{Gems: n}).Write(path); err != nil {
			t.Fatal(err)
		}
	}
	r := &rig{T: t}
	host, guest := r.start("-save", hosts), r.start("-save", own)
	r.choose(host, hostMatch)
	r.reach(host, lobbyScene, 1)
	guest.address = host.session.Status().Address
	r.choose(guest, joinMatch)
	r.reach(guest, lobbyScene, 2)
	r.until(guest, "a successor", func() bool { return len(guest.session.Successors()) > 0 })

	r.apps = []*app{guest}
	handedOver := make(chan error, 1)
	go func() { handedOver <- host.session.HandOver() }()
	r.until(guest, "the guest as host", func() bool {
		_, hosting := lobby.Describe(guest.session)
		return hosting && guest.scene() == lobbyScene
	})
	if err := errors.Join(<-handedOver, guest.leave()); err != nil {
		t.Fatal(err)
	}

	gems[filepath.Join(dir, "own-inherited-2.save")] = 25
	for path, want := range gems {
		v := vault{path: path}
		if err := v.load(); err != nil || v.progress().Gems != want {
			t.Errorf("%s has %d gems, %v; want %d", filepath.Base(path), v.progress().Gems, err, want)
		}
	}
	if guest.vault.progress().Gems != 3 || !strings.Contains(guest.notice, "own-inherited-2.save") {
		t.Errorf("the guest goes on with %+v, and was told %q", guest.vault.progress(), guest.notice)
	}
}

func TestEachWindowKeepsAnIdentityOfItsOwn(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	r := &rig{T: t}
	first, second, restarted := r.start(), r.start(), r.start()
	release := first.keepIdentity()
	defer second.keepIdentity()()
	release()
	defer restarted.keepIdentity()()
	if a, b, c := first.identity.Public(), second.identity.Public(), restarted.identity.Public(); a == b || a != c {
		t.Errorf("the first window is %v, the second %v, and the first again %v", a, b, c)
	}
}

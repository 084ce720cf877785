package launch

import (
	"context"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

const thisPage = "https://game.example/?offline"

// reloaded is a command line as a bookmark leaves it.
func reloaded(t *testing.T, line, stored string) *run {
	p := Program{NewGame: stroll(9)}
	o, err := p.parse(p.NewGame(), strings.Fields(line))
	if err != nil {
		t.Fatal(err)
	}
	r := &run{options: o}
	r.resume(stored, thisPage)
	return r
}

func TestABookmarkOfVersion1LeadsBackToItsMatch(t *testing.T) {
	const stored = `{"foretick_bookmark":1,"page":"https://game.example/?offline","address":"192.0.2.1:7777","web":{"port":8443,"secure":true},"match":"den","password":"p"}`
	want := lobby.Room{Address: "192.0.2.1:7777", Web: lobby.Gateway{Port: 8443, Secure: true}, Match: "den"}
	if r := reloaded(t, "", stored); r.command.Name != "join" || r.target != want || r.password != "p" {
		t.Errorf("got %s %+v", r.command.Name, r.target)
	}
	if r := reloaded(t, "", stored); (&Menu{first: r, last: r}).bookmark(thisPage) != stored {
		t.Error("a second reload, while it connects, would lose the match")
	}
	for _, other := range []string{"", "{", strings.Replace(stored, ":1,", ":2,", 1), strings.Replace(stored, "?offline", "", 1)} {
		if r := reloaded(t, "", other); !r.solo() {
			t.Errorf("%q was followed", other)
		}
	}
}

func TestAHostsReloadKeepsItsRoomsCodeAndSettings(t *testing.T) {
	socket, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close() //nolint:errcheck // the test is over
	go relay.NewServer(socket, relay.Config{}).Run(t.Context())
	line := "host -relay " + socket.LocalAddr().String()
	useMenu(t, Program{NewGame: stroll(9)}, line, func(ctx context.Context, m *Menu) error {
		code := m.Code()
		if err := m.Again(ctx, m.Defaults()); err != nil || m.Code() != code || code == "" {
			t.Errorf("playing again changed the code from %q to %q: %v", code, m.Code(), err)
		}
		if r := reloaded(t, line, m.bookmark(thisPage)); r.roomKey != m.last.roomKey || r.roomKey == (play.Key{}) {
			t.Error("a reload would change the code")
		}
		if m.Join(ctx, lobby.Room{Address: "http://game.example/?code=" + code}, m.Defaults()) == nil {
			t.Error("it has left its own match to join it")
		}
		private := m.Defaults()
		private.Password, private.Bots = "secret", 1
		err := m.Host(ctx, private)
		r := reloaded(t, "join -relay "+socket.LocalAddr().String()+" "+code, m.bookmark(thisPage))
		if !r.hostsOthers() || r.password != "secret" || r.bots != 1 || r.roomKey != m.last.roomKey {
			t.Errorf("a reload would %s with the password %q and %d bots", r.command.Name, r.password, r.bots)
		}
		return err
	})
}

func TestABookmarkToAnotherServerDropsTheFirstOnesPin(t *testing.T) {
	line := "join " + silentPort(t) + " -match den -pin " + play.NewKey().Public().String()
	useMenu(t, Program{NewGame: stroll(9)}, line, func(ctx context.Context, m *Menu) error {
		if r := reloaded(t, line, m.bookmark(thisPage)); r.pin.IsZero() || r.match != "den" {
			t.Errorf("a reload while it connects lost the pin, or has the match %q", r.match)
		}
		other := lobby.Room{Address: silentPort(t)}
		err := m.Join(ctx, other, m.Defaults())
		if r := reloaded(t, line, m.bookmark(thisPage)); !r.pin.IsZero() || r.target != other || r.match != "" {
			t.Errorf("a reload would join %+v with the pin %v", r.target, r.pin)
		}
		return err
	})
}

package admit

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/transport"
)

// A backlog holds stretches back until a test lets them run.
type backlog struct {
	waiting []func()
	started int
}

func (b *backlog) password(text string) Password {
	return Password{Text: text, Run: func(stretch func()) {
		b.waiting = append(b.waiting, stretch)
		b.started++
	}}
}

func (b *backlog) finish() {
	for _, stretch := range b.waiting {
		stretch()
	}
	b.waiting = nil
}

func TestAProofIsArgon2idOfOneGameAndListener(t *testing.T) {
	p := Password{Text: "heron", Run: func(stretch func()) { stretch() }}
	key := link.PublicKey{1}
	proof, _ := p.proof(7, key)
	salt := append([]byte("foretick password\x00\x00\x00\x00\x00\x00\x00\x07"), key[:]...)
	if want := argon2.IDKey([]byte("heron"), salt, 2, 19456, 1, 32); !bytes.Equal(proof, want) {
		t.Errorf("got %x; want %x", proof, want)
	}
	if other, _ := p.proof(7, link.PublicKey{2}); bytes.Equal(proof, other) {
		t.Error("the proof for one listener opens another")
	}
}

// A privateRoom is a door and those who dial it, in virtual time.
type privateRoom struct {
	network *transport.Memory
	def     *engine.Definition
	door    *Door
	guests  []*Guest
}

func newPrivateRoom(password Password) *privateRoom {
	g := fixture.New()
	r := &privateRoom{network: transport.NewMemory(), def: (*engine.Game)(g).Def()}
	socket, _ := r.network.Listen("host")
	r.door = NewDoor(link.NewEndpoint(socket, link.Config{}), Guard{Password: password, Home: NewSecret()}, &Probe{})
	r.door.Open = func() bool { return true }
	r.door.Replan(r.def, &Plan{Model: foretick.Server, Profile: g.Modes()[0].Profile, Seats: 2, Private: true}, engine.Map{})
	return r
}

func (r *privateRoom) dial(password Password) *Guest {
	socket, _ := r.network.Listen("")
	line := NewLine(socket, nil, transport.Addr{}, r.def, nil)
	line.Password = password
	g := line.Dial(transport.NamedAddr("host"), link.PublicKey{})
	r.guests = append(r.guests, g)
	return g
}

func (r *privateRoom) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		for _, g := range r.guests {
			g.Admit(time.Now())
		}
		r.door.Linger(time.Now())
	}
}

func TestNeitherSideWaitsForAStretchAndTheHostMakesOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var host, guests backlog
		r := newPrivateRoom(host.password("heron"))
		if host.started != 1 {
			t.Fatal("the host did not start to stretch as it opened")
		}
		right := r.dial(guests.password("heron"))
		wrong := r.dial(guests.password("egret"))
		none := r.dial(Password{})
		for _, slow := range []*backlog{&guests, &host} {
			r.run(4 * time.Second)
			if right.State.Stage != Connecting || wrong.State.Stage != Connecting {
				t.Fatalf("before the stretches ended, got %+v and %+v", right.State, wrong.State)
			}
			slow.finish()
		}
		r.run(time.Second)
		if right.Plan == nil || wrong.State.Reason != "refused: the password is wrong" || none.State.Reason != "refused: this room needs a password" {
			t.Errorf("got %+v, %+v and %+v", right.State, wrong.State, none.State)
		}

		// A travel replans the door, and everyone dials again.
		r.door.Replan(r.def, r.door.Plan, engine.Map{})
		right.Close(time.Now())
		again := right.Dial(transport.NamedAddr("host"), r.door.PublicKey())
		r.guests = []*Guest{again}
		r.run(time.Second)
		if again.Plan == nil || host.started != 1 || guests.started != 2 {
			t.Errorf("got %+v after %d stretches by the host and %d by two guests", again.State, host.started, guests.started)
		}
	})
}

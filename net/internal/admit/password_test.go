package admit

import (
	"bytes"
	"testing"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

// A backlog holds stretches back until a test lets them run.
type backlog struct {
	waiting []func()
	started int
}

func (b *backlog) password(text string) Password {
	return Password{Text: text, Runner: func(stretch func()) {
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
	p := Password{Text: "heron", Runner: func(stretch func()) { stretch() }}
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

func TestNeitherSideWaitsForAStretchAndTheHostMakesOne(t *testing.T) {
	var host, guests backlog
	r := newRoom(Guard{Password: host.password("heron")}, 2)
	if host.started != 1 {
		t.Fatal("the host did not start to stretch as it opened")
	}
	right := r.dial(GuestConfig{Password: guests.password("heron")}, 1)
	wrong := r.dial(GuestConfig{Password: guests.password("egret")}, 1)
	none := r.dial(GuestConfig{}, 1)
	for _, slow := range []*backlog{&guests, &host} {
		r.run(4 * time.Second)
		if right.State.Stage != match.Connecting || wrong.State.Stage != match.Connecting {
			t.Fatalf("before the stretches ended, got %+v and %+v", right.State, wrong.State)
		}
		slow.finish()
	}
	r.run(time.Second)
	if !right.InWorld() || wrong.State.Reason != "refused: the password is wrong" || none.State.Reason != "refused: this room needs a password" {
		t.Errorf("got %+v, %+v and %+v", right.State, wrong.State, none.State)
	}

	// One who comes back shows its identity, and no password.
	right.Lose(r.now, &link.Error{Cause: link.TimedOut})
	r.run(time.Second)
	if !right.InWorld() || host.started != 1 || guests.started != 2 {
		t.Errorf("got %+v after %d stretches by the host and %d by two guests", right.State, host.started, guests.started)
	}
}

// Package mail is a transport written outside Foretick's module, from its public API alone.
package mail

import (
	"bytes"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"testing/synctest"
)

// A box is one end of a pair, which loses every tenth letter.
type box struct {
	name    string
	letters chan transport.Packet
	flag    chan struct{}
	other   *box
	sent    int
}

func newBox(name string) *box {
	return &box{name: name, letters: make(chan transport.Packet, 256), flag: make(chan struct{}, 1)}
}

func (b *box) Send(now time.Time, to transport.Addr, data []byte) error {
	if to != b.other.LocalAddr() {
		return transport.ErrUnreachable
	}
	if b.sent++; b.sent%10 != 0 && len(b.other.letters) < cap(b.other.letters) {
		b.other.letters <- transport.Packet{From: b.LocalAddr(), Data: bytes.Clone(data), At: now}
	}
	select {
	case b.other.flag <- struct{}{}:
	default:
	}
	return nil
}

func (b *box) Receive(time.Time) (transport.Packet, bool) {
	select {
	case p := <-b.letters:
		return p, true
	default:
		return transport.Packet{}, false
	}
}

func (b *box) Ready() <-chan struct{}    { return b.flag }
func (b *box) LocalAddr() transport.Addr { return transport.NamedAddr(b.name) }
func (b *box) Close() error              { return nil }

type (
	input struct{ Pull bool }
	rope  struct{ Pulls int32 }
)

func tug() *foretick.Game {
	g := foretick.NewGame("tug")
	foretick.UseInput[input](g)
	foretick.ReplicateResource[rope](g)
	g.AddSystem(foretick.Rules, "pull", func(c *foretick.Context) {
		if foretick.InputOf[input](c, 1).Pull {
			ecs.Resource[rope](c.World()).Pulls++
		}
	})
	return g
}

func TestAMatchRunsOverIt(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		synctest.Test(t, func(t *testing.T) {
			a, b := newBox("north"), newBox("south")
			a.other, b.other = b, a
			host, err := play.Serve(tug, play.Config{Model: model, Transport: a})
			if err != nil {
				t.Fatal(err)
			}
			defer host.Close()
			pull := foretick.Control(func(*foretick.Context, foretick.PlayerID) input { return input{true} })
			guest, err := play.Join(tug, "north", play.Config{Transport: b, Players: []play.Player{{Controls: pull}}})
			if err != nil {
				t.Fatal(err)
			}
			defer guest.Close()
			for range 200 {
				guest.Update(time.Now())
				time.Sleep(16 * time.Millisecond)
			}
			if r := guest.Report().Players[0]; guest.World() == nil || ecs.Resource[rope](guest.World()).Pulls < 100 || r.PacketsLost == 0 {
				t.Errorf("%s: got %+v", model, r)
			}
		})
	}
}

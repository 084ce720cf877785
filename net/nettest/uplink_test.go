package nettest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A pinch is a guest's socket that counts what it sends, and drops what is over an MTU.
type pinch struct {
	transport.Transport
	mtu, sent, droppedUp, droppedDown int
}

func (p *pinch) wrap(c *play.Config) {
	p.Transport = c.Transport
	c.Transport = p
}

func (p *pinch) fits(data []byte) bool { return p.mtu == 0 || len(data)+28 <= p.mtu }

func (p *pinch) Send(now time.Time, to transport.Addr, data []byte) error {
	p.sent++
	if !p.fits(data) {
		p.droppedUp++
		return nil
	}
	return p.Transport.Send(now, to, data)
}

func (p *pinch) Receive(now time.Time) (transport.Packet, bool) {
	for {
		packet, ok := p.Transport.Receive(now)
		if !ok || p.fits(packet.Data) {
			return packet, ok
		}
		p.droppedDown++
	}
}

func TestAnUnchangingInputGoesAtHalfTheRateAndIsNeverLate(t *testing.T) {
	for _, c := range []struct {
		name        string
		every       foretick.Tick
		least, most int // packets a second
	}{{"still", 1 << 20, 30, 34}, {"changing now and then", 23, 33, 42}, {"changing on every tick", 1, 59, 62}} {
		served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
			var socket pinch
			a := m.JoinWith(nettest.Link{RTT: 100 * ms}, socket.wrap)
			nettest.Script(a, fixture.Wander(7, c.every, false))
			m.Run(5 * sec)
			socket.sent = 0
			m.Run(10 * sec)
			if rate := socket.sent / 10; rate < c.least || rate > c.most {
				t.Errorf("%s: %d packets a second; want %d to %d", c.name, rate, c.least, c.most)
			}
			if r := a.Report(); r.LateInputs != 0 || r.Corrections != 0 || r.SnapshotsCompared < 400 || r.MetresMoved < 5 {
				t.Errorf("%s: got %+v; want movement, on time and with no corrections", c.name, r)
			}
		})
	}
}

func TestAChangeThatMissesItsTickIsLateThoughTheInputWasSteady(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		late := func(change bool) int {
			m.Run(3 * sec)
			before := a.Report().LateInputs
			if change {
				nettest.Hold(a, fixture.Input{X: 1})
			}
			a.Delay(true)
			m.Run(100 * ms)
			a.Delay(false)
			m.Run(2 * sec)
			return a.Report().LateInputs - before
		}
		if same, changed := late(false), late(true); changed < same+2 {
			t.Errorf("a stall made %d inputs late, and %d when they had changed", same, changed)
		}
	})
}

// A wall is an input so wide that a few ticks of it fill a datagram.
type wall struct {
	Stick  fixture.Input
	Bricks [70]uint16
}

func wideAndCrowded(g *foretick.Game) {
	foretick.UseInput[wall](g)
	g.AddSystem(foretick.Start, "crowd", func(c *foretick.Context) {
		r := c.Random("crowd", 0)
		for range 200 {
			fixture.Drift(c, geom.Vec3{X: r.Range(-30, 30), Y: r.Range(-30, 30)}, geom.Vec2{X: r.Range(-1, 1), Y: r.Range(-1, 1)})
		}
	})
}

func buildWall(c *foretick.Context, p foretick.PlayerID) wall {
	w := wall{Stick: fixture.Wander(7, 9, false)(c, p)}
	for i := range w.Bricks {
		w.Bricks[i] = uint16(int(c.Tick()) * (i + 1) * 7919)
	}
	return w
}

func TestEveryModelPlaysOverASmallMTU(t *testing.T) {
	for _, model := range append([]foretick.Model{foretick.Server}, peerModels...) {
		for _, after := range []time.Duration{0, 2 * sec} {
			nettest.Run(t, with(wideAndCrowded), nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
				nettest.Script(m.Join(near), buildWall)
				m.Run(sec)
				var socket pinch
				a := m.JoinWith(nettest.Link{RTT: 100 * ms}, socket.wrap)
				nettest.Script(a, buildWall)
				m.Run(after)
				socket.mtu = 576
				if model == foretick.Server {
					m.InRules(func(c *foretick.Context) {
						for i := range 200 {
							fixture.Drift(c, geom.Vec3{X: float64(i)}, geom.Vec2{Y: 1})
						}
					})
				}
				m.Run(8 * sec)
				before := a.Report()
				m.Run(5 * sec)
				r := a.Report()
				t.Logf("%s from %v: %d ticks; %d dropped up and %d down", model, after, r.Ticks-before.Ticks, socket.droppedUp, socket.droppedDown)
				if r.Ticks-before.Ticks < 280 || r.MetresMoved < before.MetresMoved+3 || r.Reconnects > 0 || r.LateInputs > before.LateInputs {
					t.Errorf("got %+v, %+v; want play at full speed", a.Status(), r)
				}
				if socket.droppedUp+socket.droppedDown == 0 || count[fixture.Drifter](a.World()) != count[fixture.Drifter](m.Authority()) {
					t.Error("want the whole crowd, after some drops")
				}
			})
		}
	}
}

func TestAPathTooSmallForAnyMatchIsNamed(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		nettest.Run(t, with(wideAndCrowded), nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			socket := pinch{mtu: 300}
			a := m.JoinWith(nettest.Link{RTT: 100 * ms}, socket.wrap)
			m.Run(10 * sec)
			if s := a.Status(); s.State != play.Ended || !strings.Contains(s.Reason, "MTU of 576") {
				t.Errorf("%s: got %+v", model, s)
			}
		})
	}
}

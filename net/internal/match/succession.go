package match

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

const (
	// Heirs is how many successors are kept ready.
	Heirs = 2
	// assumedKbps is the upload of a machine that declares none and loses nothing.
	assumedKbps = 2000
	// A ping and a loss must move this far before they change the order.
	pingSlack = 4 * time.Millisecond
	lossSlack = 0.08
	// shunned is how long a report that a successor cannot be reached stands.
	shunned = time.Minute
	// newsQueue is the most bytes that a newer order or register is put behind. Any
	// guest can make those change, far more often than a slow link could carry them.
	newsQueue = 32 << 10
)

// candidacy is what decides whether, and how soon, a party's machine would host.
type candidacy struct {
	Key        link.PublicKey // zero if it cannot
	UploadKbps int

	ping     time.Duration
	loss     float64
	pinged   bool
	shunners map[*Party]time.Time
	told     string // the order that it was last sent
	supplied bool   // it has the register
	outdated bool   // which has changed since
}

// A Successor is a machine in line to host.
type Successor struct {
	Conn     engine.ConnID
	Player   engine.PlayerID // its first
	Address  string
	Key      link.PublicKey
	Score    float64
	Takeover time.Duration
}

// Addr is where the host hears it from.
func (s *Successor) Addr() transport.Addr { return parseAddr(s.Address) }

func parseAddr(address string) transport.Addr {
	if ap, err := netip.ParseAddrPort(address); err == nil {
		return transport.UDPAddr(ap)
	}
	return transport.NamedAddr(address)
}

// An Order is the line of succession, as the host publishes it.
type Order struct {
	Successors []Successor
	// Machines counts those in the match, the host among them.
	Machines int
	// Version counts the changes of who is first.
	Version uint32
}

// succession is a door's part in migration.
type succession struct {
	order     Order
	message   string
	published time.Time
	changed   bool
}

// Heir reports whether the party is one of those to keep supplied, and has the register.
func (d *Door) Heir(p *Party) bool { return p.supplied && d.inLine(p) }

func (d *Door) inLine(p *Party) bool {
	return slices.ContainsFunc(d.order.Successors[:min(Heirs, len(d.order.Successors))], func(s Successor) bool { return s.Conn == p.ID })
}

// Order is the line of succession.
func (d *Door) Order() Order { return d.order }

func (d *Door) hearOfSuccessor(now time.Time, from *Party, ev link.Event) bool {
	kind, body := wire.KindOf(ev.Data)
	if kind == wire.KindUnreachable {
		id, _ := wire.Parse[engine.ConnID](body)
		for _, p := range d.Parties {
			if p.ID == id && p != from {
				if p.shunners == nil {
					p.shunners = map[*Party]time.Time{}
				}
				p.shunners[from], d.changed = now.Add(shunned), true
			}
		}
	}
	// Votes go on for a moment after they have won.
	return kind == wire.KindUnreachable || kind == wire.KindStandby || kind == wire.KindVote
}

func (d *Door) elect(now time.Time) {
	o := Order{Machines: 1, Version: d.order.Version}
	for _, p := range d.Parties {
		if p.Conn != nil && !p.Home {
			o.Machines++
		}
	}
	for _, p := range d.Parties {
		against := 0
		for other, until := range p.shunners {
			if other.Conn == nil || now.After(until) {
				delete(p.shunners, other)
			} else {
				against++
			}
		}
		if p.Conn == nil || p.Home || len(p.Players) == 0 || p.Key == (link.PublicKey{}) || against > 0 && 2*against >= o.Machines-2 {
			continue
		}
		stats := p.Conn.Stats()
		if (stats.RTT-p.ping).Abs() > pingSlack || !p.pinged {
			p.ping, p.pinged = stats.RTT.Round(time.Millisecond), true
		}
		if math.Abs(stats.Loss-p.loss) > lossSlack {
			p.loss = stats.Loss
		}
		upload, ping := float64(p.UploadKbps), float64(p.ping.Milliseconds())
		if upload <= 0 {
			upload = math.Round(assumedKbps * (1 - 2*min(p.loss, 0.45)))
		}
		o.Successors = append(o.Successors, Successor{
			Conn: p.ID, Player: p.Players[0].Player, Address: p.Conn.RemoteAddr().String(), Key: p.Key, Score: upload*0.7 - ping*2,
			Takeover: time.Duration(min(2000, 600+3*ping+200_000/upload)) * time.Millisecond,
		})
	}
	slices.SortFunc(o.Successors, func(a, b Successor) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Player, b.Player))
	})
	o.Successors = o.Successors[:min(len(o.Successors), MaxPeers)]
	if len(o.Successors) > 0 && (len(d.order.Successors) == 0 || o.Successors[0].Conn != d.order.Successors[0].Conn) {
		o.Version++
	}
	d.order, d.message = o, string(wire.JSON(wire.KindOrder, o))
}

// Publish tells everyone the order, and the heirs the register, if those have changed.
func (d *Door) Publish(now time.Time) { d.publish(now, newsQueue) }

// publish leaves for later those who have over queue bytes waiting.
func (d *Door) publish(now time.Time, queue int) {
	if !d.Plan.Migrates {
		return
	}
	if d.changed || now.Sub(d.published) >= time.Second {
		d.elect(now)
		d.published = now
	}
	// A full queue ends a connection soon enough by other means.
	for _, p := range d.Parties {
		// One that is no longer an heir must hear so, since its supply stops.
		heir := d.inLine(p)
		if p.outdated = p.outdated || d.changed; p.Conn == nil || p.Conn.Queued() > queue && (heir || !p.supplied) {
			continue
		}
		if p.told != d.message {
			_ = p.Conn.SendReliable([]byte(d.message))
			p.told = d.message
		}
		if heir && (p.outdated || !p.supplied) {
			_ = p.Conn.SendReliable(wire.JSON(wire.KindRegister, d.Register))
		}
		p.supplied, p.outdated = heir, false
	}
	d.changed = false
}

// HandOver names the first heir that is still heard from, and tells everyone to go
// there now. No other may then take over, or two might. It is false if there is none.
func (d *Door) HandOver(now time.Time) bool {
	d.publish(now, math.MaxInt)
	heirs := d.order.Successors[:min(Heirs, len(d.order.Successors))]
	if len(heirs) == 0 {
		return false
	}
	chosen := heirs[max(0, slices.IndexFunc(heirs, func(s Successor) bool {
		return slices.ContainsFunc(d.Parties, func(p *Party) bool {
			return p.ID == s.Conn && p.Conn != nil && now.Sub(p.Conn.Stats().LastHeard) < heirPatience/2
		})
	}))]
	for _, p := range d.Parties {
		if p.Conn != nil && !p.Home {
			_ = p.Conn.SendReliable(wire.JSON(wire.KindHandOver, chosen.Conn)) // failing that, they notice the silence
		}
	}
	return true
}

// Inherit makes the door that of a successor who takes over. The old host's own
// parties expire at once, and the others are held until they come.
func (d *Door) Inherit(now time.Time, t *Takeover) {
	d.Register = *t.Register
	d.Former = append(d.Former, Herald{Address: t.OldHost.String(), Key: t.OldKey, Secret: d.Host})
	d.Former = d.Former[max(0, len(d.Former)-maxFormer):]
	for i := range d.Former {
		d.Former[i].until = now.Add(heraldPatience)
	}
	d.Epoch, d.Host, d.changed = d.Epoch+1, NewSecret(), true
	// The old host may have given out a few more than it told.
	d.LastConn, d.LastPlayer = d.LastConn+64, d.LastPlayer+8
	for _, p := range d.Parties {
		if !p.Home {
			p.until, d.Arrivals = now.Add(SeatPatience), d.Arrivals+len(p.Players)
		}
		p.Home = same(p.Secret, t.Own)
	}
	for _, conn := range t.Conns {
		d.waiting = append(d.waiting, &applicant{conn: conn, deadline: now.Add(helloPatience)})
	}
}

// hearStandby serves a machine that had not voted when this one took over. A server
// takes it in at once. A peer's log comes too late, so it must join afresh.
func (d *Door) hearStandby(now time.Time, a *applicant, kind wire.Kind, body []byte) (*Party, *link.Error) {
	if len(body) < len(wire.Secret{}) || a.hello != nil || d.Epoch == 0 {
		return nil, nil
	}
	p := d.Find(wire.Secret(body))
	switch {
	case p == nil:
	case kind == wire.KindStandby:
		a.deadline = now.Add(helloPatience)
		_ = a.conn.Send(now, []byte{byte(wire.KindStandby)}) // it asks again
	case d.Plan.Model.Peers() || p.Conn != nil:
		return nil, &link.Error{Cause: link.Rejoin}
	default:
		return p, nil
	}
	return nil, nil
}

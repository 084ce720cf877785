package nettest

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

// Run lets virtual time pass.
func (m *Match) Run(d time.Duration) {
	m.advance(d, func() bool { return false })
}

// Suspend lets time pass in which no machine runs, as when a laptop with all of them on it sleeps.
func (m *Match) Suspend(d time.Duration) { time.Sleep(d) }

// RunUntil runs the match until done reports true, and fails the test if that
// takes longer than limit.
func (m *Match) RunUntil(limit time.Duration, done func() bool) {
	m.t.Helper()
	if !m.advance(limit, done) {
		m.t.Fatalf("nettest: it had not happened after %v%s", limit, m.ends())
	}
}

// ends lists the sessions that have failed.
func (m *Match) ends() (list string) {
	for _, mc := range m.sessions() {
		if err := mc.session.Status().Err; err != nil {
			list += "; a session ended: " + err.Error()
		}
	}
	return list
}

func (m *Match) advance(limit time.Duration, done func() bool) bool {
	if !m.began {
		m.quorum, m.began = m.config.Bots, len(m.clients) > 0
		for _, c := range m.clients {
			if !c.spectator && c.joining == nil {
				m.quorum++
			}
		}
	}
	// Steps of whole milliseconds keep the number of wakes down.
	for end := time.Now().Add(limit.Round(time.Millisecond)); !done(); {
		now := time.Now()
		if !now.Before(end) {
			return false
		}
		next := m.moment(now)
		if next.After(end) {
			next = end
		}
		time.Sleep(max(next.Sub(now)+time.Millisecond-1, time.Millisecond).Truncate(time.Millisecond))
	}
	return true
}

// moment runs all that is due, and returns when more will be.
func (m *Match) moment(now time.Time) (next time.Time) {
	next = now.Add(time.Second)
	earliest := func(t time.Time) {
		if t.Before(next) {
			next = t
		}
	}
	for _, mc := range m.machines {
		if mc.dead {
			if mc.link != nil {
				mc.link.Flush(now) // what it had sent is still on its way
			}
			continue
		}
		if !now.Before(mc.due) {
			m.room.forward()
			mc.session.Update(now)
			mc.frames++
			mc.due = now.Add(mc.frameTime())
		}
		earliest(mc.due)
	}
	peers, backs := m.config.Model.Peers(), m.machines
	if !m.config.Hosted {
		backs = []*machine{m.host}
	}
	for _, back := range backs {
		if back.dead || back.cores.Host() == nil {
			continue
		}
		if peers || !now.Before(back.hostDue) {
			for _, mc := range m.machines {
				mc.link.Flush(now)
			}
			m.room.forward()
			back.hostDue = back.cores.StepHost(now)
		}
		earliest(back.hostDue)
		if peers {
			earliest(now.Add(2 * time.Millisecond)) // a hub forwards on arrival
		}
		if m.config.Hosted && back.outranks(m.judge) {
			m.judge = back
		}
	}
	m.noteTravel()
	return next
}

// Ready runs the match until everyone who has joined is in it, and has heard so.
// It fails the test if one is refused.
func (m *Match) Ready() {
	m.t.Helper()
	m.RunUntil(patience, func() bool {
		for _, mc := range m.machines {
			if s := mc.session.Status(); mc.dead {
				continue
			} else if s.State == play.Ended && mc.session.Context() == nil && !mc.left {
				m.t.Fatalf("nettest: a client could not join: %s", s.Reason)
			} else if s.State < play.Playing || s.State == play.Playing && mc.session.Context() == nil {
				return false
			}
		}
		return true
	})
	m.reach(m.newest() + 1)
}

// newest is the furthest tick that any world with authority has simulated.
func (m *Match) newest() foretick.Tick {
	tick := m.Tick()
	for _, mc := range m.machines {
		if l := mc.loop(); l != nil && !l.Predicting && !mc.dead {
			tick = max(tick, l.Tick)
		}
	}
	return tick
}

func (m *Match) reach(tick foretick.Tick) {
	m.t.Helper()
	l := m.authority()
	m.RunUntil(patience, func() bool {
		return m.Tick() >= tick || m.authority() != l || m.judge.session.Status().State == play.Ended
	})
}

// noteTravel forgets the errands of a world that the match has left.
func (m *Match) noteTravel() {
	if plan := m.hostMachine().plan(); plan.World != m.world {
		m.world, m.errands = plan.World, nil
	}
}

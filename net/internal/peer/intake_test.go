package peer

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
)

// speak gives the hub all that the peer has yet to have acked.
func speak(h *Hub, p *Peer, now time.Time) error {
	p.writeHead()
	return h.takePacket(now, h.members[0], slices.Clone(p.rest(&p.writer)[1:]))
}

// The wire has only a tick's low bits, so one that is days old reads as one to come.
func TestALatecomerToAMatchOfTwoDaysBreachesNothing(t *testing.T) {
	now := time.Now()
	h, p := pair(t, now)
	h.sealed, p.late = 48*3600*60, true
	if err := speak(h, p, now); err != nil {
		t.Fatal(err)
	}
	p.late = false
	p.begin(h.sealed, 0)
	if err := speak(h, p, now); err != nil || h.members[0].confirmed != h.sealed {
		t.Errorf("with a state, it is taken to be on tick %d: %v", h.members[0].confirmed, err)
	}
}

func TestAnEntryThatNoHonestPeerSendsIsABreach(t *testing.T) {
	for name, c := range map[string]struct {
		send func(p *Peer)
		want error
	}{
		"a sound record":  {func(p *Peer) { p.sendRecord(1, recordOf(t, p.log.coder, map[engine.PlayerID]fixture.Input{1: {}})) }, nil},
		"another's input": {func(p *Peer) { p.sendRecord(1, recordOf(t, p.log.coder, map[engine.PlayerID]fixture.Input{2: {}})) }, errForeign},
		"a player twice": {func(p *Peer) {
			once := recordOf(t, p.log.coder, map[engine.PlayerID]fixture.Input{1: {}})
			p.sendRecord(1, slices.Concat(once, once))
		}, errForeign},
		"a gap": {func(p *Peer) { p.sendRecord(2, nil) }, errOutside},
		"running ahead": {func(p *Peer) {
			for tick := range engine.Tick(100) {
				p.sendRecord(tick+1, nil)
			}
		}, errOutside},
		"a vote on a tick to come": {func(p *Peer) { p.sendVote(pollTicks, digest{}) }, errOutside},
		"an endless entry":         {func(p *Peer) { p.out.unacked = slices.Repeat([]byte{0xff}, maxEntry+1) }, errGarbled},
	} {
		now := time.Now()
		h, p := pair(t, now)
		c.send(p)
		if err := speak(h, p, now); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v; want %v", name, err, c.want)
		}
	}
}

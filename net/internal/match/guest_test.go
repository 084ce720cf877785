package match

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// A visit is a guest whose game is not updating, and a bare endpoint for its host.
type visit struct {
	*Guest
	address transport.Addr // the guest's
	host    *link.Endpoint
	conn    *link.Conn // the host's end
	ended   map[*link.Conn]bool
}

func inVisit(t *testing.T, body func(*testing.T, *visit)) {
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		far, _ := network.Listen("")
		near, _ := network.Listen("")
		home, _ := network.Listen("")
		line := NewLine(near, home, near.LocalAddr(), (*engine.Game)(fixture.New()).Def(), nil)
		v := &visit{line.Dial(far.LocalAddr(), link.PublicKey{}), near.LocalAddr(), link.NewEndpoint(far, link.Config{Listen: true}), nil, map[*link.Conn]bool{}}
		v.run(100 * time.Millisecond)
		v.Plan = &Plan{Model: foretick.Rollback, Migrates: true}
		v.Ready()
		body(t, v)
	})
}

func (v *visit) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		v.KeepAlive(time.Now())
		for ev, ok := v.host.Poll(time.Now()); ok; ev, ok = v.host.Poll(time.Now()) {
			if v.ended[ev.Conn] = ev.Kind == link.Closed; v.conn == nil {
				v.conn = ev.Conn
			}
		}
		v.host.Flush(time.Now())
	}
}

func TestEmptyMessagesCountAgainstAGameThatIsNotUpdating(t *testing.T) {
	inVisit(t, func(t *testing.T, v *visit) {
		for range 400_000 {
			_ = v.conn.SendReliable(nil)
		}
		if v.run(300 * time.Millisecond); !v.State.Is(link.Overloaded) {
			t.Errorf("it keeps %d messages, and is %+v", len(v.kept), v.State)
		}
	})
}

func TestAStandbyLinkTakesNoReliableMessages(t *testing.T) {
	inVisit(t, func(t *testing.T, v *visit) {
		stranger := v.host.Dial(time.Now(), v.address)
		_ = stranger.SendReliable(append([]byte{byte(wire.KindStandby)}, make([]byte, len(wire.Secret{}))...))
		if v.run(200 * time.Millisecond); !v.ended[stranger] || v.ended[v.conn] {
			t.Error("want the stranger's connection to end, and no other")
		}
	})
}

func TestAHostThatVotesInAGuestsNameCrownsNobody(t *testing.T) {
	inVisit(t, func(t *testing.T, v *visit) {
		v.id, v.secret, v.blessed, v.tended = 1, NewSecret(), 1, time.Now()
		v.register = &Register{Parties: []*Party{{Secret: v.secret}}}
		forged := v.host.Dial(time.Now(), v.address)
		v.run(100 * time.Millisecond)
		_ = forged.Send(time.Now(), append(append([]byte{byte(wire.KindVote)}, v.secret[:]...), 0, 1))
		if v.run(20 * time.Millisecond); len(v.voters) != 1 || v.voters[0].voted.IsZero() {
			t.Fatal("the vote did not come")
		}
		if _, takeover := v.Tend(time.Now(), nil); takeover != nil {
			t.Error("it would take over with no link to itself")
		}
	})
}

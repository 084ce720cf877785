package migrate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
)

const (
	// supplied is how many successors are kept ready, and listed how many an order names.
	supplied, listed = 2, 8
	// assumedKbps is the upload of a machine that declares none and loses nothing.
	assumedKbps = 2000
	// A ping and a loss must move this far before they change the order.
	pingSlack = 4 * time.Millisecond
	lossSlack = 0.08
	// reportLife is how long a report that a successor cannot be reached stands.
	reportLife = time.Minute
)

// A guest is what the host keeps about one connection, for migration.
type guest struct {
	party *admit.Party
	conn  *link.Conn

	ping          time.Duration
	loss          float64
	pinged        bool
	unreachableBy map[*guest]time.Time
	// order and shares are what it was last told.
	order, shares string
}

// member reports whether it holds shares and votes.
func (g *guest) member() bool { return !g.party.Home && len(g.party.Players) > 0 }

// A candidate is a member that could host.
type candidate struct {
	*guest
	Successor
	silent bool
}

// reachable reports whether fewer than half of the other members say that they cannot reach it.
func (g *guest) reachable(now time.Time, members int) bool {
	for other, until := range g.unreachableBy {
		if !other.conn.Open() || now.After(until) {
			delete(g.unreachableBy, other)
		}
	}
	return len(g.unreachableBy) == 0 || 2*len(g.unreachableBy) < members-1
}

func (g *guest) candidacy(now time.Time) candidate {
	stats := g.conn.Stats()
	if (stats.RTT-g.ping).Abs() > pingSlack || !g.pinged {
		g.ping, g.pinged = stats.RTT.Round(time.Millisecond), true
	}
	if math.Abs(stats.Loss-g.loss) > lossSlack {
		g.loss = stats.Loss
	}
	upload, ping := float64(g.party.UploadKbps), float64(g.ping.Milliseconds())
	if upload <= 0 {
		upload = math.Round(assumedKbps * (1 - 2*min(g.loss, 0.45)))
	}
	takeover := time.Duration(min(2000, 600+3*ping+200_000/upload)) * time.Millisecond
	return candidate{g, Successor{Player: g.party.Players[0].Player, Score: upload*0.7 - ping*2, Takeover: takeover}, g.conn.Silence(now) > hostPatience}
}

// rank orders candidates by score, except that the best one that is ready comes first. So a
// better one is supplied in second place, and the match is never left with none that is ready.
func rank(candidates []candidate) {
	last := func(c candidate) int {
		if c.silent {
			return 1
		}
		return 0
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(last(a), last(b)), cmp.Compare(b.Score, a.Score), cmp.Compare(a.Player, b.Player))
	})
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.Ready }); i > 0 && !candidates[i].silent {
		ready := candidates[i]
		copy(candidates[1:], candidates[:i])
		candidates[0] = ready
	}
}

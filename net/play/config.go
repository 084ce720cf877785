package play

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/save"
)

// Config sets up a session. The zero value is the game's first mode with nobody
// at the controls. Join and Replay ignore what the host or the file decides.
type Config struct {
	// Model and Mode default to the mode's own model and the game's first mode.
	Model foretick.Model
	Mode  string
	// Seed reproduces a match: its random numbers, its bots and the simulated link. It is a
	// secret, since whoever has it can work out what Rules draw from RandomSequence, and a
	// small one can be guessed. Zero takes one from crypto/rand, which a replay holds.
	Seed     uint64
	Settings foretick.Settings
	// Tuner chooses the values of foretick.UseTuning. With none, they are the game's defaults.
	Tuner *Tuner
	// Map names a file to play in place of the built-in map.
	Map string
	// Maps are the files that Rules may travel to, by the names that Rules use.
	Maps map[string]string
	// From is a save to start from. It is imported before the Start phase.
	From *save.File
	// Tune changes the mode's profile.
	Tune func(*foretick.Profile)
	// Seats is the most players; zero means the profile's, which peers cap at foretick.MaxPeers.
	// Peers wait to start until the seats named here are filled, or until MinPlayers are, if that is set.
	Seats, MinPlayers int
	// InputDelay is, among peers, how many ticks pass before an input takes effect.
	// With zero it is chosen from the links, and a negative number means none.
	InputDelay int

	// Players are those on this machine. With none, a session watches.
	Players []Player
	// Bots is how many seats the host fills with bots, and Behave what bots do.
	Bots   int
	Behave foretick.Behaviour

	// Listen is the UDP address of Host and Serve. The default is a free port on loopback.
	Listen string
	// Loopback has the host's own players and bots join through that socket, as
	// anyone else would, and not through memory.
	Loopback bool
	// Transport is used in place of UDP, and is closed with the session. Join then
	// takes the name of a transport.NamedAddr.
	Transport transport.Transport
	// Venue is set by package relay, with Transport.
	Venue Venue
	// Link worsens this session's connections. For a host with Loopback that is its
	// own players' alone.
	Link transport.Link

	// Device is what this machine is, for the crossplay policy. The default is its
	// operating system, with keyboard and mouse.
	Device foretick.Device
	// Crossplay replaces the policies of the modes that it names.
	Crossplay map[string]foretick.Crossplay
	// Password makes a host's room private, and lets a guest into one. Each side
	// stretches it once, which takes 19 MiB and longer than a tick. Under Manual, the call that
	// opens the room, reaches its host or takes over from it waits for that.
	Password string
	// Key is a host's identity; the default is a fresh one. With a Pin, a guest
	// refuses a host that has any other.
	Key Key
	Pin PublicKey
	// Identity is who this machine is to a host. With one that outlasts the process, a
	// session that follows a crash takes its seats back. The default lasts for one session.
	Identity *Identity
	// Credential, of up to 4 KB, is what a guest shows the host's Admit.
	Credential []byte
	// Match names the match to join on a server that runs many, which opens it if need be. It
	// has up to 32 lower-case letters, digits and hyphens. With none, the server picks a match.
	Match string
	// Team is the one that a guest's players ask for, in a mode that has Teams. They get it while
	// it has room for them all.
	Team foretick.Team
	// Admit decides about each newcomer but the host's own players. It runs on a
	// goroutine of its own, and has 30 s. Return a foretick.Rejection for the player to
	// read. Any other error refuses them too, and its text goes to the log alone.
	Admit func(*Applicant) error
	// Spectators lets machines with no player watch a server whose mode hides anything, by
	// an interest radius or a filter. They see past the radius, and what the filter shows
	// viewer zero. Admit can still refuse each.
	Spectators bool

	// Store keeps the accounts of a game that has called accounts.Install. Many sessions may share it,
	// and it is closed after them. Join and Replay never use it, even after taking over from a host.
	Store *storage.Store
	// Handlers hear confirmed events while this machine hosts. See On.
	Handlers []Handler

	// UploadKbps is what this machine could send as a host. With zero, the host
	// estimates it from the link's loss.
	UploadKbps int
	// NoMigration has a host's match end with it, and a guest never become the host.
	NoMigration bool
	// TakeOverAlone lets a host's only guest go on without it. That guest cannot
	// tell a dead host from a dead link, so the match may split in two.
	TakeOverAlone bool
	// NoReconnect ends a guest's session when its link is lost. By default it
	// tries to get its seats back for as long as they are held, up to 5 minutes.
	NoReconnect bool

	// Manual starts no goroutine but for Admit and Handlers. Update then runs the server, the bots,
	// the keep-alives, the log and the recording as well, on whatever clock it is given and no
	// other. Close waits for nobody.
	Manual bool

	// Record names a file to save a replay in. A client of a server cannot record. A new
	// world, after travel or a peer's reconnect, goes in NAME.2.EXT and so on. A recording
	// that is there already moves to NAME.old1.EXT, or the next free number, with its parts.
	// If writing fails, the match goes on: the log, Status.Warning and Close tell of it.
	Record string
	// RecordState names a file to save states and events in, which Replay plays in later builds
	// too. A client of a server records what it draws. All else is as for Record.
	RecordState string
	// Workers is the most goroutines on which a server codes its clients' snapshots at once. It
	// uses one for every 64 clients, and the bytes are the same with any number. The default is the
	// number of cores, up to 4.
	Workers int
	// Profiling counts where the time and the bytes go, for the report.
	Profiling bool
	// Log hears who joins and leaves. With none, only warnings and errors are logged, to slog.Default.
	// It is written off the tick. If it stalls, 4,096 lines wait for it, and the rest are counted and dropped.
	Log *slog.Logger

	testSlot
	inspectorSlot
	// tenancy is nil unless the session is one of a Server's matches.
	tenancy *tenancy
}

// A Venue is where a match's machines meet, such as a relay's room. They can all reach each other
// there, so even a browser can take over from the host.
type Venue interface {
	// Deed is the first host's secret, by which newcomers know it. Only a successor that takes over can read it.
	Deed() []byte
	// Succeed has newcomers come to this machine, which now hosts under a public key. A later host has a greater term. It must not block.
	Succeed(deed []byte, term int, key PublicKey)
}

// A testSlot is empty unless package nettest has filled it.
type testSlot = seam.Slot[session.Driver]

// A Player is someone on this machine.
type Player struct {
	// Name is cut to 32 bytes. The default is "Player" or "Bot", and a number.
	Name     string
	Controls foretick.Controls
	// Bot tells the game so. With no Controls, the game's own bot plays.
	Bot bool
	// Payload is what they join with, if the game calls foretick.UsePayload.
	Payload foretick.Payload
}

// locals seats players in g. The first is the nth of this session, for its seed.
func (c *Config) locals(g *foretick.Game, players []Player, nth int) ([]*match.Local, error) {
	if c.Behave != "" && c.Behave != foretick.Fight && c.Behave != foretick.Walk {
		return nil, fmt.Errorf("unknown behaviour %q; bots can %s or %s", c.Behave, foretick.Fight, foretick.Walk)
	}
	var locals []*match.Local
	for i, p := range players {
		payload, err := (*engine.Game)(g).Def().EncodePayload(engine.Boxed(p.Payload))
		if err != nil {
			return nil, err
		}
		who := &match.Local{Join: engine.Join{Name: p.Name, Bot: p.Bot, Payload: payload}, Controls: engine.Controls(p.Controls)}
		if p.Bot && who.Controls.Empty() {
			who.Renew = func(g *engine.Game) engine.Controls {
				controls := engine.Controls((*foretick.Game)(g).Bot(engine.Derive(c.Seed, "bots")+uint64(nth+i), cmp.Or(c.Behave, foretick.Fight)))
				_ = controls.Fit(g.Def()) // as it did the first time
				return controls
			}
			who.Controls = who.Renew((*engine.Game)(g))
		}
		if err := who.Controls.Fit((*engine.Game)(g).Def()); err != nil {
			return nil, err
		}
		locals = append(locals, who)
	}
	return locals, nil
}

package play

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/transport"
)

// Config sets up a session. The zero value is the game's first mode with nobody
// at the controls. Join and Replay ignore what the host or the file decides.
type Config struct {
	// Model and Mode default to the mode's own model and the game's first mode.
	Model foretick.Model
	Mode  string
	// Seed is that of the match, the bots and the simulated link.
	Seed     uint64
	Settings foretick.Settings
	// Map names a file to play in place of the built-in map.
	Map string
	// Tune changes the mode's profile.
	Tune func(*foretick.Profile)
	// Seats is the most players; zero means the profile's, which peers cap at 8.
	// Peers wait to start until the seats named here are filled.
	Seats int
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
	// Link worsens this session's connections. For a host with Loopback that is its
	// own players' alone.
	Link transport.Link

	// Manual starts no goroutine. Update then runs the server, the bots and the
	// keep-alives as well, on whatever clock it is given, and Close waits for nobody.
	Manual bool

	// Record names a file to save a replay in. A client of a server cannot record.
	Record string
	// Profile counts where the time and the bytes go, for the report.
	Profile bool
	// Log hears who joins and leaves. The default is silence.
	Log *slog.Logger
}

// A Player is someone on this machine.
type Player struct {
	// Name is cut to 32 bytes. The default is "Player" or "Bot", and a number.
	Name     string
	Controls foretick.Controls
	// Bot tells the game so. With no Controls, the game's own bot plays.
	Bot bool
}

func (c *Config) options() match.Options {
	o := match.Options{Record: c.Record, Profile: c.Profile, Log: c.Log}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	if o.Probe, _ = c.Transport.(*match.Probe); o.Probe == nil {
		o.Probe = &match.Probe{}
	}
	return o
}

// locals seats players in g. The first is the nth of this session, for its seed.
func (c *Config) locals(g *foretick.Game, players []Player, nth int) ([]match.Local, error) {
	if c.Behave != "" && c.Behave != foretick.Fight && c.Behave != foretick.Walk {
		return nil, fmt.Errorf("unknown behaviour %q; bots can %s or %s", c.Behave, foretick.Fight, foretick.Walk)
	}
	var locals []match.Local
	for i, p := range players {
		controls := engine.Controls(p.Controls)
		if p.Bot && controls.Empty() {
			controls = engine.Controls(g.Bot(c.Seed<<16+c.Seed>>48+uint64(nth+i), cmp.Or(c.Behave, foretick.Fight)))
		}
		if err := controls.Fit((*engine.Game)(g).Def()); err != nil {
			return nil, err
		}
		locals = append(locals, match.Local{Name: p.Name, Bot: p.Bot, Controls: controls})
	}
	return locals, nil
}

// plan makes the host's decisions, and loads the map.
func (c *Config) plan(g *foretick.Game) (*match.Plan, engine.Map, error) {
	p, err := c.decide(g)
	if err != nil {
		return nil, engine.Map{}, err
	}
	var m engine.Map
	switch maps := (*engine.Game)(g).Def().Maps; {
	case maps == nil && c.Map != "":
		err = fmt.Errorf("game %q takes no map", g.Name())
	case c.Map != "":
		m, err = maps.Open(c.Map)
	case maps != nil:
		m, err = maps.Builtin(p.Mode)
	}
	p.SetMap(m)
	return p, m, err
}

func (c *Config) decide(g *foretick.Game) (*match.Plan, error) {
	modes := g.Modes()
	i := slices.IndexFunc(modes, func(m foretick.Mode) bool { return m.Name == c.Mode || c.Mode == "" })
	if i < 0 {
		var names []string
		for _, m := range modes {
			names = append(names, m.Name)
		}
		return nil, fmt.Errorf("unknown mode %q; %s has %q", c.Mode, g.Name(), names)
	}
	p := &match.Plan{Model: cmp.Or(c.Model, modes[i].Model), Mode: modes[i].Name, Profile: modes[i].Profile, Seed: c.Seed, Quorum: c.Seats, InputDelay: c.InputDelay}
	if c.Tune != nil {
		c.Tune(&p.Profile)
		if p.Profile.TickRate != modes[i].Profile.TickRate && p.Profile.SendRate == modes[i].Profile.SendRate {
			p.Profile.SendRate = 0
		}
		if p.Profile.BurstKbps == modes[i].Profile.BurstKbps {
			p.Profile.BurstKbps = max(p.Profile.BurstKbps, p.Profile.BudgetKbps)
		}
		if p.Profile = p.Profile.Filled(); p.Profile.Offline && c.Model == "" {
			p.Model = foretick.Offline
		}
	}
	most := p.Profile.Players
	if p.Model.Peers() {
		most = min(most, match.MaxPeers)
	}
	p.Seats = cmp.Or(c.Seats, most)
	switch err := p.Profile.Check(); {
	case err != nil:
		return nil, err
	case !slices.Contains(foretick.Models(), p.Model):
		return nil, fmt.Errorf("unknown model %q; the models are %q", p.Model, foretick.Models())
	case p.Profile.Offline && p.Model != foretick.Offline:
		return nil, fmt.Errorf("mode %q is played offline only", p.Mode)
	case p.Seats < 1 || p.Seats > most:
		return nil, fmt.Errorf("cannot have %d seats: mode %q takes from 1 to %d players under the %s model", p.Seats, p.Mode, most, p.Model)
	case c.Bots < 0:
		return nil, errors.New("the number of bots cannot be negative")
	case len(c.Players)+c.Bots > p.Seats:
		return nil, fmt.Errorf("%d players and %d bots do not fit in %d seats", len(c.Players), c.Bots, p.Seats)
	case c.InputDelay > match.MaxInputDelay:
		return nil, fmt.Errorf("an input delay of %d ticks is over the limit of %d", c.InputDelay, match.MaxInputDelay)
	}
	var err error
	p.Settings, err = (*engine.Game)(g).Def().EncodeSettings(engine.Boxed(c.Settings))
	return p, err
}

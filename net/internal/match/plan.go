// Package match holds what all parts of a session share: the plan of a match, how a part
// of it stands, and what a world is built with.
package match

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/matchname"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// ViewAllowance is the view lag allowed beyond the round trip, for
	// interpolation and input lead.
	ViewAllowance = 150 * time.Millisecond
	// HoldInput is how long a silent player's last input is repeated. After that they press nothing.
	HoldInput = time.Second
	// MaxInputDelay is in ticks.
	MaxInputDelay = 60

	// MaxFile bounds a map or a save as it is sent, in bytes.
	MaxFile = 64 << 20
)

// A Plan is what the host has decided, and tells each who joins.
type Plan struct {
	// Name is that of one of a server's many matches.
	Name    string `json:",omitempty"`
	Model   foretick.Model
	Mode    string
	Profile foretick.Profile
	// Seed is the one that every machine knows, and Secret the one that it comes from.
	Seed, Secret uint64
	Settings     []byte
	// Tuning is the values that the world starts with.
	Tuning []byte `json:",omitempty"`
	// World counts the travels.
	World int
	// Map is the map, and MapName its name among the host's, if it has one. Save is what peers start from.
	Map, Save File
	MapName   string
	// Build names the program of the host that made the plan.
	Build string
	// Seats is the most players, and Quorum the number that the first host named, if any, which peers wait for.
	Seats, Quorum int
	// Teams is the mode's.
	Teams int `json:",omitempty"`
	// MinPlayers, if set, is how many peers wait for in place of the Quorum.
	MinPlayers int
	// InputDelay is in ticks. Zero follows the links, and a negative one is none.
	InputDelay int

	Crossplay foretick.Crossplay
	Device    foretick.Device // the first host's
	// Migrates says that a guest may take over. Private and Guarded say that the host
	// asks for a password, and has an admission hook.
	Migrates, Private, Guarded bool
	// Stored says that the first host has an account store.
	Stored bool `json:",omitempty"`
	// Alone lets the last guest take over with no majority.
	Alone bool
	// Spectators is the host's yes to those with no player, in a mode that hides anything.
	Spectators bool
}

// A File names a map or a save by its content.
type File struct {
	Hash uint64
	Size int
}

// FileOf is zero for no bytes.
func FileOf(data []byte) File {
	if len(data) == 0 {
		return File{}
	}
	return File{xxh3.Hash(data), len(data)}
}

// MatchName is Name, or empty for a nil plan.
func (p *Plan) MatchName() string {
	if p == nil {
		return ""
	}
	return p.Name
}

// SetSecret seeds the match.
func (p *Plan) SetSecret(def *engine.Definition, secret uint64) {
	p.Secret, p.Seed = secret, def.PublicSeed(secret)
}

// Offer is the plan as a guest may know it. A server keeps its seed, and the settings that
// are tagged `owner` or `-`.
func (p Plan) Offer(def *engine.Definition) *Plan {
	if !p.Model.Peers() {
		p.Secret = 0
		if def.Settings.Secretive() {
			p.Settings = def.Settings.Withheld(p.Settings, schema.Anyone)
		}
	}
	return &p
}

// ID tells a world from every other, and is the same for a plan and its Offer.
func (p *Plan) ID() wire.WorldID {
	return wire.WorldID(xxh3.HashString(fmt.Sprint(p.World, p.Seed, p.Mode, p.Map, p.Profile)) | 1<<63)
}

// SetMap names the map by its content.
func (p *Plan) SetMap(m engine.Map) {
	p.Map, p.Save = FileOf(m.Bytes), File{}
	if p.Model.Peers() {
		p.Save = FileOf(m.Save)
	}
}

// Connections is the most that a host takes. Spectators and those still joining have
// one but no seat.
func (p *Plan) Connections() int { return 2*p.Seats + 64 }

// Check names what is wrong with a plan that came from another machine.
func (p *Plan) Check() error {
	if p.Model != foretick.Server && !p.Model.Peers() {
		return fmt.Errorf("unknown model %q", p.Model)
	}
	if min(p.Map.Size, p.Save.Size) < 0 || max(p.Map.Size, p.Save.Size) > MaxFile {
		return errors.New("its map is too large")
	}
	if wire.CleanLine(p.Mode) != p.Mode || wire.CleanLine(p.Build) != p.Build {
		return errors.New("the name of its mode or its build cannot be printed")
	}
	if p.Seats < 1 || p.Seats > p.Profile.Players || p.InputDelay > MaxInputDelay {
		return errors.New("its seats or its input delay are out of range")
	}
	return cmp.Or(matchname.Check(p.Name), p.Profile.Check())
}

// Setup is what a world of this match is built from.
func (p *Plan) Setup(m engine.Map) engine.Setup {
	s := engine.Setup{Seed: p.Seed, Secret: p.Secret, Mode: p.Mode, TickRate: p.Profile.TickRate, Settings: p.Settings, Tuning: p.Tuning, Map: m}
	if p.Model == foretick.Server && p.Profile.RewindWindow > 0 {
		s.MaxLag = p.Lag(p.Profile.RewindWindow + ViewAllowance)
	}
	return s
}

// Ticks converts a duration.
func (p *Plan) Ticks(d time.Duration) float64 { return d.Seconds() * float64(p.Profile.TickRate) }

// Duration converts ticks, rounding up to a whole millisecond.
func (p *Plan) Duration(ticks float64) time.Duration {
	return time.Duration(math.Ceil(ticks*1000/float64(p.Profile.TickRate)-1e-6)) * time.Millisecond
}

// Lag converts a duration.
func (p *Plan) Lag(d time.Duration) engine.Lag { return engine.Lag(p.Ticks(d)*engine.LagUnits + 0.5) }

// TeamSeats is each team's share of the seats, rounded up. It is zero with no teams.
func (p *Plan) TeamSeats() int {
	if p.Teams < 1 {
		return 0
	}
	return (p.Seats + p.Teams - 1) / p.Teams
}

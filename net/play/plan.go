package play

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
)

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
		m, err = c.tenancy.loadMap(mapSource{path: c.Map}, func() (engine.Map, error) { return maps.Open(c.Map) })
	case maps != nil:
		m, err = c.tenancy.loadMap(mapSource{mode: p.Mode}, func() (engine.Map, error) { return maps.Builtin(p.Mode) })
	}
	if c.From != nil {
		m.Save = c.From.Bytes()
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
	p := &match.Plan{Model: cmp.Or(c.Model, modes[i].Model), Mode: modes[i].Name, Profile: modes[i].Profile, Spectators: c.Spectators, Quorum: c.Seats, MinPlayers: c.MinPlayers, InputDelay: c.InputDelay}
	p.Crossplay, p.Device, p.Private, p.Guarded, p.Alone = modes[i].Crossplay, c.device(), c.Password != "", c.Admit != nil, c.TakeOverAlone
	p.Teams = modes[i].Teams
	for _, mode := range slices.Sorted(maps.Keys(c.Crossplay)) {
		err := c.Crossplay[mode].Check()
		if !slices.ContainsFunc(modes, func(m foretick.Mode) bool { return m.Name == mode }) {
			err = fmt.Errorf("%s has no such mode", g.Name())
		}
		if err != nil {
			return nil, fmt.Errorf("the crossplay policy for mode %q: %w", mode, err)
		} else if mode == p.Mode {
			p.Crossplay = c.Crossplay[mode]
		}
	}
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
		most = min(most, foretick.MaxPeers)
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
	case c.MinPlayers < 0 || c.MinPlayers > p.Seats:
		return nil, fmt.Errorf("cannot wait for %d players in a match of %d seats", c.MinPlayers, p.Seats)
	case c.Bots < 0:
		return nil, errors.New("the number of bots cannot be negative")
	case len(c.Players)+c.Bots > p.Seats:
		return nil, fmt.Errorf("%d players and %d bots do not fit in %d seats", len(c.Players), c.Bots, p.Seats)
	case c.InputDelay > match.MaxInputDelay:
		return nil, fmt.Errorf("an input delay of %d ticks is over the limit of %d", c.InputDelay, match.MaxInputDelay)
	}
	def := (*engine.Game)(g).Def()
	p.SetSecret(def, c.Seed)
	tuning, err := c.Tuner.opening(def)
	if err != nil {
		return nil, err
	}
	p.Tuning = tuning
	settings, err := def.EncodeSettings(engine.Boxed(c.Settings))
	if err != nil {
		return nil, err
	}
	return p, setSettings(p, def, settings)
}

func setSettings(p *match.Plan, def *engine.Definition, settings []byte) error {
	p.Settings = settings
	if p.Model == foretick.Offline {
		return nil
	}
	if err := def.Settings.CheckWire(settings); err != nil {
		return fmt.Errorf("cannot send the match settings %s: %w", def.Settings.Name, err)
	}
	return nil
}

// replan makes the decisions for where a match travels.
func (c *Config) replan(game *engine.Game, from *match.Plan, m engine.Map, to engine.Destination) (*match.Plan, engine.Map, error) {
	g := (*foretick.Game)(game)
	next, known := Config{Model: from.Model, Mode: cmp.Or(to.Mode, from.Mode), Tune: c.Tune, Crossplay: c.Crossplay, tenancy: c.tenancy}, to.Map == "" || to.Map == foretick.BuiltinMap
	if !known {
		if next.Map, known = c.Maps[to.Map]; !known {
			return nil, m, match.PublicError{Text: fmt.Sprintf("cannot travel to map %q: the host's maps are %q", to.Map, slices.Sorted(maps.Keys(c.Maps)))}
		}
	}
	fresh, loaded, err := next.plan(g)
	if err != nil {
		return nil, m, match.PublicError{Text: "cannot travel", Cause: err}
	}
	p, def := *from, game.Def()
	p.World++
	if to.Tuning != nil {
		p.Tuning = to.Tuning
	}
	p.SetSecret(def, engine.Derive(from.Secret, "travel"))
	if fresh.Mode != from.Mode {
		p.Mode, p.Profile, p.Crossplay, p.Seats = fresh.Mode, fresh.Profile, fresh.Crossplay, min(cmp.Or(from.Quorum, fresh.Seats), fresh.Seats)
		p.Teams = fresh.Teams
	}
	if to.Map != "" || fresh.Mode != from.Mode {
		m, p.MapName = loaded, to.Map
	}
	m.Save = nil
	p.SetMap(m)
	if to.Settings == nil {
		return &p, m, nil
	}
	if err := setSettings(&p, def, to.Settings); err != nil {
		return nil, m, match.PublicError{Text: "cannot travel", Cause: err}
	}
	return &p, m, nil
}

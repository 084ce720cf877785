package main

import (
	"image"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
)

// A device is half of the keyboard, the touch screen or a gamepad.
type device int

const (
	leftKeys device = iota
	rightKeys
	touchScreen
	firstPad // the others follow
)

// A gesture is what one device did since the last update.
type gesture struct {
	device device
	move   geom.Vec2
	held   bool // the action button
	// These last one update: a move through a menu, and presses of the action and leave buttons.
	step           image.Point
	confirm, leave bool
	// onCard is set with confirm by a tap on a row of the title screen, or on a card in the shop.
	onCard bool
	card   int
}

// A seat is a player on this machine.
type seat struct {
	device  device
	player  foretick.PlayerID // zero until their controls are first asked
	joining *play.Joining     // nil for those whom the match was opened with
	input   game.Input
	tapped  bool // the action button went down since the last tick
	cursor  int  // in the shop: an upgrade, or past them to go on
}

// newPlayer gives the nth player here a class that the one before does not have.
func (s *seat) newPlayer(nth int, bot bool) play.Player {
	p := play.Player{Bot: bot, Payload: foretick.WithPayload(game.Pick{Class: game.Class(nth) % game.Classes})}
	if !bot {
		p.Controls = foretick.Control(func(_ *foretick.Context, id foretick.PlayerID) game.Input {
			in := s.input
			in.Dig, s.tapped, s.player = in.Dig || s.tapped, false, id
			return in
		})
	}
	return p
}

func (a *app) updateCouch(c *foretick.Context, devices []gesture) {
	if a.bots {
		return
	}
	a.seats = slices.DeleteFunc(a.seats, func(s *seat) bool {
		if s.joining == nil || s.joining.Err() == nil {
			return false
		}
		a.warn(s.joining.Err())
		return true
	})
	for _, g := range devices {
		i := slices.IndexFunc(a.seats, func(s *seat) bool { return s.device == g.device })
		switch {
		case i < 0 && g.confirm:
			s := &seat{device: g.device}
			s.joining = new(a.session.AddPlayer(s.newPlayer(len(a.seats), false)))
			a.seats = append(a.seats, s)
		case i < 0 || a.seats[i].player == 0:
		case g.leave:
			a.warn(a.session.RemovePlayer(a.seats[i].player))
			a.seats = slices.Delete(a.seats, i, i+1)
		default:
			a.warn(a.seats[i].act(c, g))
		}
	}
}

// act turns a gesture into input, or outside a wave into commands.
func (s *seat) act(c *foretick.Context, g gesture) (err error) {
	w := c.World()
	miner, stage := game.MinerOf(w, s.player), ecs.Resource[game.Run](w).Stage
	if s.input = (game.Input{}); stage == game.Shop {
		s.cursor = cycle(s.cursor, g.step.X, int(game.Upgrades)+1)
	}
	if g.onCard {
		s.cursor = g.card
	}
	switch upgrade := game.Upgrade(s.cursor); {
	case miner == nil:
	case stage == game.Wave:
		// The cursor waits on "go on", so a player who is still digging as the shop opens buys nothing.
		s.input, s.tapped, s.cursor = game.Input{Move: g.move, Dig: g.held}, s.tapped || g.confirm, int(game.Upgrades)
	case stage == game.Lobby && g.step.X != 0:
		_, err = foretick.SendCommand(c, s.player, game.Pick{Class: game.Class(cycle(int(miner.Class), g.step.X, int(game.Classes)))})
	case !g.confirm:
	case stage == game.Shop && upgrade < game.Upgrades:
		_, err = foretick.SendCommand(c, s.player, game.Buy{Upgrade: upgrade, Have: ecs.Resource[game.Progress](w).Levels[upgrade]})
	default:
		_, err = foretick.SendCommand(c, s.player, game.Ready{Stage: stage, Ready: !miner.Ready})
	}
	return err
}

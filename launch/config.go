package launch

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

const (
	serveAddress = "127.0.0.1:7777"
	hostAddress  = "127.0.0.1:7778"
	// publicHostAddress is for a host who asked the menu to let others in.
	publicHostAddress = ":7778"

	// listenSeats suits a home connection's upload.
	listenSeats = 6
	peerSeats   = 2
)

// solo reports the match among bots that no command starts.
func (o *options) solo() bool { return o.command.Name == "" }

// hostsOthers reports a command that is sure to host for other machines.
func (o *options) hostsOthers() bool { return o.does(Hosts) && !o.solo() }

// canHost is false in a browser with no relay, which nobody can dial.
func (o *options) canHost() bool { return !inBrowser || o.relay != "" }

// seated is how many players a session of this process has, the host's bots aside.
func (o *options) seated() int {
	switch {
	case o.does(Plays) && !o.does(Attends):
		return 1
	case !o.does(Plays) || o.spectate:
		return 0
	}
	return o.local
}

// config turns the command line into a session's settings. The first players
// take the given controls, and bots play the rest.
func (o *options) config(controls []foretick.Controls) play.Config {
	c := play.Config{Seed: o.seed, Behave: o.behave, Link: o.link, Profiling: o.profile || o.overlay || o.page != "", InputDelay: o.inputDelay}
	c.Device, c.Password, c.Match = o.device, o.password, o.match
	c.UploadKbps, c.TakeOverAlone, c.NoMigration = o.upload, o.takeOverAlone, o.noMigration
	if o.given["input-delay"] && o.inputDelay == 0 {
		c.InputDelay = -1
	}
	if o.does(Hosts | Attends) {
		c.Record, c.RecordState = o.record, o.recordState
	}
	for i := range o.seated() {
		p := play.Player{Name: o.playerName(i, o.seated()), Bot: i >= len(controls)}
		if !p.Bot {
			p.Controls = controls[i]
		}
		c.Players = append(c.Players, p)
	}
	if o.does(Hosts) {
		o.configureHost(&c)
	}
	return c
}

// playerName is empty unless the user gave one, which leaves naming to the game.
func (o *options) playerName(i, of int) string {
	if o.name == "" || of == 1 {
		return o.name
	}
	return fmt.Sprint(o.name, " ", i+1)
}

func (o *options) configureHost(c *play.Config) {
	c.Mode, c.Map, c.Seats, c.Bots = o.mode.Name, o.mapFile, o.seats, o.bots
	c.MinPlayers, c.Spectators = o.minPlayers, o.spectators
	if c.Model = cmp.Or(o.model, o.mode.Model); o.model == "" && o.mode.Profile.Offline || !o.canHost() {
		c.Model = foretick.Offline
	}
	if c.Listen = cmp.Or(o.listen, hostAddress); o.does(Serves) {
		c.Listen = cmp.Or(o.listen, serveAddress)
	}
	if c.Loopback = o.solo(); c.Loopback && !o.given["bots"] {
		free := cmp.Or(o.seats, o.mode.Profile.Players) - len(c.Players)
		c.Bots = max(0, min(o.mode.Bots, free))
	}
	switch taken := len(c.Players) + c.Bots; {
	case c.Seats != 0 || c.Model.Peers() && c.MinPlayers != 0:
	case c.Model.Peers() && o.solo():
		c.Seats = taken
	case c.Model.Peers():
		c.Seats = max(peerSeats, taken)
	case o.hostsOthers() && !o.does(Serves):
		c.Seats = min(max(listenSeats, taken), o.mode.Profile.Players)
	}
}

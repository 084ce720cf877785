// Package lobby finds matches and says who may enter them.
//
// A host keeps its [Room] on a [Board] with [Advertise], or many with [AdvertiseAll], and
// a player lists the rooms of some [Source] with [Browse]. [Directory] is both for the
// internet, and package lan for the local network. An [Identity] gets a player a [Ticket],
// which the host's [Verifier] checks. [IdentityFile] and [DefaultIdentity] keep the key pair by
// which hosts know a machine.
//
// This package holds what a player's machine needs. Packages lan, token and
// directory hold the rest, so that a browser build links none of it.
package lobby

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/play"
)

// A Room is a match as strangers see it. It has no place for a password.
type Room struct {
	Name string `json:"name"`
	// Address is HOST:PORT. A host that listens on every interface leaves HOST
	// unspecified, and whoever hears from it fills that in.
	Address string `json:"address"`
	// Key is the server's. A player who joins from a list pins it.
	Key play.PublicKey `json:"key"`
	// Web is zero unless browsers can join.
	Web Gateway `json:"web,omitzero"`
	// Match is the name of one of a server's many matches, which all have its address and public key.
	Match string `json:"match,omitempty"`
	// Reserved says that the match was opened by name, for those who know that name.
	Reserved bool `json:"reserved,omitempty"`
	// Spare is set in the room that stands for such a server itself, which has no Match. It is how
	// many more matches like this the server can open, and Players the bots that each starts with.
	Spare int `json:"spare,omitempty"`

	Game    string         `json:"game"`
	Mode    string         `json:"mode"`
	Model   foretick.Model `json:"model"`
	Profile string         `json:"profile,omitempty"`
	Region  string         `json:"region,omitempty"`
	Players int            `json:"players"`
	Seats   int            `json:"seats"`

	// Teams is the mode's. TeamSizes counts, from team 1 on, the players who were put on each by a ticket.
	Teams     int                      `json:"teams,omitempty"`
	TeamSizes [components.MaxTeams]int `json:"team_sizes,omitzero"`
	// Closed says that the game admits no newcomer for now, as in the middle of a round.
	Closed bool `json:"closed,omitempty"`

	// Private rooms ask for a password, and those with NeedsToken for a connect token.
	Private    bool `json:"private"`
	NeedsToken bool `json:"needs_token,omitempty"`
	// Crossplay is the mode's policy, and Device what it holds a guest against.
	Crossplay foretick.Crossplay `json:"crossplay,omitzero"`
	Device    foretick.Device    `json:"device,omitzero"`

	// Ping is the round trip that Browse measured. It is zero if there was no
	// answer, and is never taken from a listing.
	Ping time.Duration `json:"-"`
}

// A roomID tells a room from the others on a board.
type roomID struct{ address, match string }

func (r Room) id() roomID { return roomID{r.Address, r.Match} }

// A Gateway is where a room takes browsers, on the host of its address.
type Gateway struct {
	Port uint16 `json:"port"`
	// Secure says that it speaks HTTPS.
	Secure bool `json:"secure,omitempty"`
}

// URL is the gateway's, for a room at HOST:PORT.
func (g Gateway) URL(address string) string {
	scheme := "http://"
	if g.Secure {
		scheme = "https://"
	}
	host, _, _ := net.SplitHostPort(address)
	return scheme + net.JoinHostPort(host, strconv.Itoa(int(g.Port)))
}

// Limits on a room's text, in bytes.
const (
	MaxName    = 64
	maxWord    = 32
	maxReason  = 200
	maxAddress = 260 // the longest DNS name, and a port
)

const (
	maxSeats = 4096
	maxSpare = 1 << 16
)

// Check names the first thing that keeps r out of a list. A room that passes is
// safe to print, and small enough for one datagram.
func (r Room) Check() error {
	if r.Game == "" || r.Name == "" {
		return fmt.Errorf("a room needs a name and a game, and has %.64q and %.64q", r.Name, r.Game)
	}
	if r.Players < 0 || r.Players > maxSeats || r.Seats < 1 || r.Seats > maxSeats {
		return fmt.Errorf("a room cannot have %d players in %d seats; the most is %d", r.Players, r.Seats, maxSeats)
	}
	return cmp.Or(
		checkText("room's name", r.Name, MaxName), checkText("game's name", r.Game, MaxName),
		checkText("mode", r.Mode, MaxName), checkText("model", string(r.Model), maxWord),
		checkText("profile", r.Profile, maxWord), checkText("region", r.Region, maxWord),
		checkText("fence", string(r.Crossplay.Fence), maxWord), checkText("crossplay reason", r.Crossplay.Reason, maxReason),
		checkText("platform", string(r.Device.Platform), maxWord), checkText("input", string(r.Device.Input), maxWord),
		checkAddress(r.Address), play.CheckMatchName(r.Match), r.checkSpare(), r.checkTeams(),
	)
}

func (r Room) checkSpare() error {
	switch {
	case r.Spare < 0 || r.Spare > maxSpare:
		return fmt.Errorf("a server cannot have %d matches to spare; the most is %d", r.Spare, maxSpare)
	case r.Spare > 0 && r.Match != "":
		return fmt.Errorf("the match %s has matches to spare, which only a server's own room can", r.Match)
	case r.Spare > 0 && r.Players >= r.Seats:
		return fmt.Errorf("the server's matches start with %d bots in %d seats, which leaves none for a player", r.Players, r.Seats)
	}
	return nil
}

func (r Room) checkTeams() error {
	if r.Teams < 0 || r.Teams > components.MaxTeams {
		return fmt.Errorf("a room cannot have %d teams; the most is %d", r.Teams, components.MaxTeams)
	}
	for _, n := range r.TeamSizes {
		if n < 0 || n > maxSeats {
			return fmt.Errorf("a team cannot have %d players; the most is %d", n, maxSeats)
		}
	}
	return nil
}

func checkText(what, s string, most int) error {
	switch {
	case len(s) > most:
		return fmt.Errorf("the %s takes %d bytes; the most is %d", what, len(s), most)
	case !text.Safe(s):
		return fmt.Errorf("the %s %q has a character that cannot be printed", what, s)
	}
	return nil
}

func checkAddress(address string) error {
	if err := checkText("address", address, maxAddress); err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(address)
	if n, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || n == 0 {
		return fmt.Errorf("the address %q is not HOST:PORT, with a port from 1 to 65535", address)
	}
	// Everyone who lists the room sends to its address.
	if ip, err := netip.ParseAddr(host); err == nil && (ip.Unmap().IsMulticast() || ip.Unmap() == netip.AddrFrom4([4]byte{255, 255, 255, 255})) {
		return fmt.Errorf("the address %s is not that of one machine", address)
	}
	return nil
}

// HeardFrom returns r with ip in place of an unspecified host.
func (r Room) HeardFrom(ip netip.Addr) Room {
	host, port, err := net.SplitHostPort(r.Address)
	if given, _ := netip.ParseAddr(host); err == nil && (host == "" || given.IsUnspecified()) {
		r.Address = net.JoinHostPort(ip.Unmap().String(), port)
	}
	return r
}

// Entry says in a word or two what the room asks of a player.
func (r Room) Entry() string {
	switch {
	case r.Private && r.NeedsToken:
		return "password, token"
	case r.Private:
		return "password"
	case r.NeedsToken:
		return "token"
	}
	return "open"
}

// Welcomes is nil if the room's crossplay policy lets in a device, and else says why not.
func (r Room) Welcomes(d foretick.Device) error { return r.Crossplay.Admits(r.Device, d) }

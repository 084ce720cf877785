package launch

import (
	"encoding/json"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

const bookmarkVersion = 1

// A bookmark is what a page leaves in its tab as it unloads, so that a reload comes back to the same
// match, even if the menu or a directory chose that.
type bookmark struct {
	Version int `json:"foretick_bookmark"`
	// Page is the address that it holds for.
	Page string `json:"page"`
	// The match to join is at Address, which with a Relay is a code.
	Relay   string        `json:"relay,omitempty"`
	Address string        `json:"address,omitempty"`
	Web     lobby.Gateway `json:"web,omitzero"`
	Match   string        `json:"match,omitempty"`
	// OtherServer says that the token and the pin in the address were for another one.
	OtherServer bool `json:"other_server,omitempty"`
	// RoomKey is the private key of a host that nobody took over from. With it, the link that was sent still works.
	RoomKey []byte `json:"room_key,omitempty"`
}

// bookmark is empty if the page's own address leads where it should.
func (m *Menu) bookmark(page string) string {
	s, r := m.Session(), m.last
	b := bookmark{Version: bookmarkVersion, Page: page}
	switch {
	case s == nil:
		return ""
	case s.Status().Cause == play.Replaced || r.does(Joins) && s.Status().State != play.Ended:
		room := r.wayBack()
		b.Relay, b.Address, b.Web, b.Match = r.relay, room.Address, room.Web, room.Match
		b.OtherServer = r.token != m.first.token || r.pin != m.first.pin || r.otherServer
	case r.hostsOthers() && r.roomKey == m.first.roomKey: // any other room has settings that the address lacks
		b.RoomKey = r.roomKey[:]
	default:
		return ""
	}
	stored, _ := json.Marshal(b) // it has no value that cannot be
	return string(stored)
}

// resume changes the command line as a bookmark says, if that is this page's.
func (r *run) resume(stored, page string) {
	var b bookmark
	switch {
	case json.Unmarshal([]byte(stored), &b) != nil || b.Version != bookmarkVersion || b.Page != page:
	case b.Address != "":
		r.command, r.relay = r.registry.find("join"), b.Relay
		r.target = lobby.Room{Address: b.Address, Web: b.Web, Match: b.Match}
		r.match, r.otherServer = b.Match, b.OtherServer
		if b.OtherServer {
			r.token, r.pin = "", play.PublicKey{}
		}
	case len(b.RoomKey) == len(play.Key{}):
		r.roomKey = play.Key(b.RoomKey)
	}
}

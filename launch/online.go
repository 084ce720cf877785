package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// online holds the flags for finding a match and getting into it.
type online struct {
	room, region, advertise, keyFile string
	policyFile, identityFile         string
	relay, match                     string
	direct                           bool
	password, token                  string
	directory                        lobby.Directory
	issuer, pin                      play.PublicKey
	device                           foretick.Device
	filter                           lobby.Filter
	upload                           int
	lan, json                        bool
	takeOverAlone, noMigration       bool
}

// maxUpload is 100 Gbps, in kbps.
const maxUpload = 100_000_000

// listingFlags say where rooms are listed, and how this machine's own is.
func (o *options) listingFlags(r *Registry) {
	// A guest who takes over lists the room.
	const lists = Hosts | Attends
	r.Flags(Hosts).StringVar(&o.advertise, "advertise", "", "the `address` at which the directory's players reach you (default: as it sees you)")
	r.Flags(lists|Searches|seeks).StringVar(&o.region, "region", "", "the `region` of your room, or of the rooms to list")
	r.Flags(lists|Searches).BoolVar(&o.lan, "lan", false, "announce and look for rooms on the local network (the default without a directory)")

	f := r.Flags(lists)
	f.StringVar(&o.room, "room", "", "the `name` of your room in lists")
	f.StringVar(&o.directory.Key, "directory-key", "", "the directory `key`, which lists your room there, or $FORETICK_DIRECTORY_KEY")

	f = r.Flags(Hosts | Joins | Searches)
	f.StringVar(&o.directory.URL, "directory", "", "the `URL` of a directory of rooms, or $FORETICK_DIRECTORY")
	f.BoolVar(&o.directory.PlainHTTP, "directory-plain-http", false, "let the directory key and tokens travel in the clear, to an http:// directory beyond loopback")
	o.device = foretick.Device{Platform: foretick.ThisPlatform(), Input: foretick.KeyboardMouse}
	f.Func("device", "your `platform,input` for crossplay, or either (default "+string(o.device.Platform)+","+string(o.device.Input)+")", o.setDevice)
	r.Check(o.checkListing)
}

// doorFlags say whom a host admits.
func (o *options) doorFlags(r *Registry) {
	f := r.Flags(Hosts)
	f.Func("issuer", "admit only connect tokens signed by the issuer with this public `key`", o.setIssuer)
	f.StringVar(&o.policyFile, "crossplay", "", "replace the modes' crossplay policies with those in this JSON `file`")
	f.StringVar(&o.keyFile, "key", "", "keep the server's key pair in this `file`, made if missing (default: a new pair each run)")

	f = r.Flags(Hosts | Joins)
	f.StringVar(&o.password, "password", "", "the room's `password`; $FORETICK_PASSWORD keeps it out of the process list")
	f.StringVar(&o.relay, "relay", "", "play through the relay at this `address`; join then takes the code that the host prints")
}

// guestFlags say what a guest shows, and to whom.
func (o *options) guestFlags(r *Registry) {
	f := r.Flags(Joins)
	f.StringVar(&o.token, "token", "", "join with this connect `token`, or $FORETICK_TOKEN")
	f.Func("pin", "join only a server with this public `key`", setKey(&o.pin))
}

func (o *options) migrationFlags(r *Registry) {
	f := r.Flags(Plays)
	f.IntVar(&o.upload, "upload", 0, "your upload in `kbps`, which counts when a new host is chosen (default: estimated)")
	f.BoolVar(&o.takeOverAlone, "take-over-alone", false, "become the host even as the only machine left")
	f.BoolVar(&o.noMigration, "no-migration", false, "end the match with its host; for a guest, never become the host")
	r.Check(func() error {
		if o.given["upload"] && (o.upload < 1 || o.upload > maxUpload) {
			return fmt.Errorf("-upload is %d; it must be from 1 to %d kbps", o.upload, maxUpload)
		}
		return nil
	})
}

func setKey(to *play.PublicKey) func(string) error {
	return func(s string) error {
		if err := to.UnmarshalText([]byte(s)); err != nil || !to.IsZero() {
			return err
		}
		return errors.New("a key cannot be all zeros")
	}
}

func (o *online) setIssuer(key string) error {
	if err := setKey(&o.issuer)(key); err != nil {
		return fmt.Errorf(`%w; "foretick issuer FILE" prints the key of an issuer's file`, err)
	}
	return nil
}

func (o *online) setDevice(spec string) error {
	inputs := []foretick.InputKind{foretick.KeyboardMouse, foretick.Gamepad, foretick.Touch}
	for word := range strings.SplitSeq(spec, ",") {
		switch {
		case slices.Contains(foretick.Platforms(), foretick.Platform(word)):
			o.device.Platform = foretick.Platform(word)
		case slices.Contains(inputs, foretick.InputKind(word)):
			o.device.Input = foretick.InputKind(word)
		default:
			return fmt.Errorf("the platforms are %s, and the inputs %s", spell(foretick.Platforms(), text), spell(inputs, text))
		}
	}
	return nil
}

// seeks reports a guest that leaves the choice of a room to the directory.
func (o *options) seeks() bool { return o.does(Joins) && o.target.Address == "" && o.token == "" }

func (o *options) checkListing() error {
	switch {
	case o.directory.URL == "" && o.given["directory-key"]:
		return errors.New("-directory-key needs -directory")
	case o.directory.Key == "" && o.given["directory"] && o.hostsOthers():
		return errors.New("listing a room in a directory takes its key; set FORETICK_DIRECTORY_KEY or -directory-key")
	}
	if err := o.checkDirectory(); err != nil {
		return err
	}
	return lobby.Room{Name: cmp.Or(o.room, "any"), Region: o.region, Address: cmp.Or(o.advertise, ":1"), Game: "any", Seats: 1}.Check()
}

// checkDirectory holds the key against the URL only for a command that is sure to send it.
// For any other, the directory's client refuses if it comes to that.
func (o *options) checkDirectory() error {
	d := o.directory
	if d.URL == "" {
		return nil
	}
	if !o.hostsOthers() {
		d.Key = ""
	}
	return d.Check()
}

// onLAN reports whether to use the local network, which a directory replaces unless -lan says otherwise.
func (o *options) onLAN(inDirectory bool) bool {
	if o.given["lan"] {
		return o.lan
	}
	return !inDirectory
}

package launch

import (
	"cmp"
	"errors"
	"flag"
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
	relay                            string
	password, token                  string
	directory                        lobby.Directory
	issuer, pin                      play.PublicKey
	device                           foretick.Device
	filter                           lobby.Filter
	upload                           int
	lan, json                        bool
	takeOverAlone, noMigration       bool
}

// The flags that only some commands have a use for.
const (
	listingFlags = "room region advertise directory-key lan upload take-over-alone no-migration "
	doorFlags    = "key issuer crossplay "
	guestFlags   = "token pin "
	searchFlags  = "net-profile access max-ping json "
)

func (o *online) declare(f *flag.FlagSet) {
	key := func(to *play.PublicKey) func(string) error {
		return func(s string) error {
			if err := to.UnmarshalText([]byte(s)); err != nil || !to.IsZero() {
				return err
			}
			return errors.New("a key cannot be all zeros")
		}
	}
	o.device = foretick.Device{Platform: foretick.ThisPlatform(), Input: foretick.KeyboardMouse}
	f.StringVar(&o.room, "room", "", "the `name` of your room in lists")
	f.StringVar(&o.region, "region", "", "the `region` of your room, or of the rooms to list")
	f.StringVar(&o.password, "password", "", "the room's `password`; $FORETICK_PASSWORD keeps it out of the process list")
	f.BoolVar(&o.lan, "lan", false, "announce and look for rooms on the local network (the default without a directory)")
	f.StringVar(&o.directory.URL, "directory", "", "the `URL` of a directory of rooms, or $FORETICK_DIRECTORY")
	f.StringVar(&o.directory.Key, "directory-key", "", "the `key` that lists your room there, or $FORETICK_DIRECTORY_KEY")
	f.BoolVar(&o.directory.PlainHTTP, "directory-plain-http", false, "let its key and tokens travel in the clear, to an http:// directory beyond loopback")
	f.StringVar(&o.advertise, "advertise", "", "the `address` at which the directory's players reach you (default: as it sees you)")
	f.StringVar(&o.relay, "relay", "", "play through the relay at this `address`; join then takes the code that the host prints")
	f.StringVar(&o.token, "token", "", "join with this connect `token`, or $FORETICK_TOKEN")
	f.StringVar(&o.identityFile, "identity", "", "be the guest account whose key is in this `file`, made if missing (default: one in your settings with a window, else none)")
	f.Func("issuer", "admit only connect tokens signed by the issuer with this public `key`", key(&o.issuer))
	f.StringVar(&o.policyFile, "crossplay", "", "replace the modes' crossplay policies with those in this JSON `file`")
	f.StringVar(&o.keyFile, "key", "", "keep the server's key in this `file`, made if missing (default: a new key each run)")
	f.Func("pin", "join only a server with this public `key`", key(&o.pin))
	f.IntVar(&o.upload, "upload", 0, "your upload in `kbps`, which counts when a new host is chosen (default: estimated)")
	f.BoolVar(&o.takeOverAlone, "take-over-alone", false, "become the host even as the only machine left")
	f.BoolVar(&o.noMigration, "no-migration", false, "end the match with its host; for a guest, never become the host")
	f.Func("device", "your `platform,input` for crossplay, or either (default "+string(o.device.Platform)+","+string(o.device.Input)+")", o.setDevice)
	f.StringVar(&o.filter.Profile, "net-profile", "", "list only rooms with the network profile of this `name`")
	choice(f, &o.filter.Access, "access", "list only rooms of this `kind`", []lobby.Access{lobby.Open, lobby.Private}, text)
	f.DurationVar(&o.filter.MaxPing, "max-ping", 0, "list only rooms within this round `trip`, such as 80ms")
	f.BoolVar(&o.json, "json", false, "list the rooms as JSON")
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

// environ fills in the flags that were not given. They are not the flags'
// defaults, since -h would print those.
func (o *options) environ(flags *flag.FlagSet, getenv func(string) string) (err error) {
	flags.VisitAll(func(f *flag.Flag) {
		name := "FORETICK_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if getenv == nil || o.given[f.Name] || getenv(name) == "" {
			return
		}
		if bad := f.Value.Set(getenv(name)); bad != nil {
			err = cmp.Or(err, fmt.Errorf("invalid value %q for %s: %w", getenv(name), name, bad))
		}
		// A player's machine may always have a directory set, which then obliges a host to nothing.
		o.given[f.Name] = !strings.HasPrefix(f.Name, "directory")
	})
	return err
}

// seeks reports a guest that leaves the choice of a room to the directory.
func (o *options) seeks() bool {
	return (o.command == "join" || o.command == "bots") && o.target.Address == "" && o.token == ""
}

// maxUpload is 100 Gbps, in kbps.
const maxUpload = 100_000_000

func (o *options) checkOnline() error {
	manyBots := o.command == "bots" && o.n > 1
	switch {
	case manyBots && o.identityFile != "":
		return fmt.Errorf("bots -n %d cannot go with -identity or FORETICK_IDENTITY: bots with one identity would replace each other; leave it out, or use -n 1", o.n)
	case manyBots && o.token != "":
		return fmt.Errorf("bots -n %d cannot go with -token or FORETICK_TOKEN: a connect token admits one machine, and each bot is one; use -n 1, or -directory, which has a token for each", o.n)
	case o.given["upload"] && (o.upload < 1 || o.upload > maxUpload):
		return fmt.Errorf("-upload is %d; it must be from 1 to %d kbps", o.upload, maxUpload)
	case o.given["max-ping"] && o.filter.MaxPing <= 0:
		return fmt.Errorf("-max-ping is %v; it must be a length of time, such as 80ms", o.filter.MaxPing)
	case o.directory.URL == "" && o.given["directory-key"]:
		return errors.New("-directory-key needs -directory")
	case o.directory.Key == "" && o.given["directory"] && (o.command == "serve" || o.command == "host"):
		return errors.New("listing a room in a directory takes its key; set FORETICK_DIRECTORY_KEY or -directory-key")
	case o.command == "rooms" && o.directory.URL == "" && !o.onLAN(false):
		return errors.New("-lan=false leaves nowhere to look; add -directory")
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
	if o.command != "serve" && o.command != "host" {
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

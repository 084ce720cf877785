package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/foretick/foretick/net/lobby"
)

func (o *options) roomsCommand(r *Registry) {
	rooms := &command{Command: Command{Name: "rooms", Summary: "list the matches on the LAN or in a directory", Duties: Searches}, run: (*run).rooms}
	r.add(rooms).BoolVar(&o.json, "json", false, "list the rooms as JSON")
	f := r.Flags(Searches)
	f.StringVar(&o.filter.Profile, "net-profile", "", "list only rooms with the network profile of this `name`")
	choice(f, &o.filter.Access, "access", "list only rooms of this `kind`", []lobby.Access{lobby.Open, lobby.Private}, text)
	f.DurationVar(&o.filter.MaxPing, "max-ping", 0, "list only rooms within this round `trip`, such as 80ms")
	r.Check(func() error {
		switch {
		case o.given["max-ping"] && o.filter.MaxPing <= 0:
			return fmt.Errorf("-max-ping is %v; it must be a length of time, such as 80ms", o.filter.MaxPing)
		case o.command == rooms && o.directory.URL == "" && !o.onLAN(false):
			return errors.New("-lan=false leaves nowhere to look; add -directory")
		}
		return nil
	})
}

// search is the search that the command line asks for.
func (r *run) search() lobby.Search {
	s := lobby.Search{Filter: r.filter, Device: r.device}
	if s.Filter.Game, s.Filter.Region = r.title, r.region; r.given["mode"] {
		s.Filter.Mode = r.mode.Name
	}
	if inBrowser {
		s.Ping = func(context.Context, string) (time.Duration, error) { return 0, errors.ErrUnsupported }
	}
	if r.directory.URL != "" {
		s.Sources = append(s.Sources, r.directory)
	}
	if r.onLAN(len(s.Sources) > 0) {
		s.Sources = append(s.Sources, lanSources()...)
	}
	return s
}

// rooms carries out the rooms command. What one source found is printed even if another failed.
func (r *run) rooms(ctx context.Context) error {
	list, err := lobby.Browse(ctx, r.search())
	if ctx.Err() != nil {
		return nil
	}
	for _, room := range list.Fenced {
		r.log.Info("left out by crossplay", "room", room.Name, "why", room.Welcomes(r.device))
	}
	switch {
	case r.json:
		return errors.Join(err, printRoomsJSON(r.Stdout, list.Rooms))
	case len(list.Rooms) > 0:
		return errors.Join(err, printRooms(r.Stdout, list.Rooms))
	case err == nil:
		r.log.Info("found no rooms")
	}
	return err
}

func milliseconds(r lobby.Room) float64 { return r.Ping.Seconds() * 1000 }

func printRooms(out io.Writer, rooms []lobby.Room) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "PING\tNAME\tADDRESS\tMODE\tMODEL\tPROFILE\tREGION\tPLAYERS\tENTRY")
	for _, r := range rooms {
		ping := "no answer"
		if r.Ping > 0 {
			ping = fmt.Sprintf("%.1f ms", milliseconds(r))
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%d/%d\t%s\n",
			ping, r.Name, destination(r), r.Mode, r.Model, cmp.Or(r.Profile, "-"), cmp.Or(r.Region, "-"), r.Players, r.Seats, r.Entry())
	}
	return w.Flush()
}

// destination is what to give join for a room.
func destination(r lobby.Room) string {
	if r.Match == "" {
		return r.Address
	}
	return r.Address + " -match=" + r.Match
}

func printRoomsJSON(out io.Writer, rooms []lobby.Room) error {
	type measured struct {
		lobby.Room
		PingMillis float64 `json:"ping_ms,omitempty"`
	}
	all := []measured{}
	for _, r := range rooms {
		all = append(all, measured{r, milliseconds(r)})
	}
	e := json.NewEncoder(out)
	e.SetIndent("", "  ")
	return e.Encode(all)
}

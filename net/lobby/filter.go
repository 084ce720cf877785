package lobby

import (
	"fmt"
	"net/url"
	"strings"
	"time"
)

// An Access says whether a room asks for a password.
type Access string

// The kinds of access. A filter with neither takes both.
const (
	Open    Access = "open"
	Private Access = "private"
)

// A Filter picks rooms. A zero field takes any, and names match in any case.
type Filter struct {
	Game, Mode, Profile, Region string
	Access                      Access
	// MaxPing also leaves out rooms that did not answer.
	MaxPing time.Duration
}

// Match reports whether r passes.
func (f Filter) Match(r Room) bool {
	is := func(want, got string) bool { return want == "" || strings.EqualFold(want, got) }
	return is(f.Game, r.Game) && is(f.Mode, r.Mode) && is(f.Profile, r.Profile) && is(f.Region, r.Region) &&
		(f.Access == "" || r.Private == (f.Access == Private)) &&
		(f.MaxPing == 0 || r.Ping > 0 && r.Ping <= f.MaxPing)
}

func (f *Filter) fields() map[string]*string {
	return map[string]*string{"game": &f.Game, "mode": &f.Mode, "profile": &f.Profile, "region": &f.Region, "access": (*string)(&f.Access)}
}

// query leaves out MaxPing, which only the player's machine can judge.
func (f Filter) query() url.Values {
	q := url.Values{}
	for name, value := range f.fields() {
		if *value != "" {
			q.Set(name, *value)
		}
	}
	return q
}

// ParseFilter reads the query that [Directory.Rooms] sends.
func ParseFilter(q url.Values) (f Filter, err error) {
	for name, value := range f.fields() {
		*value = q.Get(name)
	}
	if f.Access != "" && f.Access != Open && f.Access != Private {
		err = fmt.Errorf("access is %.32q; it must be %s or %s", f.Access, Open, Private)
	}
	return f, err
}

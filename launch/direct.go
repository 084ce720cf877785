package launch

import (
	"errors"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay/direct"
)

func (o *options) directFlags(r *Registry) {
	r.Flags(Hosts|Joins).BoolVar(&o.direct, "direct", false,
		"with -relay: move to a direct path if the other end allows it too, which shows each the other's address")
	r.Check(func() error {
		if o.direct && o.relay == "" {
			return errors.New("-direct needs -relay; without a relay, the path is direct already")
		}
		return nil
	})
}

// allowDirect acts on -direct, for a config that has just entered a relay's room.
// native is the relay's UDP address.
func (r *run) allowDirect(c *play.Config, native string) error {
	if !r.direct {
		return nil
	}
	stun := "" // the relay, at the address to which its name has been resolved
	if inBrowser {
		stun = native
	}
	if err := direct.Allow(c, stun); err != nil {
		return errors.Join(err, c.Transport.Close())
	}
	return nil
}

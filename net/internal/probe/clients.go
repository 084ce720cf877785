package probe

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
	"github.com/foretick/foretick/net/internal/link"
)

// Clients are those of a server. A client has only itself.
type Clients interface {
	Clients() []Client
	// View is what a client is sent, as of the last snapshot. The first call for it starts the count of its bytes.
	View(engine.ConnID) (View, bool)
	// StopCounting ends all such counts, which slow the coding.
	StopCounting()
}

// A Client is one connection.
type Client struct {
	Conn    engine.ConnID
	Players []engine.Join
	Link    link.Stats
}

// A View is what one client is sent.
type View struct {
	Sightings []Sighting
	// Traffic is where the bytes of its state have gone, in the last Ticks.
	Traffic *foretick.Traffic
	Ticks   int
}

// A Sighting is how one entity is sent. One that is not has the form Unseen, and a reason.
type Sighting struct {
	Entity    store.Entity
	Form      interest.Form
	Tier      engine.Tier
	Clearance schema.Clearance
	Hidden    string
}

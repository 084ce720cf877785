package play

import (
	"os"
	"slices"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/transport"
)

// keptMaps is how many maps a server keeps for matches that have yet to open.
const keptMaps = 64

// sharedData is what a server's matches have in common.
type sharedData struct {
	schema   func() *engine.Definition
	files    *admit.Files
	password admit.Password

	mu   sync.Mutex
	maps []keptMap // the latest to have been used is last
}

// A mapSource is a file as it is now, or else a mode's own map.
type mapSource struct {
	mode, path     string
	size, modified int64
}

type keptMap struct {
	mapSource
	load func() (engine.Map, error)
}

func newSharedData(newGame func() *foretick.Game, c *Config) *sharedData {
	d := &sharedData{schema: schemaOf(newGame), files: c.files()}
	d.password = admit.Password{Text: c.Password, Runner: background.Go}.Stretched(d.schema().Hash, link.Key(c.Key).Public())
	return d
}

// A tenancy is what makes a session one of a server's matches. The methods of a nil one change nothing.
type tenancy struct {
	*sharedData
	name     string
	siblings admit.Siblings
	// socket is the server's, beneath the match's port.
	socket transport.Transport
}

func (t *tenancy) fitSession(s *Session) {
	if t != nil {
		s.name, s.schema, s.cores.Files = t.name, t.schema, t.files
		s.findPathsWith(t.socket)
	}
}

func (t *tenancy) fitHost(c *session.HostConfig) {
	if t == nil {
		return
	}
	c.OnDemand, c.Guard.Siblings = true, t.siblings
	if c.Guard.Password.Text == t.password.Text {
		c.Guard.Password = t.password
	}
}

// loadMap calls load, unless another match has loaded the same map.
func (t *tenancy) loadMap(from mapSource, load func() (engine.Map, error)) (engine.Map, error) {
	if t == nil {
		return load()
	}
	if file, err := os.Stat(from.path); err == nil {
		from.size, from.modified = file.Size(), file.ModTime().UnixNano()
	}
	m, err := t.keep(keptMap{from, sync.OnceValues(load)}).load()
	if err != nil {
		t.forget(from)
	}
	return m, err
}

// keep returns the map that is kept for a source, which is fresh if there was none.
func (d *sharedData) keep(fresh keptMap) keptMap {
	d.mu.Lock()
	defer d.mu.Unlock()
	kept := fresh
	if i := slices.IndexFunc(d.maps, func(k keptMap) bool { return k.mapSource == fresh.mapSource }); i >= 0 {
		kept = d.maps[i]
		d.maps = slices.Delete(d.maps, i, i+1)
	}
	d.maps = append(slices.Delete(d.maps, 0, max(0, len(d.maps)+1-keptMaps)), kept)
	return kept
}

func (d *sharedData) forget(from mapSource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.maps = slices.DeleteFunc(d.maps, func(k keptMap) bool { return k.mapSource == from })
}

package play

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
)

const (
	identityVersion = 1
	// maxTrails is how many matches an identity remembers its way back to.
	maxTrails = 8
)

// An Identity is a key pair by which a machine is known to hosts. A session that has the
// identity of one that crashed takes its seats back. The identity also remembers who could
// take over from the host, so that this works after a migration. It is safe for concurrent use.
type Identity struct {
	key  Key
	keep func(stored []byte) error

	mu     sync.Mutex
	trails []trail // oldest first
}

// A trail is where a match that was joined at an address may be by now.
type trail struct {
	Joined endpoint   `json:"joined"`
	Hosts  []endpoint `json:"hosts"`
}

type endpoint struct {
	Address string    `json:"address"`
	Key     PublicKey `json:"key,omitzero"`
}

type storedIdentity struct {
	Version int     `json:"foretick_identity"`
	Key     string  `json:"key"`
	Trails  []trail `json:"matches,omitempty"`
}

// NewIdentity returns the identity that has this private key, and keeps it in memory alone.
func NewIdentity(key Key) *Identity { return &Identity{key: key} }

// LoadIdentity returns the identity in stored, or a new one if that is empty. keep is given
// what to store in its place: at once for a new one, and then, off the tick, when that changes.
// Those bytes hold the private key. lobby.IdentityFile does all this with a file.
func LoadIdentity(stored []byte, keep func(stored []byte) error) (*Identity, error) {
	if len(stored) == 0 {
		i := &Identity{key: NewKey(), keep: keep}
		return i, i.store()
	}
	var s storedIdentity
	err := json.Unmarshal(stored, &s)
	var key PublicKey // a private key is written alike
	switch {
	case s.Version > identityVersion:
		return nil, fmt.Errorf("it is an identity of version %d, and this build reads up to %d; upgrade the game", s.Version, identityVersion)
	case err != nil:
		return nil, fmt.Errorf("it is not an identity: %w", err)
	case s.Version < 1:
		return nil, errors.New(`it is not an identity: it has no "foretick_identity"`)
	case key.UnmarshalText([]byte(s.Key)) != nil || key.IsZero():
		return nil, errors.New("its key is damaged: a key is 64 hexadecimal digits, not all zero")
	}
	return &Identity{key: Key(key), keep: keep, trails: s.Trails}, nil
}

// Public is what hosts know the identity by.
func (i *Identity) Public() PublicKey { return PublicKey(admit.NewIdentity(link.Key(i.key)).Public()) }

// Account is the foretick.Join.Account of this identity's players, unless the host verifies another.
func (i *Identity) Account() string { return admit.GuestAccount(link.PublicKey(i.Public())) }

// store has the identity kept as it now is.
func (i *Identity) store() error {
	if i.keep == nil {
		return nil
	}
	i.mu.Lock()
	s := storedIdentity{identityVersion, hex.EncodeToString(i.key[:]), slices.Clone(i.trails)}
	i.mu.Unlock()
	stored, err := json.Marshal(s, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return i.keep(append(stored, '\n'))
}

// hosts lists where the match that was joined at an endpoint may be by now.
func (i *Identity) hosts(joined endpoint) []endpoint {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, t := range slices.Backward(i.trails) {
		if t.Joined == joined || t.Joined.Address == joined.Address && joined.Key.IsZero() {
			return t.Hosts
		}
	}
	return nil
}

// remember replaces that list.
func (i *Identity) remember(joined endpoint, hosts []endpoint) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.trails = slices.DeleteFunc(i.trails, func(t trail) bool { return t.Joined == joined })
	if len(hosts) > 0 {
		i.trails = append(i.trails, trail{joined, hosts})
	}
	i.trails = i.trails[max(0, len(i.trails)-maxTrails):]
}

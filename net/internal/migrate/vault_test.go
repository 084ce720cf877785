package migrate

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/net/internal/wire"
)

func TestAVaultDropsAllThatNoHonestHostSends(t *testing.T) {
	deal := []byte{supplyDeal, '{', '}'}
	for _, c := range []struct {
		name     string
		bytes    int
		messages [][]byte
		kept     bool
	}{
		{"two deals", 0, [][]byte{deal, {supplyLast}, deal, {supplyLast}}, true},
		{"the rest of a deal that it has dropped", 0, [][]byte{{supplyPiece, 1}, {supplyEntry}, {supplyRekey, 1}}, true},
		{"three deals", 0, [][]byte{deal, deal, deal, {supplyLast}}, false},
		{"an empty message", 0, [][]byte{deal, {}}, false},
		{"too much", maxVault - 100, [][]byte{deal, {supplyEntry}, {supplyEntry}}, false},
	} {
		v, kept := vault{bytes: c.bytes}, true
		for _, msg := range c.messages {
			kept = v.add(msg) && kept
		}
		if kept != c.kept || !kept && len(v.deals)+len(v.log)+v.bytes > 0 {
			t.Errorf("%s: kept: %v, in %+v", c.name, kept, v)
		}
	}
}

func TestAnEstateThatIsGarbledDoesNotOpen(t *testing.T) {
	c := newCluster(t)
	good, plan := c.state(), wire.JSON(0, c.acceptor.Plan())[1:]
	for _, e := range []struct {
		name  string
		plain []byte
		opens bool
	}{
		{"sound", pack(good, plan, nil), true},
		{"empty", nil, false},
		{"no world", pack(good, plan), false},
		{"a part too many", pack(good, plan, nil, nil), false},
		{"no warrant", pack([]byte("{}"), plan, nil), false},
		{"a null party", pack(slices.Concat(good[:len(good)-1], []byte(`,"Register":{"Parties":[null]}}`)), plan, nil), false},
		{"a null plan", pack(good, []byte("null"), nil), false},
		{"a plan that cannot be played", pack(good, []byte("{}"), nil), false},
	} {
		d := &sealedDeal{checkpoint: key{1}.series(forCheckpoint).seal(nil, e.plain)}
		if _, err := new(vault).open(d, key{1}); (err == nil) != e.opens {
			t.Errorf("%s: got %v", e.name, err)
		}
	}
}

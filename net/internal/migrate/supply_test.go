package migrate

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/engine"
)

func TestASuccessorCanReadNothingUntilItIsElected(t *testing.T) {
	c := newCluster(t, 2000, 1000)
	c.LogFrames([]byte("the secret frames"))
	c.acceptor.Apply(engine.Effect{Kind: engine.PayloadEffect, Player: 2, Payload: "the secret payload\xff"})
	c.acceptor.Parties[1].Account = "the secret account"
	c.run(200 * ms)
	m := c.machines[0]
	for _, secret := range []string{"secret world", "secret frames", "secret account", "Parties", "Warrants", string(c.supplies[0].current.key[:])} {
		if m.wasSent(secret) {
			t.Errorf("it was sent %q", secret)
		}
	}
	c.vote(200*ms, 0, 1)
	if m.takeover == nil {
		t.Fatal("it was not elected")
	}
	e := m.takeover.Estate
	if !bytes.Equal(e.Checkpoint, c.world) || string(slices.Concat(e.Frames...)) != "the secret frames" || e.Register.Holder(2).Players[0].Payload != "the secret payload\xff" {
		t.Errorf("got %+v", e)
	}
}

func TestTheOldDealIsKeptUntilTheNewIsAckedAndThenOpensNothingMore(t *testing.T) {
	c := newCluster(t, 2000, 1000)
	m, u := c.machines[0], c.supplies[0]
	v := &m.standby.now.vault
	old, oldKey := *v.deals[0], u.current.key
	m.mapless = true
	c.redeal()
	c.run(500 * ms)
	c.LogFrames([]byte("before"))
	c.run(100 * ms)
	if e, err := v.open(v.deals[0], oldKey); err != nil || len(e.Frames) != 1 || len(v.deals) != 2 || !u.ready() {
		t.Fatalf("before the ack, the old deal gives %+v, %v", e, err)
	}

	kept := slices.Clone(v.log)
	m.mapless = false
	c.run(100 * ms)
	c.LogFrames([]byte("after"))
	c.run(100 * ms)
	if e, err := v.open(v.deals[0], u.current.key); err != nil || len(e.Frames) != 2 || len(v.deals) != 1 {
		t.Fatalf("after the ack, the new deal gives %+v, %v", e, err)
	}
	// A successor may keep what is void, and skip the rekey that voids it.
	hoard := vault{log: append(kept, v.log[len(v.log)-1])}
	if e, err := hoard.open(&old, oldKey); err == nil {
		t.Errorf("the void deal opens %q", e.Frames)
	}
}

func TestFramesAfterATravelAreNotOfTheCheckpointsWorld(t *testing.T) {
	c := newCluster(t, 2000, 1000)
	next := *c.acceptor.Plan()
	next.World++
	c.LogFrames([]byte("here"))
	c.LogTravel(c.now, &next)
	c.LogFrames([]byte("there"))
	c.machines[0].mapless = true
	c.run(100 * ms)
	v := &c.machines[0].standby.now.vault
	e, err := v.open(v.deals[0], c.supplies[0].current.key)
	if err != nil || e.Plan.World != 0 || e.Next.ID() != next.ID() || string(slices.Concat(e.Frames...)) != "here" {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestASupplyTakesOnlyWhatTheLinkHasToSpare(t *testing.T) {
	c := newCluster(t, 1000)
	c.world = make([]byte, 1<<20)
	c.machines[0].frozen = true
	u := c.supplies[0]
	spare := u.conn.Spare()
	c.redeal()
	c.run(time.Second)
	if queued := u.conn.Queued(); queued == 0 || queued > spare+2*leastPiece {
		t.Errorf("it queued %d bytes on a link with %d to spare", queued, spare)
	}
	c.machines[0].frozen = false
	c.run(3 * time.Second)
	if got := len(c.machines[0].standby.now.vault.deals[0].checkpoint); got < len(c.world) {
		t.Errorf("once the link was free, it had a checkpoint of %d bytes", got)
	}
}

func TestASuccessorThatFallsBehindIsNotReadyAndThenStartsAfresh(t *testing.T) {
	c := newCluster(t, 1000)
	u, m := c.supplies[0], c.machines[0]
	m.frozen = true
	unready := false
	for i := 0; u.current != nil; i++ {
		c.LogFrames(make([]byte, 32<<10))
		c.run(20 * ms)
		if u.backlog > maxBacklog || i > 100 {
			t.Fatalf("after %d entries, %d bytes are waiting", i, u.backlog)
		}
		unready = unready || u.current != nil && !u.ready()
	}
	m.frozen = false
	c.run(restartDelay / 2)
	if !unready || m.standby.now.vault.able() {
		t.Error("want it to be not ready, and then to have nothing")
	}
	c.run(restartDelay)
	if !u.ready() || !m.standby.now.vault.able() {
		t.Error("it was not supplied again")
	}
}

func TestASuccessorThatAcksNoNewDealLosesTheOld(t *testing.T) {
	c := newCluster(t, 4000, 3000, 2000, 1000)
	c.run(time.Second)
	first := c.machines[0]
	first.mapless = true
	c.vote(200*ms, 0, 2)
	c.run(time.Second)
	if !first.standby.now.vault.able() {
		t.Fatal("the old deal was not kept while the new one was on its way")
	}
	c.run(2 * stalePatience)
	if first.standby.now.vault.able() || len(c.machines[3].standby.sharesFor(first.standby.Key)) > binary.Size(share{}) {
		t.Error("it could still gather the shares of the deal that was voted with")
	}
}

func TestASleepVoidsNoDeal(t *testing.T) {
	c := newCluster(t, 4000, 3000)
	c.redeal()
	c.run(20 * ms)
	c.now = c.now.Add(time.Minute)
	c.run(20 * ms)
	if !c.supplies[0].ready() {
		t.Error("the successor is no longer ready")
	}
}

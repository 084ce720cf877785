package combat

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
)

const (
	// maxLateness is how far from its tick a request may arrive.
	maxLateness = 250 * time.Millisecond
	// bunching is how much sooner than the rate of fire a request may come, since
	// the one before may have been late. The rate over many shots is unchanged.
	bunching = 50 * time.Millisecond
	// unsteady is how long recoil or a change of view widens the aim tolerance.
	unsteady = 250 * time.Millisecond
)

// A ShotRequest is the command that asks for one shot of a PerShot weapon. Pull
// sends it. The view time travels with every command.
type ShotRequest struct {
	Key        Key
	Slot       uint8 `net:"enum=4"`
	Tick       foretick.Tick
	Yaw, Pitch float64 `net:"angle=16"`
}

// A ShotReply is the immediate answer to a ShotRequest. The Stream repeats it.
type ShotReply struct {
	Outcome Outcome `net:"enum=15"`
}

// A Trigger is the command that starts or stops a StartStop weapon. Pull sends
// it. One whose Number is not above the last is ignored.
type Trigger struct {
	Source, Epoch, Number uint32
	Down                  bool
}

const (
	errForeignSource foretick.Premature = "a shot names a source that is not the sender's"
	errFutureEpoch   foretick.Premature = "a shot names an epoch that the sender has not been given"
	errZeroSequence  foretick.Strike    = "a shot has no sequence number"
	errStaleTrigger  foretick.Rejection = "the trigger is out of date"
)

// authorise checks whose stream a key is in; who called is the framework's word.
// The shooter is nil if the epoch is over.
func authorise(c *foretick.Context, caller foretick.PlayerID, key Key) (*Stream, *Shooter, error) {
	w := c.World()
	stream, newest := streamOf(w, caller, key)
	switch {
	case newest == 0:
		return nil, nil, errForeignSource
	case key.Epoch > newest:
		return nil, nil, errFutureEpoch
	case stream == nil || stream.ClosedAt != 0:
		return stream, nil, nil
	}
	e := stream.Shooter
	s := ecs.Get[Shooter](w, e)
	if s == nil || s.Last.Epoch != key.Epoch || c.OwnerOf(e) != caller || ecs.Has[components.Dead](w, e) {
		return stream, nil, nil
	}
	return stream, s, nil
}

func (a *armoury) handleRequest(c *foretick.Context, from foretick.Caller, r ShotRequest) (ShotReply, error) {
	stream, s, err := authorise(c, from.Player, r.Key)
	switch {
	case err != nil:
		return ShotReply{}, err
	case r.Key.Seq == 0:
		return ShotReply{}, errZeroSequence
	case stream != nil && r.Key.Seq <= stream.Resolved:
		return ShotReply{stream.Outcome(r.Key.Seq)}, nil
	case s == nil:
		return ShotReply{Stale}, nil
	}
	v := volleyOf(c)
	if r.Key.Seq <= s.Last.Seq {
		return ShotReply{v.outcome(r.Key)}, nil
	}
	s.Last.Seq = r.Key.Seq
	shot, refusal := a.judge(c, s, stream.Shooter, r)
	if refusal != Pending {
		v.answers = append(v.answers, answer{player: from.Player, key: r.Key, outcome: refusal})
		return ShotReply{refusal}, nil
	}
	return ShotReply{a.fire(c, shot, from.ViewLag)}, nil
}

// outcome answers a request that one on this same tick repeated or overtook.
func (v *volley) outcome(key Key) Outcome {
	for _, earlier := range v.answers {
		if earlier.key == key {
			return earlier.outcome
		}
	}
	return Lost
}

// judge turns a request into a shot, or says why not.
func (a *armoury) judge(c *foretick.Context, s *Shooter, e ecs.Entity, r ShotRequest) (Shot, Outcome) {
	w := c.World()
	weapon, in, at := a.weapon(s.InHand().Weapon), ecs.Get[components.Intent](w, e), ecs.Get[foretick.Transform](w, e)
	if r.Slot != s.Equipped || weapon == nil || weapon.Protocol != PerShot || in == nil || at == nil {
		return Shot{}, NotEquipped
	}
	if refusal := s.check(weapon, clocks.Weapons.Now(c)+c.Ticks(bunching)); refusal != Pending {
		return Shot{}, refusal
	}
	if max(r.Tick, c.Tick())-min(r.Tick, c.Tick()) > c.Ticks(maxLateness) || !clocks.Weapons.Running(c) || restrained(c, e) {
		return Shot{}, BadTiming
	}
	// A late request starts from where the shooter stood on its tick. Its input
	// may have been late too, so it may match the view of then or of now.
	now := stance{e, Eye(w, e, at.Pos), in.Yaw, in.Pitch}
	then, aim, least := recallStance(c, r.Tick, now), geom.Direction(r.Yaw, r.Pitch), geom.Cos(a.tolerance(c, s, in))
	if aim.Dot(geom.Direction(now.Yaw, now.Pitch)) < least && aim.Dot(geom.Direction(then.Yaw, then.Pitch)) < least {
		return Shot{}, BadAim
	}
	return Shot{r.Key, e, s.Holder, s.InHand().Weapon, then.Eye, r.Yaw, r.Pitch}, Pending
}

func (a *armoury) tolerance(c *foretick.Context, s *Shooter, in *components.Intent) float64 {
	t := a.Tolerance
	angle := t.Hip
	if in.Held.Has(components.Aim) {
		angle = t.Aimed
	}
	if s.FiredAt != 0 && clocks.Weapons.Now(c)-s.FiredAt <= c.Ticks(unsteady) {
		angle = max(angle, t.Recoil)
	}
	if c.Tick()-s.ViewChanged <= c.Ticks(unsteady) {
		angle = max(angle, t.ViewChange)
	}
	switch s.Mount {
	case OnTurret:
		angle = max(angle, t.Turret)
	case OnVehicle:
		angle = max(angle, t.Vehicle)
	}
	return angle
}

func (a *armoury) handleTrigger(c *foretick.Context, from foretick.Caller, t Trigger) (foretick.None, error) {
	_, s, err := authorise(c, from.Player, Key{Source: t.Source, Epoch: t.Epoch})
	if err != nil {
		return foretick.None{}, err
	}
	if s == nil || t.Number <= s.Burst {
		return foretick.None{}, errStaleTrigger
	}
	s.Burst, s.BurstEnds = t.Number, 0
	if weapon := a.weapon(s.InHand().Weapon); t.Down && weapon != nil && weapon.Protocol == StartStop {
		s.BurstEnds = clocks.Weapons.Now(c) + max(c.Ticks(weapon.MaxBurst), 1)
	}
	return foretick.None{}, nil
}

package engine

// AlwaysRelevant has an entity sent at any distance.
type AlwaysRelevant struct{}

// MissionCritical puts an entity in the Critical tier.
type MissionCritical struct{}

// InEncounter keeps an entity out of the Background tier.
type InEncounter struct{}

// OnSchedule marks an entity that only follows a routine.
type OnSchedule struct{}

// A Tier is how often a client is sent an entity.
type Tier uint8

// The tiers. Scheduled is the slow part of Background.
const (
	Critical Tier = iota
	Important
	Background
	Scheduled
	TierCount
)

// String gives the tier in a word.
func (t Tier) String() string {
	return [...]string{"critical", "important", "background", "scheduled"}[min(t, Scheduled)]
}

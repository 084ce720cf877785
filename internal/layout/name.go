package layout

import (
	"path"
	"reflect"
	"strings"
)

// storedNames has the name under which replays and saves know each built-in type, by where
// the type now is in this module. When one is moved or renamed, change its key alone.
var storedNames = map[string]string{
	"internal/store.Entity":              "ecs.Entity",
	"internal/store.ChildOf":             "ecs.ChildOf",
	"internal/engine.Admission":          "foretick.Admission",
	"internal/engine.AlwaysPredicted":    "foretick.AlwaysPredicted",
	"internal/engine.AlwaysRelevant":     "foretick.AlwaysRelevant",
	"internal/engine.InEncounter":        "foretick.InEncounter",
	"internal/engine.MissionCritical":    "foretick.MissionCritical",
	"internal/engine.OnSchedule":         "foretick.OnSchedule",
	"internal/engine.Owner":              "foretick.Owner",
	"internal/engine.OwnerOnly":          "foretick.OwnerOnly",
	"internal/engine.PlayerID":           "foretick.PlayerID",
	"internal/engine.PredictedByViewers": "foretick.PredictedByViewers",
	"internal/engine.SeenBy":             "foretick.SeenBy",
	"internal/engine.Sequences":          "foretick.Sequences",
	"internal/engine.SpawnKey":           "foretick.SpawnKey",
	"internal/engine.Tick":               "foretick.Tick",
	"internal/engine.Team":               "components.Team",
	"internal/engine.OnTeam":             "foretick.OnTeam",
	"internal/engine.TeamOnly":           "foretick.TeamOnly",
	"internal/engine.Unpredicted":        "foretick.Unpredicted",
	"internal/engine.Visibility":         "foretick.Visibility",
	"internal/engine.Vision":             "foretick.Vision",
	"internal/engine.Transform":          "foretick.Transform",

	"foretick.EventStatus":           "foretick.Status",
	"ecs.Entity":                     "ecs.Entity",
	"ecs.ChildOf":                    "ecs.ChildOf",
	"accounts.Failure":               "foretick.Failure",
	"accounts.Row":                   "foretick.Row",
	"accounts.WriteID":               "foretick.WriteID",
	"accounts.closed":                "accounts.closed",
	"accounts.kept":                  "accounts.kept",
	"accounts.pending":               "accounts.pending",
	"components.Body":                "components.Body",
	"components.BoxHitbox":           "components.BoxHitbox",
	"components.CircleHitbox":        "components.CircleHitbox",
	"components.Dead":                "components.Dead",
	"components.Away":                "components.Away",
	"components.Frozen":              "components.Frozen",
	"components.Health":              "components.Health",
	"components.Hitbox":              "components.Hitbox",
	"components.Intent":              "components.Intent",
	"components.List":                "components.List",
	"components.MatchState":          "components.MatchState",
	"components.Obstacle":            "components.Obstacle",
	"components.Pawn":                "components.Pawn",
	"components.PlayerState":         "components.PlayerState",
	"components.Respawn":             "components.Respawn",
	"components.Text":                "components.Text",
	"players.Controller":             "players.Controller",
	"players.MoveInput":              "players.MoveInput",
	"players.parked":                 "players.parked",
	"presets.Combat":                 "presets.Combat",
	"presets.Honor":                  "presets.Honor",
	"presets.Ship":                   "presets.Ship",
	"presets.Vehicle":                "presets.Vehicle",
	"systems/abilities.Caster":       "abilities.Caster",
	"systems/abilities.Event":        "abilities.Event",
	"systems/abilities.Request":      "abilities.Request",
	"systems/abilities.serials":      "abilities.serials",
	"systems/agents.Agent":           "agents.Agent",
	"systems/clocks.pauses":          "clocks.pauses",
	"systems/combat.Fired":           "combat.Fired",
	"systems/combat.Hurt":            "combat.Hurt",
	"systems/combat.Killed":          "combat.Killed",
	"systems/combat.Shooter":         "combat.Shooter",
	"systems/combat.ShotRequest":     "combat.ShotRequest",
	"systems/combat.Stream":          "combat.Stream",
	"systems/combat.Trigger":         "combat.Trigger",
	"systems/combat.accepted":        "combat.accepted",
	"systems/combat.counters":        "combat.counters",
	"systems/combat.cover":           "combat.cover",
	"systems/combat.judged":          "combat.judged",
	"systems/combat.outline":         "combat.outline",
	"systems/combat.proxy":           "combat.proxy",
	"systems/combat.stance":          "combat.stance",
	"systems/combat.wounds":          "combat.wounds",
	"systems/effects.Active":         "effects.Active",
	"systems/effects.Status":         "effects.Status",
	"systems/grid.Chunk":             "grid.Chunk",
	"systems/grid.edit":              "grid.edit",
	"systems/match.PhaseChanged":     "match.PhaseChanged",
	"systems/match.contest":          "match.contest",
	"systems/motion.Walker":          "motion.Walker",
	"systems/motion.footing":         "motion.footing",
	"systems/physics.BeginEvent":     "physics.BeginEvent",
	"systems/physics.Body":           "physics.Body",
	"systems/physics.Config":         "physics.Config",
	"systems/physics.ContactEvents":  "physics.ContactEvents",
	"systems/physics.EndEvent":       "physics.EndEvent",
	"systems/physics.Joints":         "physics.Joints",
	"systems/physics.Velocity":       "physics.Velocity",
	"systems/physics.state":          "physics.state",
	"systems/physics.strains":        "physics.strains",
	"systems/physics.visitors":       "physics.visitors",
	"systems/projectiles.Impact":     "projectiles.Impact",
	"systems/projectiles.Projectile": "projectiles.Projectile",
	"systems/sequence.State":         "sequence.State",
}

// Name is the name under which a type is stored: its package's name and its own, with
// type arguments shortened the same way. A built-in type keeps its name wherever it moves.
func Name(t reflect.Type) string {
	named := t
	for named.Name() == "" && (named.Kind() == reflect.Array || named.Kind() == reflect.Slice) {
		named = named.Elem()
	}
	var b strings.Builder
	for rest := t.String(); rest != ""; {
		end := strings.IndexAny(rest, "[],")
		if end < 0 {
			end = len(rest)
		}
		// A type argument comes with its package's path, and t itself does not.
		dir, name := path.Split(rest[:end])
		if dir == "" {
			dir, _ = path.Split(named.PkgPath())
		}
		b.WriteString(storedName(dir, name))
		next := min(end+1, len(rest))
		b.WriteString(rest[end:next])
		rest = rest[next:]
	}
	return b.String()
}

// storedName takes a name such as "game.Bag", and the directory that its package is in.
func storedName(dir, name string) string {
	within, ours := strings.CutPrefix(dir, module())
	if pkg, _, _ := strings.Cut(name, "."); dir+pkg+"/" == module() {
		within, ours = "", true // the root package
	}
	if !ours {
		return name
	}
	if stored, ok := storedNames[within+name]; ok {
		return stored
	}
	// The engine's other types go by the package that games know them from.
	if own, ok := strings.CutPrefix(within+name, "internal/engine."); ok {
		return "foretick." + own
	}
	return name
}

func module() string { return strings.TrimSuffix(reflect.TypeFor[Leaf]().PkgPath(), "internal/layout") }

// BuiltIn reports whether t is one of the types that have a stored name here.
func BuiltIn(t reflect.Type) bool {
	within, ours := strings.CutPrefix(t.PkgPath(), module())
	name, _, _ := strings.Cut(t.Name(), "[")
	return ours && storedNames[within+"."+name] != ""
}

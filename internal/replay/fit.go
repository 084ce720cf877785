package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
)

// Fit readies d to play the recording, and freezes it. It fails unless d is the game that
// was recorded, and has all the recorded data that can change a hash.
func (r *Replay) Fit(d *engine.Definition) error {
	if r.Game != d.Name {
		return fmt.Errorf("the replay is of game %q and this is %q; play it with that game", r.Game, d.Name)
	}
	if r.Revision > revision.Newest {
		return fmt.Errorf("%w: it is of revision %d, and this build knows up to %d; upgrade Foretick", ErrNewer, r.Revision, revision.Newest)
	}
	d.SetRevision(r.Revision)
	d.Freeze()
	recorded := essentials(r.Description)
	cause := difference(essentials(d.Description), recorded)
	r.StaticMismatch = missingStatic(d.Description, r.Description)
	// A level that a game made its content has other bytes now, so the hashes must decide.
	// So must they for a table that the game has since made tunable.
	if !r.AnyStatics && r.Revision >= revision.SteadyStatics && (d.Tuning == nil || len(r.Tuning) > 0) {
		cause = cmp.Or(cause, r.StaticMismatch)
	}
	if d.Tuning != nil && strings.Contains(cause, d.Tuning.Resource.Name) {
		return fmt.Errorf("the replay is from a build of %q whose tuning has other fields or tags (%s); play it with that build, or record states, which outlive such a change", d.Name, cause)
	}
	if cause != "" {
		return fmt.Errorf("the replay is from another build of %q: %s; play it with the build that recorded it, or give a renamed type its old name with foretick.StoreAs", d.Name, cause)
	}
	markUnrecorded(d, recorded)
	r.kinds = nil
	for _, command := range newSketch(r.Description).commands {
		r.kinds = append(r.kinds, slices.IndexFunc(d.Commands, func(c *engine.CommandDef) bool { return c.Name == command.name }))
	}
	return nil
}

func difference(built, recorded map[string]string) string {
	for _, thing := range slices.Sorted(maps.Keys(recorded)) {
		if built[thing] != recorded[thing] {
			return schema.Mismatch(built[thing], recorded[thing], "the replay")
		}
	}
	return ""
}

// missingStatic knows a static resource by its content, which is all that a tick can read.
func missingStatic(built, recorded string) string {
	for line := range strings.Lines(recorded) {
		name, content, _ := strings.Cut(line, "\t")
		if strings.HasPrefix(name, "static ") && !strings.Contains(built, content) {
			return name + ": this build lacks it, or has other content"
		}
	}
	return ""
}

func markUnrecorded(d *engine.Definition, recorded map[string]string) {
	for _, c := range d.Components {
		c.Unrecorded = recorded["component "+c.Name] == ""
	}
	for _, h := range d.Histories {
		h.Unrecorded = recorded["history "+h.Name] == ""
	}
	d.Input.Unrecorded = recorded["input"] == ""
	d.Settings.Unrecorded = recorded["settings"] == ""
}

// kindOf renumbers a recorded command. One that was unknown then stays unknown.
func (r *Replay) kindOf(recorded int, d *engine.Definition) int {
	if recorded < 0 || recorded >= len(r.kinds) {
		return max(recorded, len(d.Commands))
	}
	return r.kinds[recorded]
}

// essentials splits a description by the thing described, and keeps what can change a hash.
// Events and results only leave a tick, so they cannot.
func essentials(description string) map[string]string {
	lines := map[string][]string{}
	thing := ""
	for line := range strings.Lines(description) {
		owner, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		field, meaning, _ := strings.Cut(rest, "\t")
		switch kind, _, _ := strings.Cut(owner, " "); kind {
		case "component", "command", "history":
			if !strings.HasSuffix(owner, "[]") { // the items of a slice belong to the thing before
				thing = owner
			}
		case "input", "payload", "document", "settings":
			// A game has one of each, so its name is of no account. One with no fields is none.
			thing, owner = kind, kind
			if field == "" && meaning == "" {
				continue
			}
		default:
			continue
		}
		if thing == "settings" {
			meaning, _, _ = strings.Cut(meaning, " of at most ") // only the host's are checked
		}
		lines[thing] = append(lines[thing], owner+"\t"+field+"\t"+hashed(meaning)+"\n")
	}
	things := map[string]string{}
	for thing, list := range lines {
		things[thing] = strings.Join(list, "")
	}
	return things
}

// hashed drops the options that say only how a thing is sent or drawn.
func hashed(meaning string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(meaning), func(word string) bool {
		key, _, _ := strings.Cut(word, "=")
		return slices.Contains([]string{"replicated", "view", "private", "owner", "team", "-", "snap", "cut", "rate", "burst"}, key)
	}), " ")
}

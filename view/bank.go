package view

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A SoundBank is a game's sounds by the names of their files. It plays them on a Frame's Speaker,
// as heard from its Camera, at volumes from 0 to 1. A name that it was not given is a panic.
type SoundBank struct{ sounds map[string]*Sound }

// LoadSoundBank decodes WAV files.
func LoadSoundBank(fsys fs.FS, names ...string) (*SoundBank, error) {
	sounds, err := LoadSounds(fsys, names...)
	if err != nil {
		return nil, err
	}
	return &SoundBank{sounds}, nil
}

// Play starts a sound that comes from nowhere, such as a menu's.
func (b *SoundBank) Play(f *Frame, name string, volume float64) {
	f.Speaker.Play(b.find(name), volume, 0)
}

// PlayAt starts a sound at a place. It is silent from two screen heights away.
func (b *SoundBank) PlayAt(f *Frame, name string, volume float64, at geom.Vec2) {
	f.Speaker.PlayAt(b.find(name), volume, &f.Camera, at)
}

// PlayOn starts a sound where an entity is drawn now. It is silent if the entity has no place.
func (b *SoundBank) PlayOn(f *Frame, name string, volume float64, e ecs.Entity) {
	sound := b.find(name)
	if at, ok := PlaceOf(f.Context, e); ok {
		f.Speaker.PlayAt(sound, volume, &f.Camera, at)
	}
}

func (b *SoundBank) find(name string) *Sound {
	sound := b.sounds[name]
	if sound == nil {
		panic(fmt.Sprintf("view: the bank has no sound %q; add it to LoadSoundBank, which was given %q", name, slices.Sorted(maps.Keys(b.sounds))))
	}
	return sound
}

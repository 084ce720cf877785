// Package accounts gives Rules what lasts from one match to the next: a typed document for each
// account, and leaderboards. The host keeps them in the store that play.Config.Store names.
//
// A player joins with their document. Rules ask for writes, which leave once their tick is
// confirmed, and later hear each one's outcome. All that the store says comes in a frame, so
// every peer and every replay sees the same. docs/accounts.md has the whole story.
package accounts

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/save"
)

// MaxDocument is the greatest size of a document's type, in bytes.
const MaxDocument = engine.MaxDocument

// Config says what a game keeps for each account, in a document of type D. D is plain data, as a
// component is, and holds no ecs.Entity. Its functions are called in Rules, ahead of every system.
type Config[D any] struct {
	// New is the document of a player who has none stored.
	New D
	// OnReload is required. It must put the player back as the document has them, since a write
	// of theirs has failed and what Rules made of it was never stored.
	OnReload func(c *foretick.Context, p foretick.PlayerID, document D)
	// OnOutcome hears once of each write, after any reload that its failure has caused.
	OnOutcome func(*foretick.Context, Outcome)
	// OnPage hears the answers to ReadPage and ReadRank.
	OnPage func(*foretick.Context, Page)
}

// Install has a game keep accounts.
func Install[D any](g *foretick.Game, c Config[D]) {
	d := (*engine.Game)(g).Def()
	switch {
	case d.Document != nil:
		panic("accounts: Install was called twice; a game has one type of document, so make the others its fields")
	case c.OnReload == nil:
		panic("accounts: Config.OnReload is missing; without it, a failed write would leave a player with what was never stored")
	}
	d.Document = compile[D](d)
	if err := d.Document.CheckValues(unsafe.Pointer(&c.New)); err != nil {
		panic(fmt.Sprintf("accounts: Config.New cannot be stored: %v", err))
	}
	config, _ := foretick.Attached[Config[D]](g)
	*config = c
	codec, _ := foretick.Attached[engine.DocumentCodec[*save.File]](g)
	*codec = newCodec[D](g)
	installInbox(g, inbox{
		reload:  func(ctx *foretick.Context, r engine.Reload) { c.OnReload(ctx, r.Player, open[D](ctx, r.Loaded)) },
		outcome: c.OnOutcome,
		page:    c.OnPage,
	})
}

func compile[D any](d *engine.Definition) *engine.Message {
	t := reflect.TypeFor[D]()
	if t.Size() > MaxDocument {
		panic(fmt.Sprintf("accounts: cannot use %s as a document: it takes %d bytes, over the limit of %d", layout.Name(t), t.Size(), MaxDocument))
	}
	m := d.Compile(t, "use as a document", schema.Plain)
	for i := range m.Fields {
		if f := &m.Fields[i]; f.Entity {
			panic(fmt.Sprintf("accounts: cannot use %s as a document: field %s is an entity, which lasts for one world; store what it stands for", m.Name, f.Name))
		}
	}
	return &m
}

func newCodec[D any](g *foretick.Game) engine.DocumentCodec[*save.File] {
	table := (*engine.Game)(g).Def().Document
	return engine.DocumentCodec[*save.File]{
		ToFile: func(e engine.Encoded) *save.File {
			var document D
			_ = table.Decode([]byte(e), unsafe.Pointer(&document)) // this build encoded it
			return save.OfGame(g, document)
		},
		FromFile: func(f *save.File) (engine.Encoded, error) {
			document, err := save.ResourceOf[D](g, f)
			return engine.Encoded(table.Encode(unsafe.Pointer(&document))), err
		},
	}
}

// DocumentOf is the document that a player joins with. That is Config.New on their first visit,
// and whenever they are not Kept.
func DocumentOf[D any](c *foretick.Context, j foretick.Join) D {
	return open[D](c, engine.DecodeLoaded(engine.Encoded(j.Document)))
}

func open[D any](c *foretick.Context, loaded engine.Loaded) (document D) {
	table := tableOf[D](c)
	if loaded.Stored && table.Decode([]byte(loaded.Document), unsafe.Pointer(&document)) == nil {
		return document
	}
	return engine.AttachedTo[Config[D]](loopOf(c).Def).New
}

// tableOf panics unless D is the game's document.
func tableOf[D any](c *foretick.Context) *engine.Message {
	table := loopOf(c).Def.Document
	switch t := reflect.TypeFor[D](); {
	case table == nil:
		panic("accounts: the game keeps none; call accounts.Install first")
	case table.Go != t:
		panic(fmt.Sprintf("accounts: the game's document is %s, not %s", table.Name, layout.Name(t)))
	}
	return table
}

func loopOf(c *foretick.Context) *engine.Loop { return (*engine.Context)(c).Loop() }

// rules returns the loop, or panics outside the Rules phase of a game that keeps accounts.
func rules(c *foretick.Context, call string) *engine.Loop {
	l := loopOf(c)
	l.Need(l.Phase == engine.Rules, call, "in the Rules phase")
	l.Need(l.Def.Document != nil, call, "in a game that has called accounts.Install")
	return l
}

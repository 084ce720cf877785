package main

import (
	"slices"
	"strings"
	"testing"
)

const (
	playPackage = `
-- m/net/play --
package play
type Session struct { From, To int }
func (s *Session) Close() {}
type Table[K, V any] struct{}
func (t Table[K, V]) Get(key K) {}
func Resource() {}
`
	library = `
-- m --
package m
import "m/internal/core"
type Spot = core.Place
const Most = 4
-- m/internal/core --
package core
type Place struct { X float64 }
func (p Place) Len() int { return 0 }
` + playPackage
)

// changed is the difference that replacing each old text with its new one makes to library.
func changed(t *testing.T, oldNew ...string) difference {
	t.Helper()
	d, err := described(t, strings.NewReplacer(oldNew...).Replace(library)).changesFrom(described(t, library).text())
	if err != nil || len(d.report.Changes) == 0 {
		t.Fatalf("replacing %q made %d changes (%v); want some", oldNew, len(d.report.Changes), err)
	}
	return d
}

// lacking is the names that an error lists.
func lacking(err error) []string {
	if err == nil {
		return nil
	}
	var names []string
	for _, span := range codeSpan.FindAllStringSubmatch(err.Error(), -1) {
		names = append(names, span[1])
	}
	return names
}

func TestABreakIsRecordedOnlyUnderItsPublicName(t *testing.T) {
	for _, c := range []struct {
		was, is           string
		accepted, refused []string // the first that is accepted is the one asked for
	}{
		{"Most = 4", "Most = 5", []string{"m.Most"}, []string{"Most", "m"}},
		{"Resource()", "Resource(n int)",
			[]string{"play.Resource", "play.Resource[T](file)"},
			[]string{"play.Resources", "replay.Resource", "play.Res", "play", "m/net/play"}},
		{"From, To", "To",
			[]string{"play.Session.From", "play.Session"},
			[]string{"play.Session.To", "play.Session.FromTick", "play.Sessions", "Session.From"}},
		{"Close()", "Shut()", []string{"play.Session.Close", "play.Session.Close()", "play.Session"}, []string{"play.Session.Shut"}},
		{"From, To int", "From, To int; cache []int", []string{"play.Session"}, []string{"play.Session.From"}},
		{"Get(key K)", "Put(key K)", []string{"play.Table.Get", "play.Table[K, V].Get", "play.Table"}, []string{"play.Get"}},
		{"X float64", "Y float64", []string{"m.Spot.X", "m.Spot"}, []string{"core.Place.X", "core.Place", "m.Place"}},
		{"Place) Len", "*Place) Len", []string{"m.Spot.Len", "m.Spot"}, []string{"core.Place.Len"}},
		{"import \"m/internal/core\"\ntype Spot = core.Place", "", []string{"m.Spot"}, []string{"core"}},
		{playPackage, "", []string{"m/net/play", "play"}, []string{"m/net", "play.Session"}},
	} {
		d := changed(t, c.was, c.is)
		for _, name := range c.accepted {
			if err := checkRecord(d, "## Unreleased\n- `"+name+"` changed.\n", true); err != nil {
				t.Errorf("%q to %q, named as %s: %v", c.was, c.is, name, err)
			}
		}
		for _, name := range c.refused {
			got := lacking(checkRecord(d, "## Unreleased\n- `"+name+"` changed.\n", true))
			if !slices.Equal(got, c.accepted[:1]) {
				t.Errorf("%q to %q, named as %s, lacks %q; want %q", c.was, c.is, name, got, c.accepted[:1])
			}
		}
	}
}

func TestOnlyTheFirstSectionNamesABreak(t *testing.T) {
	d := changed(t, "Most = 4", "Most = 5", "Close()", "Shut()")
	for changelog, want := range map[string]string{
		"": "m.Most play.Session.Close",
		"# Changelog\n`m.Most`\n## Unreleased\n`play.Session`\n":    "m.Most",
		"## Unreleased\n`m.Most`\n## 1.0\n`play.Session`\n":         "play.Session.Close",
		"## Unreleased\nm.Most and `play.Session`\n":                "m.Most",
		"## Unreleased\n```\n`m.Most`\n## x\n```\n`play.Session`\n": "m.Most",
		"## 2.0\r\n`m.Most`\r\n### Breaks\r\n`play.Session`\r\n":    "",
	} {
		if got := lacking(checkRecord(d, changelog, true)); strings.Join(got, " ") != want {
			t.Errorf("%q lacks %q; want %q", changelog, got, want)
		}
	}
}

func TestAStaleRecordFailsAndSaysWhatToRun(t *testing.T) {
	for name, d := range map[string]difference{
		"growth":      changed(t, "From, To", "From, To, Via"),
		"named break": changed(t, "Most = 4", "Most = 5"),
	} {
		err := checkRecord(d, "## Unreleased\n`m.Most`\n", false)
		if err == nil || !strings.Contains(err.Error(), recordCommand) || lacking(err) != nil {
			t.Errorf("%s: got %v; want only to be told to record it", name, err)
		}
	}
}

func TestABreakSinceTheReleaseIsNamedInANewerSection(t *testing.T) {
	d := changed(t, "Most = 4", "Most = 5")
	for _, c := range []struct{ then, now, want string }{
		{"", "## Unreleased\n## 1.1\n`m.Most`\n", ""},
		{"", "## Unreleased\n## 1.0 (abc1234)\n`m.Most`\n", "m.Most"},
		{"## 1.0\n", "## Unreleased\n## 1.1\n`m.Most`\n## 1.0\n", ""},
		{"## 1.0\n", "## Unreleased\n## 1.0\n`m.Most`\n", "m.Most"},
		{"## Unreleased\n## 1.0\n", "## Unreleased\n`m.Most`\n## 1.0\n", ""},
	} {
		got := lacking(checkRelease(d, c.now, release{commit: "abc1234", changelog: c.then}))
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q, released as %q, lacks %q; want %q", c.now, c.then, got, c.want)
		}
	}
}

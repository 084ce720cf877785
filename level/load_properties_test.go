package level

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAnOverrideReplacesTheWholeProperty(t *testing.T) {
	const (
		three = `<property name="p" type="list"><item value="a"/><item value="b"/><item value="c"/></property>`
		class = `<property name="p" type="class"><properties><property name="x" value="1"/><property name="y" value="2"/></properties></property>`
		plain = `<property name="p" value="plain"/>`
	)
	overrides := map[string]Properties{
		`<property name="p" type="list"><item value="z"/></property>`:           {{"p.0", "z"}},
		`<property name="p" type="list"/>`:                                      nil,
		`<property name="p" type="class"/>`:                                     nil,
		`<property name="p" value="text"/>`:                                     {{"p", "text"}},
		`<property name="p" type="class">` + property("y", "9") + `</property>`: {{"p.y", "9"}},
	}
	// Each of these overrides those after it.
	owners := []string{"OBJECT", "TEMPLATE", "TILE", "LAYER", "GROUP"}
	text := tmx(`<tileset firstgid="1" tilewidth="10" tileheight="10"><tile id="0"><properties>TILE</properties></tile></tileset>
		<group><properties>GROUP</properties><objectgroup><properties>LAYER</properties>
		<object gid="1" template="t.tx"><properties>OBJECT</properties></object></objectgroup></group>`)
	const template = `<template><object><properties>TEMPLATE</properties></object></template>`
	for i, near := range owners {
		for _, far := range owners[i+1:] {
			for override, want := range overrides {
				for _, base := range []string{three, class, plain} {
					fill := strings.NewReplacer(near, override, far, base)
					got := mustLoad(t, fill.Replace(text), "maps/t.tx", fill.Replace(template)).Layers()[0].Objects[0].Properties
					if !cmp.Equal(got, want) {
						t.Errorf("%s with %s over %s with %s: got %v; want %v", near, override, far, base, got, want)
					}
				}
			}
		}
	}
}

func TestADotInANameMakesNoMember(t *testing.T) {
	l := mustLoad(t, objects(property("door.speed", "2")+`<object>`+property("door", "oak")+`</object>`))
	if diff := cmp.Diff(Properties{{"door", "oak"}, {"door.speed", "2"}}, l.Layers()[0].Objects[0].Properties); diff != "" {
		t.Error(diff)
	}
}

func TestListsInTheKeyedFormOfJSON(t *testing.T) {
	for list, want := range map[string]Properties{
		`["key",3,1.50,true]`:              {{"p.0", "key"}, {"p.1", "3"}, {"p.2", "1.5"}, {"p.3", "true"}},
		`[[1],[],{"kind":"ammo"}]`:         {{"p.0.0", "1"}, {"p.2.kind", "ammo"}},
		`[{"type":"sword","value":5}]`:     {{"p.0.type", "sword"}, {"p.0.value", "5"}},
		`[{"name":"gem","value":5}]`:       {{"p.0.name", "gem"}, {"p.0.value", "5"}},
		`[{"type":"int","value":5}]`:       {{"p.0", "5"}},
		`[{"type":"int","value":5,"n":1}]`: {{"p.0.n", "1"}, {"p.0.type", "int"}, {"p.0.value", "5"}},
		`{"bag":[{"value":5}]}`:            {{"p.bag.0.value", "5"}},
	} {
		text := strings.Replace(tmj(""), `"layers"`, `"properties":{"p":`+list+`},"propertytypes":{"p":"list"},"layers"`, 1)
		if got := mustLoad(t, text).Properties(); !cmp.Equal(got, want) {
			t.Errorf("%s: got %v; want %v", list, got, want)
		}
	}
}

package level

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/foretick/foretick/geom"
)

const (
	richXML = `<map orientation="orthogonal" width="20" height="20" tilewidth="10" tileheight="10">` + sheet + `<objectgroup>
	<object id="1" type="door" x="50" y="50" width="20" height="10" rotation="90"><properties>
		<property name="speed" type="float" value="1.50"/><property name="locked" type="bool" value="true"/>
		<property name="note">two
lines</property>
		<property name="key" type="class"><properties><property name="id" type="int" value="3"/></properties></property>
	</properties></object>
	<object id="2" class="spawn" x="10" y="20"><point/></object>
	<object id="3" type="wall" x="100" y="100"><polygon points="0,0 20,0 0,40"/></object>
	<object id="4" type="wall" x="150" y="10" width="10" height="20"><ellipse/></object>
	<object id="5" gid="2" x="30" y="30" opacity="0.5" visible="0"/></objectgroup></map>`
	richJSON = `{"orientation":"orthogonal","width":20,"height":20,"tilewidth":10,"tileheight":10,
	"tilesets":[{"firstgid":1,"name":"s","tilewidth":10,"tileheight":10,"columns":2,"image":"s.png"}],"layers":[{"type":"objectgroup","objects":[
	{"id":1,"type":"door","x":50,"y":50,"width":20,"height":10,"rotation":90,"properties":[
		{"name":"speed","type":"float","value":1.5},{"name":"locked","type":"bool","value":true},
		{"name":"note","value":"two\nlines"},{"name":"key","type":"class","value":{"id":3}}]},
	{"id":2,"class":"spawn","x":10,"y":20,"point":true},
	{"id":3,"type":"wall","x":100,"y":100,"polygon":[{"x":0,"y":0},{"x":20,"y":0},{"x":0,"y":40}]},
	{"id":4,"type":"wall","x":150,"y":10,"width":10,"height":20,"ellipse":true},
	{"id":5,"gid":2,"x":30,"y":30,"opacity":0.5,"visible":false}]}]}`
	templateXML = `<template><tileset firstgid="1" source="../sets/s.tsx"/><object name="kit" opacity="0.25" type="pickup" gid="2147483650" width="20" height="20">
	<properties><property name="kind" value="ammo"/><property name="amount" value="5"/></properties></object></template>`
	templateJSON = `{"type":"template","tileset":{"firstgid":1,"source":"../sets/s.tsx"},"object":{"name":"kit","opacity":0.25,"type":"pickup","gid":2147483650,
	"width":20,"height":20,"properties":[{"name":"kind","value":"ammo"},{"name":"amount","value":"5"}]}}`
)

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func TestObjects(t *testing.T) {
	want := []Object{
		{ID: 1, Class: "door", Shape: Rectangle, Center: xy(4.5, 6), Origin: xy(5, 5), Opacity: 1, Size: xy(2, 1), Yaw: math.Pi / 2, Visible: true,
			Properties: Properties{{"key.id", "3"}, {"locked", "true"}, {"note", "two\nlines"}, {"speed", "1.5"}}},
		{ID: 2, Class: "spawn", Shape: Point, Center: xy(1, 2), Origin: xy(1, 2), Opacity: 1, Visible: true},
		{ID: 3, Class: "wall", Shape: Polygon, Center: xy(11, 12), Origin: xy(10, 10), Opacity: 1, Size: xy(2, 4), Points: []geom.Vec2{xy(10, 10), xy(12, 10), xy(10, 14)}, Visible: true},
		{ID: 4, Class: "wall", Shape: Ellipse, Center: xy(15.5, 2), Origin: xy(15, 1), Opacity: 1, Size: xy(1, 2), Visible: true},
		{ID: 5, Shape: Rectangle, Center: xy(3.5, 2.5), Origin: xy(3, 3), Opacity: 0.5, Size: xy(1, 1), Tile: 2},
	}
	for _, text := range []string{richXML, richJSON} {
		l := mustLoad(t, text)
		if diff := cmp.Diff(want, l.Layers()[0].Objects, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Error(diff)
		}
		p := l.Objects("door")[0].Properties
		if p.Float("speed", 0) != 1.5 || p.Float("note", 7) != 7 || !p.Bool("locked", false) || !p.Bool("absent", true) {
			t.Errorf("misread %v", p)
		}
		if l.Playable() != nil || l.Spawns()[0].Pos != xy(1, 2).WithZ(0) {
			t.Errorf("spawns %v", l.Spawns())
		}
	}
}

func TestTemplates(t *testing.T) {
	want := []Object{{ID: 9, Name: "kit", Class: "pickup", Shape: Rectangle, Center: xy(5, 5), Size: xy(4, 2), Tile: 12 | FlipX,
		Origin: xy(5, 5), Opacity: 0.25, Visible: true, Properties: Properties{{"amount", "5"}, {"kind", "health"}}}}
	text := tmx(sheet + `<tileset firstgid="11" source="../sets/s.tsx"/><objectgroup>
		<object id="9" template="t.tx" x="50" y="50" width="40">` + property("kind", "health") + `</object></objectgroup>`)
	centred := strings.Replace(sheet, "name=", `objectalignment="center" name=`, 1)
	for _, template := range []string{templateXML, templateJSON} {
		if diff := cmp.Diff(want, mustLoad(t, text, "maps/t.tx", template, "sets/s.tsx", centred).Objects("pickup")); diff != "" {
			t.Error(diff)
		}
	}
}

package level

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatIsIgnoredIsNamed(t *testing.T) {
	const inXML = `<map orientation="orthogonal" renderorder="spiral" class="town" backgroundcolor="#102030" gravity="9"
		width="2" height="2" tilewidth="10" tileheight="10">
		<tileset firstgid="1" name="s" fillmode="preserve-aspect-fit"><image source="s.svg"/><wangsets/>
			<properties><property name="a" value="b"/></properties>
			<tile id="3"><animation><frame tileid="0"/></animation></tile>
			<tile id="4"><objectgroup offsetx="2"><object id="1" sparkle="1"/></objectgroup></tile></tileset>
		<group name="g" mode="add"><imagelayer name="sky" repeatx="1"/><layer name="far" parallaxx="0.5" parallaxy="0.5" x="2"/><fog/></group>
		<objectgroup name="near" parallaxy="2"><object id="7"><text>Hello</text></object><object template="t"/></objectgroup></map>`
	const inJSON = `{"orientation":"orthogonal","renderorder":"spiral","class":"town","backgroundcolor":"#102030","gravity":9,
		"width":2,"height":2,"tilewidth":10,"tileheight":10,
		"tilesets":[{"firstgid":1,"name":"s","fillmode":"preserve-aspect-fit","image":"s.svg","wangsets":[{"name":"w"}],
			"properties":[{"name":"a","value":"b"}],
			"tiles":[{"id":3,"animation":[{"tileid":0}]},{"id":4,"objectgroup":{"offsetx":2,"objects":[{"id":1,"sparkle":true}]}}]}],
		"layers":[{"type":"group","name":"g","mode":"add","layers":[{"type":"imagelayer","name":"sky","repeatx":true},
			{"type":"tilelayer","name":"far","parallaxx":0.5,"parallaxy":0.5,"x":2},{"type":"fog"}]},
			{"type":"objectgroup","name":"near","parallaxy":2,"objects":[{"id":7,"text":{"text":"Hello"}},{"template":"t"}]}]}`
	const template = `<template><object><properties><property name="p" type="class" propertytype="Lock"/></properties></object></template>`
	want := []string{
		`"fog", in layer "g"`,
		`"gravity", in map`,
		`"offsetx", in tileset "s": tile 4`,
		`"sparkle", in tileset "s": tile 4: object 1`,
		`a layer's x or y, in layer "far"`,
		`an image that is not a PNG, JPEG, GIF or BMP, in tileset "s"`,
		`background colour, in map`,
		`blend mode, in layer "g"`,
		`fill mode, in tileset "s"`,
		`image layer, in layer "sky"`,
		`parallax, in layer "far" and 1 more`,
		`renderorder "spiral", in map`,
		`terrain, in tileset "s"`,
		`the class of a map, a tileset or a collision group, in map`,
		`the defaults of a class property, which only the project file holds, in template "t"`,
		`the properties of a tileset or a collision group, in tileset "s"`,
		`the text of a text object, in layer "near": object 7`,
		`tile animation, in tileset "s": tile 3`,
	}
	for _, text := range []string{inXML, inJSON} {
		if diff := cmp.Diff(want, mustLoad(t, text, "maps/t", template, "maps/s.svg", "<svg/>").Ignored()); diff != "" {
			t.Errorf("%.10s: %s", text, diff)
		}
	}
	stored := mustLoad(t, tmx(`<tileset firstgid="1"><image format="png"><data encoding="base64">AAAA</data></image></tileset>`))
	if diff := cmp.Diff([]string{`an image stored inside the file, in tileset ""`}, stored.Ignored()); diff != "" {
		t.Error(diff)
	}
}

func TestWhatChangesNothingIsNotNamed(t *testing.T) {
	for _, text := range append(tileForms()[:2],
		tmx(`<editorsettings><export format="json"/></editorsettings><objectgroup id="1" color="#ff0000" locked="1" parallaxx="1" draworder="index"/>`),
		strings.Replace(tmx(""), "<map", `<map xmlns="x" xmlns:xsi="y" xsi:schemaLocation="z" version="1.10" nextobjectid="4"`, 1),
		tmj(`{"type":"tilelayer","id":1,"x":0,"y":0.0,"startx":-16,"mode":"normal","future":[ ],"class":""}`),
	) {
		if got := mustLoad(t, text).Ignored(); got != nil {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestTheListOfWhatIsIgnoredIsBounded(t *testing.T) {
	var body strings.Builder
	for i := range 2 * maxOmissions {
		fmt.Fprintf(&body, "<e%d/>", i)
	}
	if got := mustLoad(t, tmx(body.String())).Ignored(); len(got) != maxOmissions+1 || !strings.Contains(got[maxOmissions], "other features") {
		t.Errorf("got %d lines: %q", len(got), got)
	}
}

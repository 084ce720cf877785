package main

import "testing"

func TestMapListsClassesAndMissingImages(t *testing.T) {
	path := write(t, "yard.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="gone.png" width="8" height="8"/></tileset>
<layer width="1" height="1"><data encoding="csv">1</data></layer>
<objectgroup><object type="wall"/><object type="wal"/><object type="wall"/></objectgroup></map>`)
	expect(t, exitOK, []string{"map", path}, `"wal": 1`, `"wall": 2`, `missing image  "gone.png"`)
}

func TestMapNamesWhatIsIgnored(t *testing.T) {
	path := write(t, "yard.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<imagelayer name="sky"/><objectgroup name="hills" parallaxx="0.5"/></map>`)
	expect(t, exitOK, []string{"map", path}, "ignored", `image layer, in layer "sky"`, `parallax, in layer "hills"`)
	expect(t, exitOK, []string{"map", "-json", path}, `"ignored": [`, `"parallax, in layer \"hills\""`)
}

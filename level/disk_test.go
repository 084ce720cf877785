package level

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAMapIsTheSameFromEveryWorkingDirectory(t *testing.T) {
	root := t.TempDir()
	// The tileset and the image are each reached by a second path, which leaves maps and comes back.
	second := strings.NewReplacer(`"1"`, `"11"`, "s.png", "../maps/s.png").Replace(sheet)
	files := fstest.MapFS{
		"maps/m.tmx":     {Data: []byte(tmx(`<tileset firstgid="1" source="s.tsx"/>` + second + `<objectgroup><object template="../kit/t.tx"/></objectgroup>`))},
		"maps/s.tsx":     {Data: []byte(sheet)},
		"maps/s.png":     {Data: []byte(pngFile(t))},
		"maps/old/notes": {},
		"kit/t.tx":       {Data: []byte(strings.Replace(templateXML, "../sets/", "../maps/", 1))},
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	want, err := Load(files, "maps/m.tmx")
	if err != nil {
		t.Fatal(err)
	}
	paths := map[string]string{".": "./maps/m.tmx", "maps": "m.tmx", "maps/old": "../m.tmx", "kit": filepath.Join(root, "maps", "m.tmx")}
	// Windows lets few users make a link.
	if os.Symlink(filepath.Join(root, "maps"), filepath.Join(root, "kit", "link")) == nil {
		paths["kit/link"] = "m.tmx"
	}
	for dir, path := range paths {
		t.Chdir(filepath.Join(root, dir))
		if got, err := Read(path); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("from %s it differs, with error %v", dir, err)
		}
	}
}

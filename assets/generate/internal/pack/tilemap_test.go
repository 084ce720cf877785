package pack

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick/assets/generate/internal/paint"
)

func ExampleFiles_Map() {
	m, files := NewMap(2, 2), Files{}
	ground := m.Layer("ground")
	ground.Fill(paint.Disc(0.5, 0.5, 0.4), paint.White)
	ground.Fill(paint.Disc(1.5, 1.5, 0.4), paint.White)
	err := files.Map("dots", m)
	fmt.Println(strings.Contains(string(files["maps/dots.tmx"]), "1,0,\n0,1"), err)
	// Output: true <nil>
}

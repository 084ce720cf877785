package tiled

import "fmt"

func ExampleParse() {
	m, err := Parse[Map]([]byte(`{"layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [7, 0]}]}`), "map")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(m.Layers[0].Pieces()[0].Cells())
	// Output: [7 0] <nil>
}

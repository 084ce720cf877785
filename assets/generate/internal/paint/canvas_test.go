package paint

import "fmt"

func Example() {
	c := New(8, 8, 8)
	c.At(0.5, 0.5, 0).Fill(Disc(0, 0, 0.4), 0xff8000)
	fmt.Println(c.Image.At(4, 4), c.Image.At(0, 0))
	// Output: {255 128 0 255} {0 0 0 0}
}

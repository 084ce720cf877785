package components_test

import (
	"fmt"

	"github.com/foretick/foretick/components"
)

func ExampleCleanText() {
	fmt.Println(components.CleanText("good\ngame\u202e 🇳🇿🇯🇵", 24))
	// Output: good game 🇳🇿
}

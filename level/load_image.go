package level

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path"
	"strings"

	"github.com/foretick/foretick/level/internal/tiled"
)

// An imageKey tells images apart. One file under two colour keys is two images.
type imageKey struct {
	identity    string
	transparent color.NRGBA // zero for none
}

type imageFile struct {
	name string
	size image.Point // zero if the file is missing
}

// addImage embeds an image if it is there, and returns its name and size.
func (ld *loader) addImage(from, place string, raw tiled.Picture) (name string, size image.Point, err error) {
	source, width, height := raw.File()
	if source == "" {
		return "", size, nil
	}
	transparent, err := parseColor(raw.ColorKey(), color.NRGBA{})
	if err != nil {
		return "", size, fmt.Errorf("the transparent colour %w", err)
	}
	file := beside(from, source)
	key := imageKey{ld.identify(file), transparent}
	known, ok := ld.imageFiles[key]
	if !ok {
		if known, err = ld.embed(file, place, transparent); err != nil {
			return "", size, err
		}
		ld.imageFiles[key] = known
	}
	return known.name, cmp.Or(image.Pt(width, height), known.size), nil
}

// embed leaves out a file that is not an image, so a map cannot make a host send other files.
func (ld *loader) embed(file, place string, transparent color.NRGBA) (imageFile, error) {
	name := ld.newImageName(file)
	data, err := ld.read(file)
	if ld.bytesRead > maxFileBytes {
		return imageFile{}, err
	}
	if err != nil {
		return imageFile{name: name}, nil
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		ld.ignored.add(place, "an image that is not a PNG, JPEG, GIF or BMP")
		return imageFile{name: name}, nil
	}
	// build checks this too, but only after a colour key has had the image decoded.
	ld.pixelCount += float64(float64(config.Width) * float64(config.Height))
	if ld.pixelCount > maxImagePixels {
		return imageFile{}, overLimit("pixels of images", maxImagePixels)
	}
	if transparent != (color.NRGBA{}) {
		if data, err = keyOut(data, transparent); err != nil {
			return imageFile{}, fmt.Errorf("image %.80q: %w", name, err)
		}
	}
	ld.images = append(ld.images, picture{name, data})
	return imageFile{name, image.Pt(config.Width, config.Height)}, nil
}

func (ld *loader) newImageName(file string) string {
	name := plainName(path.Base(file))
	ld.nameCount[name]++
	if n := ld.nameCount[name]; n > 1 {
		return fmt.Sprintf("%s~%d", name, n)
	}
	return name
}

// keyOut returns an image file as a PNG in which one colour is transparent, so
// that whatever draws it need know nothing of colour keys.
func keyOut(file []byte, transparent color.NRGBA) ([]byte, error) {
	keyed, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	clean := image.NewNRGBA(image.Rectangle{Max: keyed.Bounds().Max})
	draw.Draw(clean, clean.Rect, keyed, image.Point{}, draw.Src)
	for y := range clean.Rect.Dy() {
		for x := range clean.Rect.Dx() {
			if clean.NRGBAAt(x, y) == transparent {
				clean.SetNRGBA(x, y, color.NRGBA{})
			}
		}
	}
	var out bytes.Buffer
	err = png.Encode(&out, clean)
	return out.Bytes(), err
}

// plainName replaces whatever could make a name into a path.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:`, r) {
			return '_'
		}
		return r
	}, strings.ReplaceAll(name, "..", "__"))
}

package tiled

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
)

// A Mark is a flag that JSON writes as true and XML as an empty element.
type Mark bool

// UnmarshalXML implements xml.Unmarshaler.
func (m *Mark) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*m = true
	return d.Skip()
}

// A Point is a position in pixels.
type Point struct {
	X float64 `xml:"x,attr" json:"x"`
	Y float64 `xml:"y,attr" json:"y"`
}

// Points are the corners of a polygon or a polyline.
type Points []Point

// UnmarshalXML implements xml.Unmarshaler.
func (p *Points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		xs, ys, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(xs, 64)
		y, errY := strconv.ParseFloat(ys, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("point %.40q is not of the form x,y", pair)
		}
		*p = append(*p, Point{x, y})
	}
	return nil
}

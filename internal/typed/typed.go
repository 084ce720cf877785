// Package typed reads the JSON files that people type, and says on which line a mistake is.
package typed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds such a file, in bytes.
const MaxSize = 1 << 20

// Read gives a file as UTF-8, whichever byte-order mark an editor has put on it.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if len(text) > MaxSize {
		return nil, errors.New("it is over 1 MiB")
	}
	return text, err
}

// CheckText refuses a file in another encoding.
func CheckText(text []byte) error {
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8; save it as that")
	}
	return nil
}

// AtLine says on which line of text an offset is.
func AtLine(text []byte, offset int64, err error) error {
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(offset), len(text))], []byte("\n")), err)
}

// ExplainSyntax rewords the error for text that is not JSON, and leaves any other as it is.
func ExplainSyntax(text []byte, err error) error {
	bad, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("it is empty or cut short")
	case !ok:
		return err
	case errors.Is(bad, jsontext.ErrDuplicateName):
		return AtLine(text, bad.ByteOffset, fmt.Errorf("the key %q is given twice", bad.JSONPointer.LastToken()))
	}
	switch rest := text[min(int(bad.ByteOffset), len(text)):]; {
	case bytes.HasPrefix(rest, []byte(",")):
		return AtLine(text, bad.ByteOffset, fmt.Errorf("%w; JSON allows no comma after the last item", bad.Err))
	case bytes.HasPrefix(rest, []byte("/")), bytes.HasPrefix(rest, []byte("#")):
		return AtLine(text, bad.ByteOffset, fmt.Errorf("%w; JSON allows no comments", bad.Err))
	}
	return AtLine(text, bad.ByteOffset, bad.Err)
}

package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/vet"
)

func vetCommand(*flag.FlagSet) action {
	return func(ctx context.Context, patterns string, out output) error {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		findings, err := vet.Check(ctx, dir, strings.Split(patterns, argumentSeparator)...)
		if err != nil {
			return err
		}
		for _, f := range findings {
			if near, err := filepath.Rel(dir, f.File); err == nil && filepath.IsLocal(near) {
				f.File = near
			}
			fmt.Fprintln(out, f)
		}
		if len(findings) > 0 {
			return fmt.Errorf("vet found %d; mend each, or waive its line with //foretick:allow and a reason", len(findings))
		}
		return nil
	}
}

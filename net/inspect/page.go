package inspect

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed page
var pageFiles embed.FS

// A page is one document, since every request needs the key. Its policy lets nothing run but its own script.
type page struct{ html, policy string }

var assembled = sync.OnceValue(func() page {
	script, style := joined("page/*.js")+"start();\n", joined("page/*.css")
	html := strings.NewReplacer("/* script */", script, "/* style */", style).Replace(joined("page/index.html"))
	const policy = "default-src 'none'; connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'; script-src '%s'; style-src '%s'"
	return page{html, fmt.Sprintf(policy, digest(script), digest(style))}
})

// joined gives the embedded files that match a pattern, in order of name. A browser hashes
// them with plain line ends, whatever a checkout has made of those.
func joined(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(pageFiles, pattern)
	for _, name := range names {
		text, _ := pageFiles.ReadFile(name)
		all.Write(text)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", assembled().policy)
	_, _ = w.Write([]byte(assembled().html)) // the browser has gone
}

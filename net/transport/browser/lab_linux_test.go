package browser_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick/net/internal/netlab"
)

// Firefox calls out to its maker's services, and WebRTC sends multicast, so both run only in a lab.
// No DevTools reach a browser there: its page plays by itself, and its console is its output.

var (
	firefoxPath = flag.String("firefox", "", "with -chromium: run the Firefox tests with this `program`")
	labBuild    = flag.String("lab-build", "", "the `directory` of the page, for a test that runs itself again in a lab")
)

// labScript spares the cores: in software a frame of triangles can take a second, and nobody listens.
// It also has Firefox write the console's lines as they are, and a page leave once it finds leaveFile.
const labScript = `<script>
	WebGL2RenderingContext.prototype.drawElements = () => {};
	delete window.AudioContext;
	if (window.dump) console.log = (line) => dump(line + "\n");
	if (location.hash === "#leaves") setInterval(async () => (await fetch("` + leaveFile + `")).ok && location.replace("about:blank"), 200);
</script>`

const leaveFile = "leave.txt"

// buildForLab returns the directory of Urban DM's page. It is built outside the lab, which has no way to modules.
func buildForLab(t *testing.T) string {
	if *labBuild != "" {
		return *labBuild
	}
	dir := t.TempDir() // a copy, since other tests share the build
	if err := os.CopyFS(dir, os.DirFS(build(t, "urban-dm"))); err != nil {
		t.Fatal(err)
	}
	index := filepath.Join(dir, "index.html")
	page, err := os.ReadFile(index)
	if err == nil {
		err = os.WriteFile(index, bytes.Replace(page, []byte("<script"), []byte(labScript+"<script"), 1), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// enterLab is as netlab.Enter.
func enterLab(t *testing.T, dir string) *netlab.Lab {
	return netlab.Enter(t, "-chromium="+*chromiumPath, "-firefox="+*firefoxPath, "-lab-build="+dir)
}

// A commander prepares a program to run somewhere in the lab.
type commander func(program string, args ...string) *exec.Cmd

func startChromium(t *testing.T, command commander, url string) *netlab.Process {
	// In a lab the user is always root, for whom Chromium has no sandbox.
	return netlab.Start(t, command(*chromiumPath, "--headless", "--no-sandbox", "--user-data-dir="+t.TempDir(), "--no-first-run",
		"--remote-debugging-port=0", "--enable-logging=stderr", "--mute-audio", "--no-proxy-server", "--disable-dev-shm-usage",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--window-size=320,240", url))
}

const firefoxPreferences = `
user_pref("browser.dom.window.dump.enabled", true);
user_pref("webgl.force-enabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.manage-offline-status", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
`

func needFirefox(t *testing.T) {
	if *firefoxPath == "" {
		t.Skip("add -firefox firefox-esr to run the Firefox tests")
	}
}

func startFirefox(t *testing.T, command commander, url string) *netlab.Process {
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666); err != nil {
		t.Fatal(err)
	}
	// Headless, it has no WebGL.
	c := command("xvfb-run", "-a", "-s", "-screen 0 480x360x24", *firefoxPath, "--no-remote", "--profile", profile, url)
	c.Env = append(os.Environ(), "HOME="+profile, "TMPDIR="+profile)
	return netlab.Start(t, c)
}

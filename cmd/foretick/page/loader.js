// Fetches the game, turns the page's address into its command line, and covers
// the window until the game draws and after it has exited.
"use strict";

(() => {
  // What an address may set, after "?" or, to keep it out of a server's logs, after "#".
  const flags = ["name", "password", "token", "pin", "directory", "region", "mode", "model", "players", "bots", "local", "device",
    "spectate", "autoplay", "behave", "overlay", "direct", "link", "for"];

  const [cover, status, progress, again] = ["cover", "status", "progress", "again"].map((id) => document.getElementById(id));
  const setting = (name) => document.querySelector(`meta[name="foretick-${name}"]`).content;
  const megabytes = (n) => (n / 1e6).toFixed(1);

  function end(words, failed) {
    status.textContent = words;
    status.className = failed ? "failed" : "";
    again.textContent = failed ? "Try again" : "Play again";
    cover.hidden = again.hidden = false;
    progress.hidden = true;
    document.exitPointerLock?.();
  }

  async function download() {
    const response = await fetch("game.wasm.gz");
    if (!response.ok) throw new Error(`game.wasm.gz: ${response.status} ${response.statusText}`);
    const chunks = [], total = Number(setting("bytes")), reader = response.body.getReader();
    for (let loaded = 0, r; !(r = await reader.read()).done;) {
      chunks.push(r.value);
      loaded = Math.min(loaded + r.value.length, total);
      progress.value = loaded / total;
      status.textContent = `Loading: ${megabytes(loaded)} of ${megabytes(total)} MB`;
    }
    // Some hosts unpack it on the way.
    const file = new Blob(chunks), packed = new Uint8Array(await file.slice(0, 1).arrayBuffer())[0] === 0x1f;
    return new Response(packed ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file).arrayBuffer();
  }

  async function commandLine() {
    const given = new URLSearchParams(location.search.slice(1) + "&" + location.hash.slice(1));
    const args = flags.filter((f) => given.has(f)).map((f) => (given.get(f) ? `-${f}=${given.get(f)}` : `-${f}`));
    args.push("-report=-");
    if (given.has("relay")) return [...args, `-relay=${given.get("relay")}`, ...(given.has("code") ? ["join", "--", given.get("code")] : ["host"])];
    let server = given.get("server") || setting("server");
    if (!server && given.has("directory")) return [...args, "join"];
    if (!server && !given.has("offline")) {
      // A host of static files has no offer to make.
      const offer = await fetch("foretick/v1/offer", { cache: "no-store" });
      if (offer.headers.get("Content-Type") === "application/json" || offer.status >= 500) server = new URL(".", location.href).href;
    }
    return server && !given.has("offline") ? [...args, "join", "--", server] : args;
  }

  async function run() {
    const go = new Go();
    const [args, { instance }] = await Promise.all([commandLine(), download().then((code) => WebAssembly.instantiate(code, go.importObject))]);
    status.textContent = args.includes("join") ? "Connecting" : "Starting";
    progress.removeAttribute("value");

    // A failure is the last line on standard error that is neither a log's nor a hint, or a panic's first.
    let cause = "", panicked = false;
    const write = globalThis.fs.writeSync, decoder = new TextDecoder();
    globalThis.fs.writeSync = (fd, bytes) => {
      const text = fd === 2 ? decoder.decode(bytes) : "";
      if (panicked ? !cause.includes("\n") : text && !text.startsWith("time=")) cause = panicked ? cause + text : text;
      panicked ||= text.startsWith("panic: ");
      return write.call(globalThis.fs, fd, bytes);
    };
    go.argv = ["game", ...args];
    go.exit = (code) => end(code ? cause.split("\n")[0] || `The game stopped with status ${code}.` : "You have left the game.", code !== 0);
    addEventListener("foretick-show", () => {
      cover.hidden = true;
      document.querySelector("canvas")?.focus();
    });
    await go.run(instance);
  }

  again.onclick = () => location.reload();
  run().catch((e) => end(`The game could not start: ${e.message}`, true));
})();

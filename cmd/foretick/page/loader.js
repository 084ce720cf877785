// Fetches the game, turns the page's address into its command line, and covers the window until the
// game draws and after it has exited. It also asks for the player's name, and shows a room's link to send.
"use strict";

(() => {
  // What an address may set, after "?" or, to keep it out of a server's logs, after "#".
  const values = ["password", "token", "pin", "directory", "region", "match", "mode", "model", "players", "bots", "local",
    "device", "behave", "link", "for"];
  const switches = ["spectate", "autoplay", "overlay", "direct"];
  // A form writes a space as "+", but only after "?".
  const given = new URLSearchParams(location.search.slice(1) + "&" + location.hash.slice(1).replaceAll("+", "%2B"));
  const isOn = (name) => given.has(name) && !["0", "false"].includes(given.get(name));

  const part = (id) => document.getElementById(id);
  const [cover, status, progress, again, invite] = ["cover", "status", "progress", "again", "invite"].map(part);
  const setting = (name) => document.querySelector(`meta[name="foretick-${name}"]`).content;
  const megabytes = (n) => (n / 1e6).toFixed(1);
  const focusGame = () => document.querySelector("canvas")?.focus();

  const say = (words) => again.hidden && (status.textContent = words);

  function end(words, failed) {
    status.textContent = words.charAt(0).toUpperCase() + words.slice(1);
    status.className = failed ? "failed" : "";
    again.textContent = failed ? "Try again" : "Play again";
    cover.hidden = again.hidden = false;
    progress.hidden = invite.hidden = part("naming").hidden = true;
    document.exitPointerLock?.();
    part("host").hidden = !failed || !given.get("code");
    again.focus();
  }

  // A browser may refuse a page its storage, which then forgets the name.
  function keptName(name) {
    try {
      if (name !== undefined) localStorage.setItem("foretick/name", name);
      return localStorage.getItem("foretick/name");
    } catch {
      return null;
    }
  }

  async function playerName() {
    const named = given.get("name");
    if (named && keptName() === null) keptName(named);
    if (named !== null || keptName() !== null) return named || keptName() || "";
    if (isOn("spectate") || isOn("autoplay")) return "";
    part("naming").hidden = false;
    part("name").focus();
    await new Promise((sent) => (part("naming").onsubmit = (e) => sent(e.preventDefault())));
    part("naming").hidden = true;
    keptName(part("name").value);
    return part("name").value;
  }

  // The menu's name must outlast a reload, so it takes the place of one in the address.
  function rename(name) {
    keptName(name);
    const without = (s) => s.slice(1).split("&").filter((pair) => pair.split("=")[0] !== "name").join("&");
    history.replaceState(null, "", Object.assign(new URL(location.href), { search: without(location.search), hash: without(location.hash) }));
  }

  async function download() {
    const response = await fetch("game.wasm.gz");
    if (!response.ok) throw new Error(`game.wasm.gz: ${response.status} ${response.statusText}`);
    const chunks = [], total = Number(setting("bytes")), reader = response.body.getReader();
    for (let loaded = 0, r; !(r = await reader.read()).done;) {
      chunks.push(r.value);
      loaded = Math.min(loaded + r.value.length, total);
      progress.value = loaded / total;
      say(`Loading: ${megabytes(loaded)} of ${megabytes(total)} MB`);
    }
    // Some hosts unpack it on the way.
    const file = new Blob(chunks), packed = new Uint8Array(await file.slice(0, 1).arrayBuffer())[0] === 0x1f;
    return new Response(packed ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file).arrayBuffer();
  }

  // What the page's own host is: a "server", a "relay", or nothing, for a host of static files.
  async function ownHost() {
    const offer = await fetch("foretick/v1/offer", { cache: "no-store" }).catch(() => null);
    if (!offer || offer.status >= 500) return "server"; // which the game tries again
    if (offer.headers.get("Content-Type") === "application/json") return (await offer.json()).relay ? "relay" : "server";
  }

  // Each value is joined to its flag, or follows "--", so that none can be taken for a flag.
  async function command() {
    if (isOn("offline")) return [];
    const here = new URL(".", location.href).href, wantsRoom = isOn("host") || given.get("code");
    const server = !wantsRoom && (given.get("server") || setting("server"));
    const inRoom = (relay) => [`-relay=${relay}`, ...(given.get("code") ? ["join", "--", given.get("code")] : ["host"])];
    if (given.get("relay")) return inRoom(given.get("relay"));
    if (server) return ["join", "--", server];
    if (given.get("directory") && !wantsRoom) return ["join"];
    const own = await ownHost();
    if (own === "relay") return inRoom(here);
    if (wantsRoom) throw new Error("this link names no relay");
    return own ? ["join", "--", here] : [];
  }

  function flags() {
    const set = values.filter((name) => given.get(name)).map((name) => `-${name}=${given.get(name)}`);
    return [...set, ...switches.filter(isOn).map((name) => `-${name}`), "-report=-"];
  }

  function showLink(room) {
    invite.hidden = !room;
    if (!room) return;
    const relay = encodeURIComponent(room.relay).replace(/%3A|%2F/g, decodeURIComponent);
    part("link").href = part("link").textContent = `${location.origin}${location.pathname}?relay=${relay}&code=${room.code}`;
    const local = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
    part("advice").textContent = local ? "Others on this computer can join by this link" : "Send this link to a friend";
    part("share").hidden = !navigator.share;
    fold(!room.alone);
  }

  function fold(small) {
    invite.className = small ? "small" : "";
    part("fold").textContent = small ? "Invite" : "Hide";
    part("copy").textContent = "Copy";
  }

  function copyLink() {
    getSelection().selectAllChildren(part("link"));
    // navigator.clipboard is for secure pages alone.
    if (document.execCommand("copy")) part("copy").textContent = "Copied";
  }

  // Ebitengine cancels every key that reaches its canvas.
  function isTheBrowsers(e) {
    if (/^F(5|6|11|12)$/.test(e.code)) return true;
    return (e.ctrlKey || e.metaKey) && /^(Key[LRTN]|Tab|Page(Up|Down)|Equal|Minus|Digit0)$/.test(e.code);
  }

  // lastWords follows standard error, for a game that does not say why it has failed.
  function lastWords() {
    let line = "", panicked = false;
    const write = globalThis.fs.writeSync, decoder = new TextDecoder();
    globalThis.fs.writeSync = (fd, bytes) => {
      const text = fd === 2 ? decoder.decode(bytes) : "";
      panicked ||= /^(panic|fatal error): /.test(text);
      if (text && !text.startsWith("time=")) line = text.split("\n")[0];
      return write.call(globalThis.fs, fd, bytes);
    };
    return () => (panicked || !line ? "The game has stopped because of a fault in it." : line);
  }

  async function run() {
    const go = new Go();
    const loaded = download().then((code) => WebAssembly.instantiate(code, go.importObject));
    loaded.then(() => say(""), () => {});
    const [words, { instance }, name] = await Promise.all([command(), loaded, playerName()]);
    say(words.length ? "Connecting" : "Starting");
    progress.removeAttribute("value");
    if (words.length) setTimeout(() => say("No answer yet. Still trying"), 5000);

    let explained = "";
    const unexplained = lastWords();
    addEventListener("foretick-failed", (e) => (explained = e.detail));
    addEventListener("foretick-name", (e) => rename(e.detail));
    addEventListener("foretick-room", (e) => showLink(e.detail));
    addEventListener("foretick-menu", (e) => (invite.style.visibility = e.detail ? "hidden" : ""));
    addEventListener("foretick-show", () => {
      cover.hidden = true;
      focusGame();
    });
    go.argv = ["game", ...flags(), ...words];
    // These are variables, which a game that has no such flags can ignore.
    go.env = { FORETICK_NAME: name.slice(0, 256), FORETICK_DEVICE: matchMedia("(pointer: coarse)").matches ? "touch" : "" };
    go.exit = (code) => end(code ? explained || unexplained() : "You have left the game.", code !== 0);
    await go.run(instance);
  }

  addEventListener("keydown", (e) => isTheBrowsers(e) && e.stopPropagation(), true);
  // A page that comes back from the browser's history has said its goodbyes.
  addEventListener("pageshow", (e) => e.persisted && location.reload());
  again.onclick = () => location.reload();
  part("host").onclick = () => location.assign(`?host&relay=${encodeURIComponent(given.get("relay") ?? "")}`);
  // A match keeps 32 bytes of a name.
  part("name").oninput = (e) => e.target.setCustomValidity(new Blob([e.target.value.trim()]).size > 32 ? "Please choose a shorter name." : "");
  part("copy").onclick = copyLink;
  part("share").onclick = () => navigator.share({ title: document.title, url: part("link").href }).catch(() => {});
  part("fold").onclick = () => fold(!invite.className);
  invite.addEventListener("click", focusGame);
  run().catch((e) => end(`The game could not start: ${e.message}`, true));
})();

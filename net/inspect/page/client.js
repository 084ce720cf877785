
// The Clients panel shows what one client is sent. It is always of the present.

let clients = [];
// counted is the chosen client's total of bytes, at some count of ticks.
let counted = null;

async function refreshClient() {
  const shown = view.tab === 'Clients';
  if (shown) clients = await ask('clients');
  if (!clients.some(c => c.conn === view.conn)) view.conn = null;
  view.client = shown && view.conn !== null && view.tick === null ? await ask('client', {conn: view.conn}) : null;
}

function pickClient(conn) {
  Object.assign(view, {conn, tick: null});
  counted = null;
  refresh();
}

function nameOfClient(client) {
  return client.players.map(p => p.name || playerName(p.id)).join(', ') || 'a spectator';
}

function tally(names) {
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function sightingTables(client) {
  const all = Object.values(client.entities);
  const sent = tally(all.filter(s => s.tier).map(s => `${s.tier} tier, ${s.form}`));
  const hidden = tally(all.filter(s => s.hidden).map(s => s.hidden.replace(/, \d+v\d+,/, '')));
  const rows = (counts, colour) => counts.map(([text, n]) => [[swatch(colour(text)), text], String(n)]);
  return [
    el('h2', {}, 'Entities sent'), table(null, rows(sent, text => tierColours[text.split(' ')[0].toLowerCase()])),
    el('h2', {}, 'Entities hidden, and why'), hidden.length > 0 ? table(null, rows(hidden, () => hiddenColour)) : hint('none'),
  ];
}

function byteTable(title, bytes, seconds, most) {
  const sorted = Object.entries(bytes ?? {}).sort((a, b) => b[1] - a[1]).slice(0, most);
  const rows = sorted.map(([name, n]) => [name, (n / seconds).toFixed(1), bar(n / sorted[0][1])]);
  return [el('h2', {}, title), rows.length > 0 ? table(null, rows, 'bytes') : hint('counting…')];
}

function totalRate(client) {
  const {bytes} = clients.find(c => c.conn === view.conn);
  if (!counted || client.ticks < counted.ticks) counted = {bytes, ticks: client.ticks};
  const each = (bytes - counted.bytes) * view.world.tick_rate / Math.max(client.ticks - counted.ticks, 1);
  return hint(`In all it is sent ${each.toFixed(0)} bytes a second, or ${(each * 8 / 1000).toFixed(1)} kbps, with events, bookkeeping and headers.`);
}

function entityForClient(client, entity) {
  const sighting = client.entities[entity.id] ?? {};
  if (!sighting.tier) return note(`${entity.id} is hidden from this client: ${sighting.hidden ?? 'it has gone'}.`);
  return note(`${entity.id} is sent in the ${sighting.tier} tier, ${sighting.form}. At the end of this panel, the fields that it does not get are struck out.`);
}

async function clientPanel() {
  const entity = view.client && await chosenEntity();
  const [list, body] = layOut('clients', 'sent');
  list.className = clients.length > 0 ? 'rows short' : '';
  fill(list, clients.map(c => choice(c.conn === view.conn, () => pickClient(c.conn),
    el('bdi', {}, nameOfClient(c)), span('quiet', `  ${c.rtt_ms} ms round trip, ${(100 * c.loss).toFixed(1)}% loss`))));
  const {client} = view;
  if (!client) {
    const advice = view.conn === null ? 'Pick a client to see what it is sent.' : 'A client’s view is known only for the present. Press Live.';
    fill(body, hint(clients.length > 0 ? advice : 'This world has no clients. Only a server chooses what to send: peers all have everything.'));
    return;
  }
  const seconds = Math.max(client.ticks, 1) / view.world.tick_rate;
  const form = entity && client.entities[entity.id]?.form;
  fill(body, entity ? entityForClient(client, entity) : hint('Pick an entity to see how this client gets it, or why it does not.'),
    sightingTables(client),
    byteTable(`Bytes a second by component, over ${seconds.toFixed(0)} s`, client.bytes.components, seconds, 100),
    totalRate(client),
    byteTable('Bytes a second by field', client.bytes.fields, seconds, 200),
    form && componentTables(entity.components, null, client.withheld[form]));
}


// The Entity and Tick panels.

// story is what is known of the paused tick. It is asked for again only when that or the entity changes.
let story = {key: '', answer: null};

async function storyOfTick() {
  if (!isPaused()) return null;
  const key = [view.world.id, view.tick, view.entity].join();
  if (story.key !== key) story = {key, answer: await ask('tick', {tick: view.tick, id: view.entity})};
  return story.answer;
}

function valueCell(value) {
  return typeof value === 'string' && /^\d+v\d+$/.test(value) ? entityLink(value) : brief(value);
}

function writersOf(told, component, field) {
  const writes = told?.writes.filter(w => w.component === component && w.field === field) ?? [];
  return writes.map((w, i) => [i > 0 && ', ', el('span', {className: 'warn', title: `${w.phase}: from ${w.from} to ${w.to}`}, w.system)]);
}

// componentTables strikes out the fields in withheld.
function componentTables(components, told, withheld = {}) {
  const names = Object.keys(components);
  const tags = names.filter(name => Object.keys(components[name]).length === 0);
  const tables = names.filter(name => !tags.includes(name)).map(name => {
    const unsent = field => withheld[name]?.some(path => path === '*' || path === field || path.startsWith(`${field}.`));
    const rows = Object.entries(components[name]).map(([field, value]) =>
      tableRow([field, valueCell(value), writersOf(told, name, field)], unsent(field) ? 'withheld' : ''));
    return [el('h2', {}, name, ' ', writersOf(told, name, '')), table(null, rows, 'fields')];
  });
  return [tags.length > 0 && el('p', {}, span('quiet', 'Tags: '), tags.join(', ')), tables];
}

async function chosenEntity() {
  return view.entity && (await ask('world', {tick: view.map.tick, id: view.entity})).entities[0];
}

async function entityPanel() {
  const entity = await chosenEntity();
  const told = entity && await storyOfTick();
  const [body] = layOut('entity');
  if (!entity) {
    fill(body, hint(view.entity ? `There is no entity ${view.entity} on this tick.` : 'Pick an entity on the map or in the list.'));
    return;
  }
  fill(body, told?.drift ? note(told.drift) : null, writesOfTick(entity.id, told), componentTables(entity.components, told));
}

const unknownWrites = {
  recording: 'A recording of states runs no systems, so its writes are not known. Inspect a replay, from -record, for those.',
  client: 'A client’s writes are followed only while this page is open, and kept for four seconds. The server’s world has them all.',
};

function writesOfTick(id, told) {
  if (!told) return el('p', {}, span('id', id), span('quiet', 'Pause to see which system wrote each field.'));
  const rows = told.writes.map(w => [span('warn', w.system), fieldName(w), [brief(w.from), ' → ', brief(w.to)]]);
  const none = told.traced ? 'No system changed it.' : unknownWrites[view.world.role] ?? 'The tick before this one is not kept, so its writes are not known.';
  return [el('h2', {}, `Writes to ${id} on tick ${told.tick}`), rows.length > 0 ? table(null, rows) : hint(none)];
}

function fieldName({component, field}) { return [shortName(component), field].filter(Boolean).join('.') || 'exists'; }

function messageRows(messages) {
  return messages.map(m => {
    const from = m.source ? entityLink(m.source) : m.player ? el('bdi', {}, playerName(m.player)) : '';
    const values = Object.entries(m.fields ?? {}).map(([name, value]) => [span('quiet', `${name} `), brief(value), '  ']);
    return [from, shortName(m.name), values];
  });
}

async function tickPanel() {
  const told = await storyOfTick();
  const [body] = layOut('story');
  if (!told) {
    fill(body, hint('Pause, or click the timeline, to see what went into a tick and what came of it.'));
    return;
  }
  const section = (title, rows) => [el('h2', {}, title), rows.length > 0 ? table(null, rows) : hint('none')];
  const seats = [...told.joins.map(p => [el('bdi', {}, playerName(p)), 'joins']), ...told.leaves.map(p => [el('bdi', {}, playerName(p)), 'leaves'])];
  fill(body, told.drift ? note(told.drift) : null, seats.length > 0 && section('Joins and leaves', seats),
    section('Commands', messageRows(told.commands)), section('Events', messageRows(told.events)),
    told.inputs.length > 0 && section('Inputs', messageRows(told.inputs)));
}


// The Corrections panel lists corrections and desyncs, and explains one.

function openIncident(incident) {
  view.incident = {...incident, answer: null};
  view.tick = incident.tick;
  view.playing = false;
  showTab('Corrections');
}

function firstTickOf(field) {
  if (field.earliest === field.first) return String(field.first);
  return field.earliest ? `${field.earliest} to ${field.first}` : `${field.first} or before`;
}

function writesOf(side, writes) {
  return writes.map(w => el('div', {className: 'quiet'}, `${side}, tick ${w.tick}: ${w.system} (${w.phase}) `, brief(w.from), ' → ', brief(w.to)));
}

function divergenceRows(answer, field) {
  const culprit = field.system ? [el('b', {className: 'warn'}, field.system), span('quiet', ` on ${field.side}`)] : span('quiet', 'not known');
  const writes = [writesOf(answer.here, field.writes_here), writesOf(answer.there, field.writes_there)].flat();
  return [
    tableRow([[entityLink(field.entity), ' ', fieldName(field)], span('bad', brief(field.here)), span('good', brief(field.there)), firstTickOf(field), culprit], 'divergence'),
    writes.length > 0 && el('tr', {}, el('td', {colSpan: 5}, styled(el('div', {}, writes), {margin: '0 0 6px 14px'}))),
  ].filter(Boolean);
}

function explanation(answer) {
  const heads = ['Field', answer.here, answer.there, 'First differed', 'Written by'];
  return [
    el('h2', {}, `${answer.desync ? 'Desync' : 'Correction'} on tick ${answer.tick}`),
    answer.notes.map(note),
    answer.fields.length > 0 && table(heads, answer.fields.flatMap(field => divergenceRows(answer, field))),
    answer.more > 0 && hint(`${answer.more} more fields differed.`),
  ];
}

async function incidentPanel() {
  const open = view.incident;
  if (open && !open.answer) {
    open.answer = await ask('incident', {world: open.world, id: open.id}).catch(error => ({error}));
    view.entity = open.answer.fields?.[0]?.entity ?? view.entity;
  }
  const [list, body] = layOut('incidents', 'explanation');
  const rows = view.timeline.incidents.toReversed().map(incident => choice(
    incident.id === open?.id && incident.world === open.world, () => openIncident(incident),
    span('id', String(incident.tick)), incident.desync && span('bad', 'desync: '), el('bdi', {}, incident.summary)));
  list.className = rows.length > 0 ? 'rows short' : '';
  fill(list, rows);
  const none = rows.length > 0 ? 'Pick one to see what differed, and which system wrote it.' : 'This world has had no correction or desync in the time that is kept.';
  fill(body, !open?.answer ? hint(none) : open.answer.error ? note(open.answer.error.message) : explanation(open.answer));
}

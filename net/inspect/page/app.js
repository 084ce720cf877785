'use strict';

// What the page is showing. With tick null it follows the newest.
const view = {
  worlds: [], world: null, pinned: false,
  tick: null, playing: false, playedAt: 0,
  timeline: null, map: null, entity: null, incident: null, conn: null, client: null,
  tab: 'Entity',
};

const refreshMillis = 200;

// ask sends a request about the world that is shown, unless the parameters name another.
async function ask(route, parameters = {}, body) {
  const query = new URLSearchParams({key: new URLSearchParams(location.search).get('key')});
  for (const [name, value] of Object.entries({world: view.world?.id, ...parameters})) {
    if (value != null && value !== '') query.set(name, value);
  }
  const response = await fetch(`/v1/${route}?${query}`, body === undefined ? {} : {method: 'POST', body});
  if (response.status === 403) throw new Error(await response.text());
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// One refresh runs at a time. One that is asked for meanwhile follows it.
let refreshing = false;
let refreshAgain = false;

async function refresh() {
  refreshAgain = refreshing;
  if (refreshing) return;
  refreshing = true;
  try {
    await refreshAll();
    $('problem').textContent = '';
  } catch (error) {
    $('problem').textContent = error instanceof TypeError ? 'The game has stopped answering.' : error.message;
  }
  refreshing = false;
  if (refreshAgain) refresh();
}

async function refreshAll() {
  await refreshWorlds();
  if (!view.world) throw new Error('Waiting for a world to have its first tick.');
  view.timeline = await ask('timeline');
  moveOn();
  drawTimeline();
  view.map = await ask('map', {tick: view.tick, q: $('search').value});
  await refreshClient();
  await refreshWalls();
  drawClock();
  drawList();
  drawMap();
  drawTimeline();
  await panels()[view.tab]();
}

function panels() {
  return {Entity: entityPanel, Tick: tickPanel, Corrections: incidentPanel, Clients: clientPanel, Systems: systemsPanel, Tuning: tuningPanel};
}

function nameOfWorld(w) {
  return [w.game, w.match, w.mode, w.role].filter(Boolean).join(' · ') + (w.ended ? ' (ended)' : '');
}

// The page follows a travel to the new world, unless it is paused or a world has been picked.
async function refreshWorlds() {
  view.worlds = await ask('worlds', {world: null});
  const same = view.worlds.find(w => w.id === view.world?.id);
  const stays = same && (!same.ended || view.pinned || view.tick !== null);
  const next = stays ? same : view.worlds[0];
  if (next && next.id !== view.world?.id) showWorld(next);
  view.world = next;
  const options = view.worlds.map(w => el('option', {value: w.id}, `${w.id}: ${nameOfWorld(w)}`));
  fill($('worlds'), options);
  $('worlds').value = next?.id;
}

function showWorld(world) {
  Object.assign(view, {world, tick: null, playing: false, entity: null, incident: null, conn: null, client: null});
  if (world.role === 'recording') view.tick = 0;
  forgetCamera();
}

// moveOn plays a recording, and keeps a paused tick among those that there are.
function moveOn() {
  const {first, last} = view.timeline;
  if (view.playing) {
    const ticks = Math.floor((performance.now() - view.playedAt) * view.world.tick_rate / 1000);
    view.playedAt += ticks * 1000 / view.world.tick_rate;
    view.tick += ticks;
    view.playing = view.tick < last;
  }
  // The oldest ticks of a live world may go before the next request comes.
  const margin = first > 1 && view.world.role !== 'recording' && !view.world.ended ? view.world.tick_rate : 0;
  if (view.tick !== null) view.tick = Math.min(Math.max(view.tick, first + margin), last);
}

function seek(tick) {
  view.tick = Math.round(tick);
  view.playing = false;
  refresh();
}

function togglePause() {
  if (view.world?.role === 'recording') {
    Object.assign(view, {playing: !view.playing, playedAt: performance.now()});
  } else {
    view.tick = view.tick === null ? view.map?.tick ?? null : null;
  }
  refresh();
}

function step(ticks) {
  if (view.map) seek((view.tick ?? view.map.tick) + ticks);
}

function isPaused() { return view.tick !== null && !view.playing; }

function drawClock() {
  const {tick} = view.map;
  const resume = view.world.role === 'recording' ? 'Play' : 'Live';
  $('pause').textContent = isPaused() ? resume : 'Pause';
  if (document.activeElement !== $('tick')) $('tick').value = view.tick ?? tick;
  const nearest = view.tick !== null && tick !== view.tick ? `, shown as on tick ${tick}` : '';
  $('clock').textContent = clockTime(tick) + nearest;
}

function clockTime(tick) {
  const seconds = tick / view.world.tick_rate;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, '0')}`;
}

function choose(id, tab = view.tab === 'Clients' ? 'Clients' : 'Entity') {
  view.entity = id;
  showTab(tab);
}

function showTab(tab) {
  view.tab = tab;
  for (const button of $('tabs').children) button.setAttribute('aria-selected', button.textContent === tab);
  refresh();
}

function onKey(event) {
  if (event.target.matches('input, select, textarea')) return;
  const stride = event.shiftKey ? view.world?.tick_rate : 1;
  const actions = {' ': togglePause, ArrowLeft: () => step(-stride), ArrowRight: () => step(stride)};
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

function start() {
  $('tabs').append(...Object.keys(panels()).map(tab => el('button', {role: 'tab', id: `tab-${tab}`, onclick: () => showTab(tab)}, tab)));
  $('pause').onclick = togglePause;
  $('back').onclick = () => step(-1);
  $('forward').onclick = () => step(1);
  $('tick').onchange = () => Number.isFinite(Number($('tick').value)) && seek(Number($('tick').value));
  $('search').oninput = refresh;
  $('worlds').onchange = () => {
    view.pinned = true;
    showWorld(view.worlds.find(w => w.id === Number($('worlds').value)));
    refresh();
  };
  document.onkeydown = onKey;
  startMap();
  startTimeline();
  showTab(view.tab);
  // A hidden page asks nothing, and so costs the game nothing.
  setInterval(() => document.hidden || refreshing || refresh(), refreshMillis);
}

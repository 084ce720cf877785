
// The timeline has a lane for each kind of mark.

const lanes = [
  {key: 'corrections', name: 'corrections', colour: '#ff6b6b'},
  {key: 'rollback', name: 'rollbacks', colour: '#ffb454'},
  {key: 'events', name: 'events', colour: '#7bd88f'},
  {key: 'commands', name: 'commands', colour: '#5cb3ff'},
  {key: 'lost', name: 'lost packets', colour: '#d08cff'},
];
const laneLeft = 84;
const laneRight = 12;
const laneTop = 22;
const laneHeight = 20;

// axis converts between ticks and pixels. A young world has at least ten seconds of room.
function axis() {
  const {first, last} = view.timeline;
  const ticks = Math.max(last - first, view.world.role === 'recording' ? 1 : 10 * view.world.tick_rate);
  const each = ($('timeline').clientWidth - laneLeft - laneRight) / ticks;
  return {each, xOf: tick => laneLeft + (tick - first) * each, tickAt: x => first + (x - laneLeft) / each};
}

function drawScale(pen, height) {
  const {first, last} = view.timeline;
  const {each, xOf} = axis();
  const rate = view.world.tick_rate;
  const seconds = [1, 2, 5, 10, 30, 60, 300, 900].find(s => s * rate * each > 70) ?? 3600;
  for (let tick = Math.ceil(first / (seconds * rate)) * seconds * rate; tick <= last; tick += seconds * rate) {
    pen.fillStyle = '#2b3444';
    pen.fillRect(xOf(tick), 4, 1, height);
    pen.fillStyle = quiet;
    pen.fillText(clockTime(tick).slice(0, -3), xOf(tick) + 4, 11);
  }
}

function drawLane(pen, lane, top) {
  const {marks, step, first, known} = view.timeline;
  const {each, xOf} = axis();
  pen.fillStyle = '#ffffff08';
  pen.fillRect(laneLeft, top + 1, xOf(known) - xOf(first), laneHeight - 2);
  pen.fillStyle = lane.colour;
  pen.fillText(lane.name, 8, top + laneHeight / 2);
  const most = marks.reduce((n, mark) => Math.max(n, mark[lane.key] ?? 0), 1);
  for (const mark of marks.filter(mark => mark[lane.key])) {
    const height = (laneHeight - 3) * (0.35 + 0.65 * mark[lane.key] / most);
    pen.fillRect(xOf(mark.tick), top + laneHeight - 1 - height, Math.max(step * each, 1.5), height);
  }
}

function drawTimeline() {
  const {pen, height} = paint($('timeline'));
  if (!view.timeline) return;
  drawScale(pen, height);
  lanes.forEach((lane, i) => drawLane(pen, lane, laneTop + i * laneHeight));
  pen.fillStyle = '#fff';
  pen.fillRect(axis().xOf(view.tick ?? view.timeline.last) - 0.5, 0, 1.5, height);
}

function scrub(event) {
  if (!view.timeline || !event.buttons) return;
  const {first, last} = view.timeline;
  seek(Math.min(Math.max(axis().tickAt(event.offsetX), first), last));
  drawTimeline();
}

function startTimeline() {
  const canvas = $('timeline');
  canvas.onpointermove = scrub;
  canvas.onpointerdown = event => {
    const inFirstLane = event.offsetY >= laneTop && event.offsetY < laneTop + laneHeight;
    const distance = incident => Math.abs(axis().xOf(incident.tick) - event.offsetX);
    const [nearest] = view.timeline?.incidents.toSorted((a, b) => distance(a) - distance(b)) ?? [];
    if (inFirstLane && nearest && distance(nearest) < 6) {
      openIncident(nearest);
      return;
    }
    canvas.setPointerCapture(event.pointerId);
    scrub(event);
  };
}

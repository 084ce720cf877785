
// The map is the world from above: X to the right and Y down.

// camera is null until it has been fitted. It follows the entities until the user moves it.
let camera = null;
// middle is that of the canvas, in pixels.
let middle = [0, 0];
let walls = {list: [], at: 0, box: ''};
const kindColours = new Map();
const tierColours = {critical: '#7bd88f', important: '#e6db74', background: '#ffb454', scheduled: '#d08cff'};
const hiddenColour = '#ff6b6b';
const listedEntities = 400;
const wallsMillis = 2000;

function forgetCamera() {
  camera = null;
  walls = {list: [], at: 0, box: ''};
}

function placedPins() { return view.map.pins.filter(pin => pin.at); }

function fitCamera() {
  if (camera?.moved) return;
  const box = camera?.box ?? [Infinity, Infinity, -Infinity, -Infinity];
  for (const {at: [x, y]} of placedPins()) {
    box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
  }
  const [x0, y0, x1, y1] = Number.isFinite(box[0]) ? box : [0, 0, 0, 0];
  const margin = 8 * view.world.scale;
  const zoom = Math.min($('map').clientWidth / (1.1 * (x1 - x0) + margin), $('map').clientHeight / (1.1 * (y1 - y0) + margin));
  camera = {x: (x0 + x1) / 2, y: (y0 + y1) / 2, zoom, box};
}

function toScreen(x, y) { return [(x - camera.x) * camera.zoom + middle[0], (y - camera.y) * camera.zoom + middle[1]]; }

function toWorld(x, y) { return [(x - middle[0]) / camera.zoom + camera.x, (y - middle[1]) / camera.zoom + camera.y]; }

async function refreshWalls() {
  middle = [$('map').clientWidth / 2, $('map').clientHeight / 2];
  fitCamera();
  const box = [...toWorld(0, 0), ...toWorld($('map').clientWidth, $('map').clientHeight)].map(Math.round).join();
  if (box === walls.box && performance.now() - walls.at < wallsMillis) return;
  walls = {list: await ask('walls', {box}), at: performance.now(), box};
}

function colourOfKind(kind) {
  const name = kind.split(' ')[0];
  if (!kindColours.has(name)) kindColours.set(name, palette[kindColours.size % palette.length]);
  return kindColours.get(name);
}

// sightingOf is how the chosen client is sent an entity, while the map shows that.
function sightingOf(id) { return view.client?.entities[id]; }

function colourOf(pin) {
  const sighting = sightingOf(pin.id);
  if (!view.client) return colourOfKind(view.map.kinds[pin.kind]);
  return sighting?.tier ? tierColours[sighting.tier.toLowerCase()] : hiddenColour;
}

// drawWalls keeps its picture until the walls or the camera change, since a city has thousands.
function drawWalls() {
  const key = [camera.x, camera.y, camera.zoom, middle].join();
  if (walls.drawnFor === key) return;
  walls.drawnFor = key;
  const {pen} = paint($('walls'));
  pen.fillStyle = pen.strokeStyle = '#273041';
  pen.lineCap = pen.lineJoin = 'round';
  for (const {points, radius} of walls.list) {
    pen.beginPath();
    for (const [x, y] of [...points, points[0]]) pen.lineTo(...toScreen(x, y));
    pen.fill();
    if (!radius) continue;
    pen.lineWidth = 2 * radius * camera.zoom;
    pen.stroke();
  }
}

function drawPin(pen, pin, matches) {
  const [x, y] = toScreen(pin.at[0], pin.at[1]);
  const size = Math.max(pin.owner ? 4.5 : 2, Math.min(0.35 * view.world.scale * camera.zoom, 8));
  const hidden = view.client && !sightingOf(pin.id)?.tier;
  pen.globalAlpha = !matches ? 0.18 : hidden ? 0.4 : 1;
  pen.fillStyle = pen.strokeStyle = colourOf(pin);
  pen.lineWidth = 1.2;
  pen.beginPath();
  pen.arc(x, y, size, 0, 2 * Math.PI);
  pen.fill();
  if (size > 3) {
    pen.moveTo(x, y);
    pen.lineTo(x + 2 * size * Math.cos(pin.at[2]), y + 2 * size * Math.sin(pin.at[2]));
    pen.stroke();
  }
  pen.fillStyle = '#dce3ee';
  if (pin.owner && view.map.kinds[pin.kind].startsWith('Pawn')) pen.fillText(playerName(pin.owner), x + size + 6, y - size - 3);
  pen.globalAlpha = 1;
  if (pin.id !== view.entity) return;
  pen.strokeStyle = '#fff';
  pen.beginPath();
  pen.arc(x, y, size + 5, 0, 2 * Math.PI);
  pen.stroke();
}

function drawMap() {
  const {pen} = paint($('map'));
  if (!view.map || !camera) return;
  drawWalls();
  const {pins, matches} = view.map;
  // Players' own go on top.
  for (const owned of [false, true]) {
    pins.forEach((pin, i) => pin.at && Boolean(pin.owner) === owned && drawPin(pen, pin, i < matches));
  }
  drawLegend();
}

function drawLegend() {
  const kinds = new Set(placedPins().map(pin => view.map.kinds[pin.kind].split(' ')[0]));
  const entries = view.client ? Object.entries({...tierColours, hidden: hiddenColour}) : [...kinds].sort().map(kind => [kind, colourOfKind(kind)]);
  fill($('legend'), entries.map(([name, colour]) => el('span', {}, styled(el('i', {className: 'swatch'}), {background: colour}), name)));
}

function drawList() {
  const {pins, kinds, matches, total} = view.map;
  const cut = matches > listedEntities ? `; the first ${listedEntities} are listed` : '';
  $('count').textContent = `${matches} of ${total} entities${cut}`;
  const rows = pins.slice(0, Math.min(matches, listedEntities)).map(pin => {
    const name = pin.text ?? (pin.owner ? playerName(pin.owner) : '');
    const colour = pin.at || view.client ? colourOf(pin) : 'transparent';
    return choice(pin.id === view.entity, () => choose(pin.id), swatch(colour), span('id', pin.id), el('bdi', {}, name), ' ', span(name && 'quiet', kinds[pin.kind]));
  });
  fill($('entities'), rows);
}

function pinNear(x, y) {
  let nearest = null;
  let reach = 14;
  for (const pin of placedPins()) {
    const [px, py] = toScreen(pin.at[0], pin.at[1]);
    const distance = Math.hypot(px - x, py - y);
    if (distance < reach) [nearest, reach] = [pin, distance];
  }
  return nearest;
}

function startMap() {
  const canvas = $('map');
  let dragged = 0;
  canvas.onpointerdown = event => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (!camera || !event.buttons) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    camera = {x: camera.x - event.movementX / camera.zoom, y: camera.y - event.movementY / camera.zoom, zoom: camera.zoom, moved: true};
    drawMap();
  };
  canvas.onpointerup = event => {
    const pin = camera && dragged < 4 && pinNear(event.offsetX, event.offsetY);
    if (pin) choose(pin.id);
  };
  canvas.onwheel = event => {
    event.preventDefault();
    if (!camera) return;
    const [x, y] = toWorld(event.offsetX, event.offsetY);
    const by = Math.exp(-event.deltaY / 500);
    camera = {x: x + (camera.x - x) / by, y: y + (camera.y - y) / by, zoom: camera.zoom * by, moved: true};
    drawMap();
  };
  $('fit').onclick = () => {
    camera = null;
    refresh();
  };
}

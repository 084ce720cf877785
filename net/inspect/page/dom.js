
// Whatever comes from the game enters the page through el, as a text node, and so stays text.

function $(id) { return document.getElementById(id); }

function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}

// fill replaces an element's children, unless they would look the same. That keeps a selection.
function fill(element, ...children) {
  const fresh = el('div', {}, children);
  const old = [...element.childNodes];
  const same = old.length === fresh.childNodes.length && old.every((child, i) => child.isEqualNode(fresh.childNodes[i]));
  if (!same) element.replaceChildren(...fresh.childNodes);
}

// layOut gives the panel some named parts, which last while the same ones are asked for.
function layOut(...names) {
  const panel = $('panel');
  if (panel.dataset.parts !== names.join()) {
    panel.dataset.parts = names.join();
    panel.replaceChildren(...names.map(id => el('div', {id})));
  }
  return names.map($);
}

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

function span(className, ...children) { return el('span', {className}, children); }

function note(text) { return el('p', {className: 'note'}, text); }

function hint(text) { return el('p', {className: 'quiet'}, text); }

function table(heads, rows, className = '') {
  const head = heads && el('tr', {}, heads.map(text => el('th', {}, text)));
  const body = rows.map(row => row instanceof Node ? row : tableRow(row));
  return el('table', {className}, head, body);
}

function tableRow(cells, className = '') { return el('tr', {className}, cells.map(cell => el('td', {}, cell))); }

// A row acts as the button goes down, since the list may be drawn again before it comes up.
function choice(chosen, act, ...children) {
  return el('div', {className: chosen ? 'chosen' : '', onpointerdown: act}, children);
}

function entityLink(id) { return el('span', {className: 'link', onpointerdown: () => choose(id, 'Entity')}, id); }

function swatch(colour) { return styled(span('swatch'), {background: colour}); }

function bar(share) { return styled(span('bar'), {width: `${Math.round(100 * share)}%`}); }

// brief rounds a long fraction. The whole of it is in the element's title.
function brief(value) {
  const x = Number(value);
  const long = /^-?\d+\.\d{7,}$/.test(String(value));
  return long ? el('span', {title: String(value)}, String(Number(x.toFixed(5)))) : el('bdi', {}, String(value));
}

function playerName(id) { return view.map.players[id] ?? `player ${id}`; }

function shortName(name) { return name.slice(name.indexOf('.') + 1); }

// paint sizes a canvas to its box, clears it, and returns its context and size in CSS pixels.
function paint(canvas) {
  const {clientWidth: width, clientHeight: height} = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  // This asks for drawing in software, which is the quicker for many small shapes, and needs no GPU.
  const pen = canvas.getContext('2d', {willReadFrequently: true});
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  return {pen, width, height};
}

const palette = ['#5cb3ff', '#ffb454', '#7bd88f', '#d08cff', '#ff8fa3', '#5ee0d8', '#e6db74', '#a0a8ff', '#c9a27e', '#9bc55f'];
const quiet = '#8b98ad';

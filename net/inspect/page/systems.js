
// The Systems panel charts the time that each system takes.

const chartedSystems = 9;

function drawChart(canvas, periods, layers) {
  const {pen, width, height} = paint(canvas);
  const [left, top, bottom] = [52, 8, height - 16];
  const sum = period => period.micros.reduce((a, b) => a + b, 0);
  const most = Math.max(...periods.map(sum), 1);
  const each = (width - left) / Math.max(periods.length, 40);
  periods.forEach((period, n) => {
    let y = bottom;
    for (const layer of layers) {
      const rise = (bottom - top) * layer.places.reduce((total, i) => total + period.micros[i], 0) / most;
      y -= rise;
      pen.fillStyle = layer.colour;
      pen.fillRect(left + n * each, y, Math.max(each - 1, 1), rise);
    }
  });
  pen.fillStyle = quiet;
  for (const share of [0, 0.5, 1]) pen.fillText(`${(share * most).toFixed(0)} µs`, 0, bottom - share * (bottom - top));
  pen.fillText(`${clockTime(periods[0].last)} to ${clockTime(periods.at(-1).last)}`, left, height - 6);
}

async function systemsPanel() {
  const {systems, periods} = await ask('systems');
  const [head, chart, body] = layOut('timed', 'chart', 'times');
  if (periods.length === 0) {
    fill(head, hint('Systems are timed while this page is open…'));
    return;
  }
  const ticks = periods.reduce((n, p) => n + p.ticks, 0);
  const mean = i => periods.reduce((total, p) => total + p.micros[i] * p.ticks, 0) / ticks;
  const ranked = systems.map((s, i) => ({...s, place: i, mean: mean(i)})).filter(s => s.mean > 0).sort((a, b) => b.mean - a.mean);
  const colour = rank => rank < chartedSystems ? palette[rank] : '#4a5568';
  const layers = ranked.slice(0, chartedSystems).map((s, rank) => ({places: [s.place], colour: colour(rank)}));
  layers.push({places: ranked.slice(chartedSystems).map(s => s.place), colour: colour(chartedSystems)});
  const total = ranked.reduce((sum, s) => sum + s.mean, 0);
  fill(head, el('h2', {}, `Time by system: ${total.toFixed(1)} µs a tick, over ${ticks} ticks`));
  if (!chart.firstChild) chart.append(el('canvas', {className: 'chart'}));
  drawChart(chart.firstChild, periods, layers);
  fill(body, table(['System', 'Phase', 'µs a tick', ''],
    ranked.map((s, rank) => [[swatch(colour(rank)), s.name], span('quiet', s.phase), s.mean.toFixed(2), bar(s.mean / ranked[0].mean)])));
}

// The cards that show one signal: its waterfall, its pulse profile or its Gaussian fit.

const kinds = ['Spike', 'Autocorrelation', 'Gaussian', 'Pulse', 'Triplet'];
const [, , GAUSSIAN, PULSE, TRIPLET] = kinds.keys();
const heat = [[9, 10, 36], [44, 22, 102], [118, 31, 127], [190, 58, 112], [243, 112, 92], [254, 190, 130], [252, 253, 200]];

const colourOf = signal => signal.group?.interference ? 'var(--muted)' : seriesColour(signal.kind);
const megahertz = signal => fixed(signal.frequency / 1e6, signal.result.sample_rate / signal.fftLength < 5 ? 7 : 5);
const periodOf = signal => `${signal.period.toPrecision(5)} s`;
const interferenceBadge = () => html('span', {class: 'badge'}, 'likely interference');
const kindLabel = signal => [symbol(signal.kind, colourOf(signal)), ' ', kinds[signal.kind]];

function signalCard(signal, details, figure) {
  return card(
    html('h3', {}, kindLabel(signal), signal.group && ` #${signal.group.number}`,
      signal.group?.interference && interferenceBadge(),
      html('span', {class: 'aside'}, signal.group ? `${fixed(signal.strength, 2)} × threshold` : 'best, but not logged')),
    html('p', {}, `${megahertz(signal)} MHz, ${signed(signal.drift, 3)} Hz/s`, html('br'), details), figure);
}

// Folding starts anywhere, so the peak is turned to the middle: gives the element to show at each place.
function centred(values) {
  const shift = values.indexOf(extent(values)[1]) + values.length - (values.length >> 1);
  return place => (place + shift) % values.length;
}

function waterfallCard(group) {
  const {columns, rows, start, end, binHz, folded, percent} = group.waterfall;
  const signal = group.strongest;
  const ownRow = percent.slice((rows >> 1) * columns, ((rows >> 1) + 1) * columns);
  const columnAt = folded ? centred(ownRow) : column => column;
  // The colours span the noise and the signal, but a very strong signal must not turn all else black.
  const sorted = Float32Array.from(percent).sort();
  const low = sorted[Math.floor(0.02 * sorted.length)];
  const noise = sorted[Math.floor(0.85 * sorted.length)] - low || 1;
  const span = Math.min(Math.max(2.5 * noise, extent(ownRow)[1] - low), 12 * noise);
  const gamma = Math.max(0.9, Math.log(0.22) / Math.log(noise / span));
  const colourAt = (column, row) => blend(heat, (Math.max(0, percent[row * columns + columnAt(column)] - low) / span) ** gamma);

  const half = rows / 2 * binHz;
  const axes = () => ({
    x: folded ? {title: 'Phase, folded at the period', range: [0, 1]} : {title: 'Seconds into the workunit', range: [start, end]},
    y: {title: half < 1000 ? 'Offset (Hz)' : 'Offset (kHz)', range: [-half, half], unit: half < 1000 ? 1 : 1000}});
  const moments = folded ? [((columns >> 1) + 0.5) / columns]
    : (signal.kind === TRIPLET ? [-1, 0, 1] : [0]).map(i => signal.seconds + i * signal.period);
  const figure = plot('Waterfall', 210, axes, frame => [
    raster(frame, columns, rows, colourAt),
    svg('path', {fill: '#6fe3ff', d: `M0 ${frame.depth / 2 - 4}l6 4l-6 4M${frame.width} ${frame.depth / 2 - 4}l-6 4l6 4` +
      moments.map(moment => `M${frame.x(moment) - 4} 0l4 6l4 -6`).join('')})]);
  const period = signal.period ? `period ${periodOf(signal)}, ` : '';
  return signalCard(signal, period + counted(group.detections.length, 'detection'), figure);
}

function pulseCard(signal) {
  const {profile} = signal;
  const at = centred(profile);
  const steps = profile.flatMap((_, i) => [i, i + 1].map(edge => [edge / profile.length, profile[at(i)] / 255]));
  const axes = () => ({x: {title: 'Phase', range: [0, 1]}, y: {title: 'Folded power', range: [0, 1.08]}});
  return signalCard(signal, `period ${periodOf(signal)}`, plot('Pulse profile', 170, axes, frame => [
    curve(frame, [[0, 0], ...steps, [1, 0]], {fill: colourOf(signal), opacity: 0.2}),
    curve(frame, steps, {stroke: colourOf(signal), 'stroke-width': 1.2})]));
}

function gaussianCard(signal) {
  const [floor, highest, sigma, chiSquare] = signal.fit;
  const {duration} = signal.result;
  const step = duration / signal.profile.length;
  const points = signal.profile.map((value, i) => ({x: (i + 0.5) * step, y: value * highest / 255, r: 2}));
  const model = Array.from({length: 201}, (_, i) => i * duration / 200)
    .map(t => [t, floor + signal.peak * Math.exp(-0.693 * ((t - signal.seconds) / step / sigma) ** 2)]);
  const axes = () => ({
    x: {title: 'Seconds into the workunit', range: [0, duration]},
    y: {title: 'Power / mean', range: [0, 1.1 * Math.max(highest, floor + signal.peak, 1)]}});
  return signalCard(signal, `fit with χ² ${fixed(chiSquare, 2)}`, plot('Gaussian fit', 170, axes, frame => [
    scatter(frame, points, 0, {fill: 'var(--soft)'}), curve(frame, model, {stroke: colourOf(signal), 'stroke-width': 2})]));
}

const profileCard = signal => signal.kind === PULSE ? pulseCard(signal) : gaussianCard(signal);

// The page of `mbtool report`.

const results = data.results;
const firstDay = extent(results.map(result => result.time))[0];
const startOf = result => (result.time - firstDay) * 86400;

function unpack([index, kind, strength, peak, seconds, frequency, drift, fftLength, period, ra, dec, profile, fit], group) {
  const result = results[index];
  return {result, kind, strength, peak, seconds, time: startOf(result) + seconds, frequency, drift, fftLength, period,
    ra, dec, profile, fit, group};
}

const groups = data.groups;
groups.forEach((group, index) => {
  group.number = index + 1;
  group.detections = group.rows.map(row => unpack(row, group));
  group.strongest = group.detections[0];
});
const detections = groups.flatMap(group => group.detections);
const overflows = results.filter(result => result.overflow);

const band = extent([
  ...results.flatMap(result => [-0.5, 0.5].map(side => result.center + side * result.sample_rate)),
  ...detections.map(signal => signal.frequency)]);
const length = extent(results.map(result => startOf(result) + result.duration))[1];

function utc(day) {
  const date = new Date((day - 2440587.5) * 864e5);
  return isNaN(date) ? 'an unknown time' : `${date.toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

const timeUnit = seconds => seconds > 3e5 ? ['days', 86400] : seconds > 1e4 ? ['hours', 3600] : ['seconds', 1];

const signalColumns = signalOf => [
  {title: 'Kind', text: true, value: s => kinds[s.kind], show: kindLabel},
  {title: '× threshold', value: s => s.strength, show: s => fixed(s.strength, 2)},
  {title: 'Peak', value: s => s.peak, show: s => fixed(s.peak, 2)},
  {title: 'Frequency (MHz)', value: s => s.frequency, show: megahertz},
  {title: 'Drift (Hz/s)', value: s => s.drift, show: s => signed(s.drift, 4)},
  timeUnit(length)[1] === 1
    ? {title: 'Time (s)', value: s => s.time, show: s => html('span', {title: utc(firstDay + s.time / 86400)}, fixed(s.time, 2))}
    : {title: 'Time', value: s => s.time, show: s => utc(firstDay + s.time / 86400)},
  {title: 'Period or delay', value: s => s.period || null, show: periodOf},
  {title: 'FFT', value: s => s.fftLength, show: s => s.fftLength > 1024 ? `${s.fftLength / 1024}k` : s.fftLength},
  {title: 'RA (h)', value: s => s.ra, show: s => fixed(s.ra, 4)},
  {title: 'Dec (°)', value: s => s.dec, show: s => signed(s.dec, 3)},
].map(column => ({...column, value: row => column.value(signalOf(row)), show: row => column.show(signalOf(row))}));

const workunitLabel = result =>
  html('span', {title: result.file}, result.overflow && [interferenceBadge(), ' '], result.workunit);

function showGroup(group) {
  const dialog = html('dialog', {onclose: () => dialog.remove()},
    html('div', {class: 'bar'}, html('h2', {}, `Signal #${group.number}`),
      html('button', {class: 'aside', onclick: () => dialog.close()}, 'Close')),
    html('div', {class: 'cards'}, group.waterfall && waterfallCard(group),
      group.detections.filter(signal => signal.profile).map(profileCard)),
    table([...signalColumns(signal => signal),
      {title: 'Workunit', text: true, value: s => s.result.workunit, show: s => workunitLabel(s.result)}],
    group.detections, {pageSize: 10}));
  document.body.appendChild(dialog).showModal();
  drawPlots();
}

function summary() {
  const [unitName, unit] = timeUnit(length);
  heading('Multibeam report', results.length === 1 ? results[0].workunit : counted(results.length, 'workunit'),
    `${fixed(band[0] / 1e6, 4)} to ${fixed(band[1] / 1e6, 4)} MHz, ${fixed(length / unit, 1)} ${unitName} from ${utc(firstDay)}`);
  const top = groups.find(group => !group.interference)?.strongest;
  tiles([
    [counted(groups.length, 'signal'), `grouped from ${counted(detections.length, 'detection')}`],
    [top && `${fixed(top.strength, 2)} × threshold`, top && `${kinds[top.kind]} #1, the strongest`],
    [top && `${megahertz(top)} MHz`, top && `its frequency, drifting ${signed(top.drift, 3)} Hz/s`],
    [`${overflows.length} of ${results.length}`, 'workunits overflowed']].filter(([value]) => value));
  if (overflows.length) {
    notice(`${counted(overflows.length, 'workunit')} overflowed: the search stopped early at its limit of signals. ` +
      'These are likely interference, and are drawn in grey.');
  }
  if (data.unreadable.length) notice(`Left out, because unreadable: ${data.unreadable.join('; ')}`);
}

// The two maps share their frequency axis, and the table lists what both of them show.
const whole = {frequency: padded(band), time: [-0.01 * length, 1.01 * length], drift: padded(extent([0, ...detections.map(s => s.drift)]), 0.1)};
let view = whole;
const hidden = new Set();
const wanted = signal => !hidden.has(signal.kind) && !(signal.group.interference && hidden.has('interference'));
const inView = signal => wanted(signal) &&
  Object.entries(view).every(([key, [low, high]]) => view === whole || (signal[key] >= low && signal[key] <= high));
let shown = detections;

const signalTable = table([
  {title: '#', value: group => group.number},
  ...signalColumns(group => group.strongest),
  {title: 'Detections', value: group => group.detections.length, show: group => [
    kinds.map((name, kind) => kind !== group.strongest.kind && group.detections.some(signal => signal.kind === kind) &&
      html('span', {title: `Also found as: ${name}`}, symbol(kind), ' ')), group.detections.length]},
  ...(results.length > 1 || overflows.length ? [{title: 'Workunit', text: true,
    value: group => group.strongest.result.workunit, show: group => workunitLabel(group.strongest.result)}] : []),
], groups, {order: 0, pageSize: 20, onclick: showGroup});
const resetButton = html('button', {class: 'aside', disabled: '', onclick: () => setView(whole)}, 'Zoom out');

function setView(next) {
  view = next;
  shown = detections.filter(inView);
  resetButton.disabled = view === whole;
  signalTable.setRows([...new Set(shown.map(signal => signal.group))]);
  drawPlots();
}

function signalMap(key, title, axis) {
  const crowded = () => shown.length > 1500;
  const radius = signal => (crowded() ? 1.5 : 4) + Math.min(4, 1.6 * Math.log2(Math.max(signal.strength, 1)));
  const leads = signal => signal === signal.group.strongest;
  let points = [];
  const marks = frame => {
    points = shown.map(signal => ({x: signal[key], y: signal.frequency, r: leads(signal) ? radius(signal) : 2, signal}));
    const ties = crowded() ? [] : points.filter(point => !leads(point.signal)).map(({x, y, signal}) =>
      curve(frame, [[x, y], [signal.group.strongest[key], signal.group.strongest.frequency]],
        {stroke: colourOf(signal.group.strongest), 'stroke-width': 1, opacity: 0.25}));
    const layers = [true, false].flatMap(grey => kinds.map((_, kind) => scatter(frame,
      points.filter(({signal}) => signal.kind === kind && !!signal.group.interference === grey), kind,
      {fill: grey ? 'var(--muted)' : seriesColour(kind), 'fill-opacity': 0.85})));
    const taken = [];
    const labels = points.filter(point => leads(point.signal)).slice(0, 12).map(({x, y, r, signal}) => {
      const px = frame.x(x), py = frame.y(y), flip = px > frame.width - 35 ? -1 : 1;
      if (taken.some(([tx, ty]) => Math.abs(tx - px) < 26 && Math.abs(ty - py) < 12)) return null;
      taken.push([px, py]);
      return svg('text', {class: 'label', x: px + flip * (r + 1), y: py - r, 'text-anchor': flip < 0 ? 'end' : 'start'}, `#${signal.group.number}`);
    });
    return [ties, layers, labels];
  };
  const node = plot(title, 320, () => ({
    x: {...axis(), range: view[key]}, y: {title: 'Frequency (MHz)', range: view.frequency, unit: 1e6}}), marks);
  explore(node, {
    points: () => points,
    describe: ({signal}) => `${kinds[signal.kind]} #${signal.group.number}, ${fixed(signal.strength, 2)} × threshold\n` +
      `${megahertz(signal)} MHz, ${signed(signal.drift, 3)} Hz/s`,
    pick: point => showGroup(point.signal.group),
    zoom: (across, up) => setView({...view, [key]: padded(across, 0.01), frequency: padded(up, 0.1)})});
  return card(html('h3', {}, title), node);
}

function toggle(key, label, count) {
  const onclick = event => {
    if (!hidden.delete(key)) hidden.add(key);
    event.currentTarget.setAttribute('aria-pressed', !hidden.has(key));
    setView(view);
  };
  return count > 0 && html('button', {'aria-pressed': true, onclick}, label, ' ', html('span', {class: 'soft'}, count));
}

function maps() {
  const timeAxis = () => {
    const [name, unit] = timeUnit(view.time[1] - view.time[0]);
    return {title: `Time (${name})`, unit};
  };
  const count = test => detections.filter(test).length;
  section('Where they lie', 'Small marks are weaker detections of one signal, tied to its strongest. Drag to zoom, and click a mark for details.',
    html('div', {class: 'bar'},
      kinds.map((name, kind) => toggle(kind, [symbol(kind), ' ', name], count(signal => signal.kind === kind))),
      toggle('interference', [symbol(0, 'var(--muted)'), ' Likely interference'], count(signal => signal.group.interference)),
      resetButton),
    html('div', {class: 'cards wide'},
      signalMap('time', 'Frequency against time', timeAxis),
      signalMap('drift', 'Frequency against drift rate', () => ({title: 'Drift rate (Hz/s)'}))));
}

function waterfalls() {
  const drawn = groups.filter(group => group.waterfall);
  section('The strongest signals', drawn.length
    ? 'Power with the drift taken out, so that each signal runs level between the side marks. The top marks show when it was detected.'
    : 'Waterfalls are drawn from the workunits. Keep them beside their results, or name their folder with --workunits.',
  html('div', {class: 'cards'}, drawn.map(waterfallCard)));
}

function profiles() {
  const runnersUp = data.runnersUp.map(row => unpack(row));
  const chosen = [PULSE, GAUSSIAN].flatMap(kind => {
    const logged = detections.filter(signal => signal.kind === kind && signal.profile);
    return logged.length ? logged.slice(0, 4) : runnersUp.filter(signal => signal.kind === kind);
  });
  if (!chosen.length) return;
  section('Pulse profiles and Gaussian fits', 'A pulse is folded at its period. A Gaussian rises and falls as the beam passes over its source.',
    html('div', {class: 'cards'}, chosen.map(profileCard)));
}

summary();
if (groups.length) {
  maps();
  waterfalls();
  section('Signals', 'The strongest detection of each signal in the maps. Click a heading to sort, or a row for details. ' +
    'Noise alone gives a few signals just over the threshold.', signalTable);
}
profiles();
section('Workunits', '', table([
  {title: 'Workunit', text: true, value: result => result.workunit, show: workunitLabel},
  {title: 'Start', value: result => result.time, show: result => utc(result.time)},
  {title: 'Centre (MHz)', value: result => result.center, show: result => fixed(result.center / 1e6, 5)},
  {title: 'Angle range (°)', value: result => result.angle_range, show: result => fixed(result.angle_range, 4)},
  {title: 'Detections', value: result => result.signals},
  {title: 'File', text: true, value: result => result.file},
], results, {pageSize: 10}));
drawPlots();

// The page of `mbtool sweep`. A change is {value, error, real}, in percent of the base line's time, or null.

const {all, classes, factors, lines} = data;
const label = text => text || 'the defaults';
const percent = change => `${signed(change.value, 1)}%`;
const tone = change => !change.real ? 'soft' : change.value < 0 ? 'good' : 'bad';
const changeOf = (scope, text) => scope.lines[lines.findIndex(line => line.text === text)];
const inWords = change => change.real ? `${percent(change)} time` : 'no difference';
const longest = labels => Math.max(...labels.map(text => text.length));

function pasteBox(text) {
  const code = html('code', {}, text);
  const copy = event => {
    getSelection().selectAllChildren(code);
    if (document.execCommand('copy')) event.target.textContent = 'Copied';
  };
  return html('div', {class: 'paste'}, code, html('button', {onclick: copy}, 'Copy'));
}

function bestLine() {
  const found = all.best !== lines[0].text;
  const classCard = scope => {
    const change = changeOf(scope, all.best);
    return card(html('h3', {}, scope.name),
      found && change && html('b', {class: tone(change)}, inWords(change)),
      scope.seconds && html('p', {}, `Base line: ${scope.seconds.toPrecision(3)} s`, scope.noise !== null && `, noise ${fixed(scope.noise, 1)}%`),
      scope.best !== all.best && scope.best !== lines[0].text && html('p', {},
        `For this class alone, ${percent(changeOf(scope, scope.best))}:`, html('br'), html('code', {}, scope.best)));
  };
  section('The best line', found
    ? `${fixed(-changeOf(all, all.best).value, 1)}% less time than ${label(lines[0].text)}, and it slows no class. Paste it into mb_cmdline.txt.`
    : `Keep ${label(lines[0].text)}: no line is faster by more than the noise without slowing a class.`,
  all.best && card(pasteBox(all.best)), html('div', {class: 'tiles'}, classes.map(classCard)));
}

// Many or long values need a wider card.
const cardsFor = (labels, children) =>
  html('div', {class: labels.length * (longest(labels) + 1) > 36 ? 'cards wide' : 'cards'}, children);

// In a grid the other switches shift all of a switch's times alike, so those are shown from its fastest value.
function levelsOf(scope, index) {
  const {levels} = scope.effects[index];
  const fastest = 1 + extent(levels.filter(Boolean).map(c => c.value))[0] / 100;
  return levels.map(c => c && data.grid ? {value: (100 + c.value) / fastest - 100, error: c.error && c.error / fastest} : c);
}

function effectCards(factor, index) {
  const changes = classes.flatMap(scope => levelsOf(scope, index)).filter(Boolean);
  const range = padded(extent([0, ...changes.flatMap(c => [c.value - c.error, c.value + c.error])]), 10);
  const axes = () => ({x: {title: factor.name, labels: factor.labels}, y: {title: data.grid ? 'Extra time (%)' : 'Change in time (%)', range}});
  return cardsFor(factor.labels, classes.map(scope => {
    const {slower, verdict} = scope.effects[index];
    const levels = levelsOf(scope, index);
    const colour = level => !slower.length ? 'var(--soft)' : slower.includes(level) ? 'var(--bad)' : 'var(--good)';
    return card(html('h3', {}, scope.name), html('p', {class: slower.length ? 'good' : 'soft'}, verdict),
      plot(`The effect of ${factor.name}`, 190, axes, frame => [
        svg('path', {d: `M0 ${frame.y(0)}h${frame.width}`, stroke: 'var(--muted)', 'stroke-dasharray': '4 3'}),
        levels.some(Boolean) && curve(frame, levels.flatMap((c, level) => c ? [[level, c.value]] : []), {stroke: 'var(--muted)', 'stroke-width': 1}),
        levels.map((c, level) => c
          ? errorBar(frame, level, c.value, c.error ?? 0, colour(level), `${percent(c)} ± ${c.error?.toFixed(1) ?? '?'}`)
          : svg('text', {x: frame.x(level), y: frame.depth / 2, 'text-anchor': 'middle'}, '✕'))]));
  }));
}

const fasterToSlower = [[27, 140, 110], [150, 212, 190], [238, 240, 243], [246, 176, 150], [205, 70, 50]];

function heatMaps(pair, index) {
  const [across, up] = [factors[pair.across], factors[pair.up]];
  const reach = Math.max(10, ...classes.flatMap(scope => scope.pairs[index].cells.flat()).map(c => Math.abs(c?.value ?? 0)));
  const axes = () => ({x: {title: across.name, labels: across.labels}, y: {title: up.name, labels: up.labels}});
  const cell = ({x, y}, change, column, row) => {
    const shade = change?.real ? Math.sign(change.value) * Math.sqrt(Math.abs(change.value) / Math.min(reach, 60)) : 0;
    const [left, top] = [x(column - 0.5), y(row + 0.5)];
    return svg('g', {class: 'cell'}, svg('title', {}, change ? percent(change) : 'skipped'),
      change && svg('rect', {x: left, y: top, width: x(column + 0.5) - left, height: y(row - 0.5) - top,
        fill: `rgb(${blend(fasterToSlower, 0.5 + shade / 2)})`, stroke: 'var(--card)', 'stroke-width': 2}),
      svg('text', {x: x(column), y: y(row) + 4, 'text-anchor': 'middle', style: change ? `fill: ${Math.abs(shade) > 0.8 ? '#fff' : '#1b2230'}` : undefined},
        !change ? '✕' : change.real ? signed(change.value, 0) : '≈'));
  };
  return cardsFor(across.labels, classes.map(scope => card(html('h3', {}, scope.name),
    plot(`${across.name} against ${up.name}`, 46 + Math.max(110, 34 * up.labels.length), axes, frame =>
      scope.pairs[index].cells.map((cells, row) => cells.map((change, column) => cell(frame, change, column, row)))))));
}

function lineTable() {
  const scopes = classes.length > 1 ? [all, ...classes] : classes;
  const column = scope => ({title: scope.name, value: index => scope.lines[index]?.value, show: index => {
    const change = scope.lines[index];
    return html('span', {class: tone(change), title: percent(change)}, index === 0 ? 'base line' : change.real ? percent(change) : 'no difference');
  }});
  return table([{title: 'Line', text: true, value: index => lines[index].text, show: index => html('code', {}, label(lines[index].text))},
    ...scopes.map(column)], [...lines.keys()].filter(index => all.lines[index]), {order: 1, pageSize: 15});
}

heading('Multibeam sweep', factors.map(factor => factor.name).join(data.grid ? ' × ' : ', '),
  [data.device, `${counted(lines.length, 'line')} on ${counted(data.workunits, 'workunit')}, ${counted(data.runs, 'timed run')}`].filter(Boolean).join(' · '));
if (!data.complete) notice('The sweep was stopped. Give the same command again to go on from here.');
bestLine();

section('The effect of each switch',
  (data.grid ? 'Time over that of the fastest value, averaged over the other switches. ' : 'Time against the base line; lower is faster. ') +
  'Bars are 95% intervals. Green values are as fast as any, and ✕ did not run.',
factors.map((factor, index) => [html('h4', {}, html('code', {}, factor.name), ` over all classes: ${all.effects[index].verdict}`), effectCards(factor, index)]));

if (all.pairs.length) {
  section('Pairs of switches', 'Change in time from the base line, in percent. Green is faster, red is slower, and ≈ is no difference.',
    all.pairs.map((pair, index) => [
      html('h4', {}, html('code', {}, factors[pair.across].name), ' with ', html('code', {}, factors[pair.up].name)), heatMaps(pair, index)]));
}
section('Every line', 'Change in time from the base line. Each gave the same result, byte for byte.', lineTable());

const skipped = lines.filter(line => line.skipped);
if (skipped.length) {
  section('Skipped lines', '', table([
    {title: 'Line', text: true, value: line => line.text, show: line => html('code', {}, line.text)},
    {title: 'Why', text: true, value: line => line.skipped, show: line => html('span', {class: 'wrap'}, line.skipped)},
  ], skipped, {pageSize: 10}));
}
drawPlots();

// SVG plots. An axis is {title, range: [start, end], unit?}, whose ticks count in `unit`, or {title, labels}, whose
// categories lie at 0, 1, 2...

const seriesColour = index => `var(--series${index % 5})`;

function ticksOf(axis, wanted) {
  if (axis.labels) return axis.labels.map((label, value) => ({value, label}));
  const unit = axis.unit ?? 1;
  const [low, high] = axis.range.map(end => end / unit);
  const rough = (high - low) / wanted;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find(factor => factor * decade * 1.4 >= rough);
  const decimals = Math.min(12, Math.max(0, -Math.floor(Math.log10(step) + 1e-9)));
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) =>
    ({value: (first + i) * step * unit, label: fixed((first + i) * step, decimals)}));
}

// With some room at both ends, and never empty.
function padded([low, high], least = 1) {
  const room = Math.max((high - low) * 0.05, (least - (high - low)) / 2);
  return [low - room, high + room];
}

function scale(axis, from, to) {
  const [low, high] = axis.range ?? [-0.5, axis.labels.length - 0.5];
  const toPixel = value => from + (value - low) / (high - low) * (to - from);
  toPixel.invert = pixel => low + (pixel - from) / (to - from) * (high - low);
  return toPixel;
}

const drawPlots = () => document.querySelectorAll('.plot').forEach(node => node.redraw());
addEventListener('resize', drawPlots);

// An empty plot, drawn at its real width by `drawPlots` once it is in the document. `axes()` gives {x, y}, and
// `marks(frame)` the elements inside the frame, whose x and y turn values into pixels.
function plot(label, height, axes, marks) {
  const node = svg('svg', {class: 'plot', height, role: 'img', 'aria-label': label});
  node.redraw = () => {
    const {x: across, y: up} = axes();
    const yTicks = ticksOf(up, height / 50);
    const left = 27 + 7 * Math.max(3, ...yTicks.map(tick => tick.label.length));
    const width = Math.max(node.clientWidth - left - 10, 40);
    const depth = height - 46;
    const x = scale(across, 0, width);
    const y = scale(up, depth, 0);
    const xTicks = ticksOf(across, width / 70);
    const text = (px, py, anchor, content, transform) => svg('text', {x: px, y: py, 'text-anchor': anchor, transform}, content);
    node.frame = {x, y, width, depth, left, top: 8};
    node.replaceChildren(svg('g', {transform: `translate(${left} 8)`},
      !across.labels && xTicks.map(t => svg('path', {class: 'grid', d: `M${x(t.value)} 0v${depth}`})),
      !up.labels && yTicks.map(t => svg('path', {class: 'grid', d: `M0 ${y(t.value)}h${width}`})),
      xTicks.map(t => text(x(t.value), depth + 15, 'middle', t.label)),
      yTicks.map(t => text(-6, y(t.value) + 4, 'end', t.label)),
      text(width / 2, depth + 33, 'middle', across.title),
      text(-depth / 2, 11 - left, 'middle', up.title, 'rotate(-90)'),
      svg('svg', {width, height: depth}, marks(node.frame)),
      svg('rect', {class: 'frame', width, height: depth})));
  };
  return node;
}

// The path of a circle, square, triangle, diamond or inverted triangle, so that colour is not the only cue.
function symbolPath(shape, x, y, r) {
  const s = 1.25 * r;
  return `M${x.toFixed(1)} ${y.toFixed(1)}` + [
    `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
    `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}`,
    `m0 ${-s}l${s} ${2 * r}h${-2 * s}`,
    `m0 ${-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}`,
    `m0 ${s}l${s} ${-2 * r}h${-2 * s}`][shape % 5] + 'z';
}

const symbol = (shape, colour = seriesColour(shape)) =>
  svg('svg', {class: 'symbol', viewBox: '0 0 12 12'}, svg('path', {d: symbolPath(shape, 6, 6, 4.4), fill: colour}));

const curve = ({x, y}, points, attributes) => svg('path', {
  d: 'M' + points.map(([px, py]) => `${x(px).toFixed(1)} ${y(py).toFixed(1)}`).join('L'),
  fill: 'none', 'stroke-width': 1.5, 'stroke-linejoin': 'round', ...attributes});

// Points {x, y, r} as one path, leaving out those that would hide behind another.
function scatter({x, y, width, depth}, points, shape, attributes) {
  const paths = new Map();
  for (const point of points) {
    const px = x(point.x), py = y(point.y);
    if (px < -9 || px > width + 9 || py < -9 || py > depth + 9) continue;
    const place = ((px >> 1) * 4096 + (py >> 1)) * 64 + Math.round(point.r);
    if (!paths.has(place)) paths.set(place, symbolPath(shape, px, py, point.r));
  }
  return svg('path', {d: [...paths.values()].join(''), ...attributes});
}

const errorBar = ({x, y}, at, value, error, colour, tip) => svg('g', {class: 'estimate'}, svg('title', {}, tip),
  svg('path', {stroke: colour, 'stroke-width': 1.5,
    d: `M${x(at) - 7} ${y(value - error)}h14m-7 0V${y(value + error)}m-7 0h14`}),
  svg('circle', {cx: x(at), cy: y(value), r: 3, fill: colour}));

// The [red, green, blue] at a fraction of the way through evenly spaced colours.
function blend(colours, fraction) {
  const place = Math.min(Math.max(fraction, 0), 1) * (colours.length - 1);
  const below = Math.min(Math.floor(place), colours.length - 2);
  return colours[below].map((part, i) => Math.round(part + (colours[below + 1][i] - part) * (place - below)));
}

// Fills the frame with cells whose colour is `colourAt(column, row)`; row 0 is the lowest.
function raster({width, depth}, columns, rows, colourAt) {
  const canvas = html('canvas', {width: columns, height: rows});
  const image = new ImageData(columns, rows);
  for (let row = 0; row < rows; ++row) {
    for (let column = 0; column < columns; ++column) {
      image.data.set([...colourAt(column, row), 255], 4 * ((rows - 1 - row) * columns + column));
    }
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return svg('image', {href: canvas.toDataURL(), width, height: depth, preserveAspectRatio: 'none'});
}

// Lets the pointer describe and pick the nearest of `points()`, and drag out a box: zoom(xRange, yRange).
function explore(node, {points, describe, pick, zoom}) {
  const tip = document.body.appendChild(html('div', {class: 'tip', hidden: ''}));
  const box = svg('rect', {fill: 'var(--accent)', opacity: 0.15});
  let anchor = null;
  const place = event => {
    const corner = node.getBoundingClientRect();
    return [event.clientX - corner.left - node.frame.left, event.clientY - corner.top - node.frame.top];
  };
  const nearest = ([px, py]) => {
    let found = null, least = 14;
    for (const point of points()) {
      const distance = Math.hypot(node.frame.x(point.x) - px, node.frame.y(point.y) - py);
      if (distance < least) [found, least] = [point, distance];
    }
    return found;
  };
  const spans = end => [0, 1].map(axis => extent([anchor[axis], end[axis]]));

  node.style.cursor = 'crosshair';
  node.onpointerdown = event => { anchor = place(event); };
  node.onpointerleave = () => { tip.hidden = true; anchor = null; box.remove(); };
  node.onpointermove = event => {
    const point = !anchor && nearest(place(event));
    tip.hidden = !point;
    if (point) {
      tip.textContent = describe(point);
      tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
      tip.style.top = `${event.clientY + 14}px`;
    } else if (anchor) {
      const [[x, right], [y, bottom]] = spans(place(event));
      node.firstChild.append(fill(box, {x, y, width: right - x, height: bottom - y}, []));
    }
  };
  node.onpointerup = event => {
    if (!anchor) return;
    const [across, down] = spans(place(event));
    const point = nearest(anchor);
    node.onpointerleave();
    if (across[1] - across[0] > 5 && down[1] - down[0] > 5) {
      zoom(across.map(node.frame.x.invert), down.map(node.frame.y.invert).reverse());
    } else if (point) {
      pick(point);
    }
  };
}

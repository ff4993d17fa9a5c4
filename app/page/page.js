// The parts that every page is made of. Strings become text nodes or attribute values, never markup.

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = children => children.flat(Infinity).filter(child => child || child === 0);
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const fixed = (value, decimals) => value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '').replace('-', '−');
const signed = (value, decimals) => fixed(value, decimals).replace(/^(?=\d)/, '+');
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const extent = values => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

function heading(tool, title, subtitle) {
  document.title = `${title} · ${tool}`;
  main.append(html('div', {class: 'brand'}, tool), html('h1', {}, title), html('p', {}, subtitle));
}

const section = (title, text, ...children) =>
  main.appendChild(html('section', {}, html('h2', {}, title), text && html('p', {}, text), children));
const card = (...children) => html('div', {class: 'card'}, children);
const notice = text => main.append(html('p', {class: 'notice'}, text));
const tiles = pairs => main.append(html('div', {class: 'tiles'},
  pairs.map(([value, label]) => card(html('b', {}, value), html('span', {class: 'soft'}, label)))));

// A sortable table that holds only one page of its rows in the document, however many there are.
// A column is {title, value(row), show(row)?, text?}; `order` is the index of the column to sort by first.
function table(columns, rows, {order, descending = false, pageSize = 25, onclick} = {}) {
  const node = html('div');
  let page = 0;

  function sort() {
    if (order === undefined) return;
    const keyed = rows.map(row => [columns[order].value(row), row]);
    const sign = descending ? -1 : 1;
    keyed.sort(([a], [b]) => (a == null) - (b == null) || sign * ((a > b) - (a < b)));
    rows = keyed.map(([, row]) => row);
  }

  function header(column, index) {
    const choose = () => {
      descending = order === index && !descending;
      order = index;
      node.setRows(rows);
      node.querySelectorAll('th button')[index].focus();
    };
    const state = order === index ? (descending ? 'descending' : 'ascending') : undefined;
    return html('th', {class: column.text && 'text', 'aria-sort': state}, html('button', {onclick: choose}, column.title));
  }

  function line(row) {
    const actions = onclick && {tabindex: 0, onclick: () => onclick(row), onkeyup: e => e.key === 'Enter' && onclick(row)};
    return html('tr', actions, columns.map(column =>
      html('td', {class: column.text && 'text'}, column.value(row) != null && (column.show ?? column.value)(row))));
  }

  function draw() {
    const first = page * pageSize;
    const shown = rows.slice(first, first + pageSize);
    const turn = (label, step, possible) =>
      html('button', {disabled: possible ? undefined : '', onclick: () => { page += step; draw(); }}, label);
    node.replaceChildren(html('div', {class: 'card scroll'}, html('table', {},
      html('thead', {}, html('tr', {}, columns.map(header))), html('tbody', {}, shown.map(line)))));
    if (rows.length <= pageSize) return;
    node.append(html('div', {class: 'bar'},
      turn('Previous', -1, page > 0), turn('Next', 1, first + pageSize < rows.length),
      html('span', {class: 'soft'}, `${first + 1} to ${first + shown.length} of ${counted(rows.length, 'row')}`)));
  }

  node.setRows = newRows => { rows = newRows; page = 0; sort(); draw(); };
  node.setRows(rows);
  return node;
}

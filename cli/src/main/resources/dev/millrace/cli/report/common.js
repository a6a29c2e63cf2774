// Whatever comes from the data reaches the page through D3's text() or attr(), never as markup.

const whole = d3.format(",d");
const count = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const shorten = (text, max) => ([...text].length > max ? [...text].slice(0, max - 1).join("") + "…" : text);

/** Only none is 0%, and only all is 100%. */
function share(part, all) {
  if (part === 0 || part === all) return part === 0 ? "0%" : "100%";
  return part / all < 0.001 ? "<0.1%" : part / all > 0.999 ? ">99.9%" : d3.format(".1~%")(part / all);
}

function duration(micros) {
  const seconds = Math.round(micros / 1e6);
  if (micros < 1e6) return `${d3.format(".3~r")(micros / 1e3)} ms`;
  if (seconds < 120) return `${d3.format(".3~r")(micros / 1e6)} s`;
  return seconds < 7200
    ? `${Math.floor(seconds / 60)} min ${seconds % 60} s`
    : `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

const add = (parent, tag, classes) => parent.append(tag).attr("class", classes);
const note = (parent, text) => add(parent, "p", "note").text(text);
const each = (parent, tag, data) => parent.selectAll(null).data(data).enter().append(tag);
const canvas = (parent, classes, width, height) => add(parent, "svg", classes).attr("viewBox", [0, 0, width, height]);

/** Large numbers with their names, from pairs of a name and a value. */
function facts(parent, pairs) {
  const items = each(add(parent, "dl", "facts"), "div", pairs);
  items.append("dt").text(([name]) => name);
  items.append("dd").text(([, value]) => value);
}

function notice(parent, kind, headline, detail) {
  const box = add(parent, "div", `notice ${kind}`);
  box.append("p").text(headline);
  if (detail) box.append("pre").text(detail);
}

/** From pairs of a name and a colour. */
function legend(parent, pairs) {
  const items = each(add(parent, "div", "legend"), "span", pairs);
  items.append("i").style("background", ([, colour]) => colour);
  items.append("bdi").text(([name]) => name);
}

function bar(cells, fraction) {
  add(cells, "div", "bar").append("div").style("width", (d, i) => (fraction(d, i) > 0 ? `max(2px, ${100 * fraction(d, i)}%)` : 0));
}

/** A table whose headings have a name and say whether they are numbers. */
function grid(parent, classes, headings, rows) {
  const table = add(add(parent, "div", "scroll"), "table", classes);
  each(table.append("thead").append("tr"), "th", headings).classed("number", (h) => h.isNumber).text((h) => h.name);
  each(each(table.append("tbody"), "tr", rows), "td", (row) => row)
    .classed("number", (cell, i) => headings[i].isNumber)
    .classed("null", (cell) => cell === null)
    .attr("title", (cell) => (cell?.length > 24 ? cell : null))
    .text((cell) => cell ?? "null");
  return table;
}

/** At most six, and if it can be at least three: D3 takes a count only as a hint. */
function fewTicks(scale) {
  const ticks = [5, 10].map((hint) => scale.ticks(hint)).find((some) => some.length >= 3) ?? scale.ticks(5);
  return ticks.filter((tick, i) => i % Math.ceil(ticks.length / 6) === 0);
}

/** A small chart with its axes. The scale x has its domain, and y is made to hold the values. */
function chart(parent, classes, width, height, x, values, xFormat) {
  const [min = 0, max = 1] = d3.extent(values);
  const pad = min === max ? Math.abs(min) / 10 || 1 : 0;
  const ticks = height < 100 ? 2 : 4;
  const y = d3.scaleLinear([min - pad, max + pad], [height - 22, 6]).nice(2 * ticks);
  const size = Math.max(...y.domain().map(Math.abs));
  const yFormat = y.tickFormat(ticks, size >= 1e15 || size < 1e-4 ? "~e" : size >= 1e6 ? "~s" : ",~f");
  const left = 12 + 6 * Math.max(4, ...y.ticks(ticks).map((tick) => yFormat(tick).length));
  x.range([left, width - 14]);
  const svg = canvas(parent, classes, width, height);
  add(svg, "g", "axis").attr("transform", `translate(${left},0)`)
    .call(d3.axisLeft(y).ticks(ticks).tickFormat(yFormat).tickSize(left + 14 - width).tickPadding(6));
  add(svg, "g", "axis").attr("transform", `translate(0,${height - 22})`)
    .call(d3.axisBottom(x).tickValues(fewTicks(x)).tickFormat(xFormat).tickSize(4));
  return { svg, y };
}

// Features and labels over time. The times are already on the pipeline's clock, so they are drawn as UTC.

const LINE_COLOURS = ["#2563c4", "#e08214", "#27805a", "#b0479a", "#6b7788", "#be3434"];

const isKnown = (point) => point.mean !== undefined;

function timeTick(time) {
  const formats = [[d3.utcSecond, ":%S.%L"], [d3.utcMinute, "%H:%M:%S"], [d3.utcDay, "%H:%M"], [d3.utcMonth, "%-d %b"], [d3.utcYear, "%b"]];
  return d3.utcFormat(formats.find(([unit]) => unit(time) < time)?.[1] ?? "%Y")(time);
}

function drawTrends(section, trends, zone) {
  section.append("h3").text("Features and labels over time");
  const lines = trends.plots[0].lines;
  if (lines.length === 0) return note(section, "No row has a time.");
  const times = d3.extent(lines.flatMap((line) => line.points), (point) => point.time);
  const [first, last] = times.map(d3.utcFormat(times[1] - times[0] > 30 * 864e5 ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S"));
  const pooled = trends.keys.length === 0;
  note(section, [
    `Means in up to 120 equal stretches of ${trends.time}, from ${first} to ${last} (${zone}),`,
    pooled ? "over all rows. The band runs from the least value to the greatest." : `for each ${trends.keys.join(", ")}.`,
    trends.after ? `The rows are those after ${trends.after}.` : "",
    trends.columns > trends.plots.length ? `These are the first ${trends.plots.length} of ${count(trends.columns, "column")}, labels first.` : "",
  ].join(" "));
  if (!pooled) legend(section, lines.map((line, i) => [line.key, LINE_COLOURS[i]]));

  each(add(section, "div", "plots"), "figure", trends.plots).each(function (plot) {
    const caption = d3.select(this).append("figcaption");
    caption.append("bdi").text(plot.column);
    if (plot.isLabel) add(caption, "span", "badge ran").text("label");
    const coloured = plot.lines.map((line, i) => ({ ...line, colour: LINE_COLOURS[i] })).filter((line) => line.points.some(isKnown));
    if (coloured.length === 0) return note(d3.select(this), "It has no finite value.");
    const panels = areFarApart(coloured) ? coloured.map((line) => [line]) : [coloured];
    panels.forEach((some) => drawLines(d3.select(this), some, pooled, times, panels.length === 1 ? 140 : 70));
  });
}

/** Whether one scale would flatten all the lines, as it does the prices of two symbols. */
function areFarApart(lines) {
  const span = (points) => d3.max(points, (point) => point.mean) - d3.min(points, (point) => point.mean);
  return lines.every((line) => 20 * span(line.points) < span(lines.flatMap((other) => other.points)));
}

function drawLines(figure, lines, pooled, times, height) {
  const values = lines.flatMap((line) => line.points.filter(isKnown)).flatMap((point) => (pooled ? [point.min, point.max] : [point.mean]));
  const x = d3.scaleUtc().domain(times);
  const { svg, y } = chart(figure, "trend", 356, height, x, values, timeTick);
  const along = (shape) => shape.defined(isKnown).x((point) => x(point.time));
  for (const { points, colour } of lines) {
    if (pooled) add(svg, "path", "band").attr("d", along(d3.area()).y0((point) => y(point.min)).y1((point) => y(point.max))(points));
    add(svg, "path", "line").attr("stroke", colour).attr("d", along(d3.line()).y((point) => y(point.mean))(points));
    const known = points.filter(isKnown);
    each(svg, "circle", known.length <= 24 ? known : []).attr("r", 2.5).attr("fill", colour)
      .attr("cx", (point) => x(point.time)).attr("cy", (point) => y(point.mean))
      .append("title").text((point) => d3.format(",.6~g")(point.mean));
  }
}

// Located points by polygon. The paths come projected and simplified.

function drawMap(section, map) {
  section.append("h3").text(`Points by polygon of ${map.layer}`);
  note(section, [
    `${whole(map.matched)} of ${count(map.matched + map.unmatched, "row")} fall in ${whole(map.occupied)} of ${count(map.polygons, "polygon")}.`,
    map.inView < map.polygons ? `The map frames 98% of the points or more, and shows ${count(map.inView, "polygon")}.` : "",
    map.outlined ? "" : "That is too much to outline, so each square adds up the polygons that are centred in it.",
  ].join(" "));
  if (map.matched + map.unmatched === 0 || map.areas.length === 0) return;
  const max = d3.max(map.areas, (area) => area.points);
  const scale = d3.scaleSequentialSqrt([0, max], (t) => d3.interpolateYlGnBu(0.1 + 0.72 * t));
  const colour = (points) => (points === 0 ? "#dfe3e9" : scale(points));
  const both = add(section, "div", "beside");
  const figure = both.append("figure");
  const svg = canvas(figure, map.outlined ? "map outlined" : "map", map.width, map.height).style("max-width", `${(420 * map.width) / map.height}px`);
  each(svg, "path", map.areas).attr("class", "area").attr("d", (area) => area.path).attr("fill", (area) => colour(area.points))
    .append("title").text((area) => (map.outlined ? `${area.name}: ` : "") + count(area.points, "point"));
  const steps = new Set(d3.range(6).map((step) => Math.ceil(max * (step / 5) ** 2)));
  legend(figure, [...steps].map((points) => [points === max ? count(points, "point") : whole(points), colour(points)]));
  grid(both, "fullest", [{ name: map.namedBy }, { name: "points", isNumber: true }, { name: "share", isNumber: true }],
    map.fullest.map((area) => [area.name, whole(area.points), share(area.points, map.matched)]));
}

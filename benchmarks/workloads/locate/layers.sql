-- Layers that tile the box of the contiguous United States. A vertex depends only on its place in a fine lattice, so
-- neighbours share their crooked borders exactly.
CREATE MACRO crooked(u, v, across, up, fine) AS [
  round(-125 + 58 * (u + fine * 0.12 * sin(7 * v / fine) + (hash(u, v) % 100) / 250) / (across * fine), 6),
  round(25 + 24 * (v + fine * 0.12 * sin(5 * u / fine) + (hash(v, u) % 100) / 250) / (up * fine), 6)];
CREATE MACRO layer(across, up, fine) AS TABLE
  WITH corners AS (
    SELECT tile, step,
      tile % across * fine + greatest(0, least(step, fine, 3 * fine - step)) AS u,
      tile // across * fine + greatest(0, least(step - fine, fine, 4 * fine - step)) AS v
    FROM range(across * up) tiles(tile), range(4 * fine + 1) steps(step)),
  features AS (
    SELECT tile, {type: 'Feature', properties: {GEOID: lpad(tile::TEXT, 5, '0')},
      geometry: {type: 'Polygon', coordinates: [list(crooked(u, v, across, up, fine) ORDER BY step)]}} AS feature
    FROM corners GROUP BY tile)
  SELECT 'FeatureCollection' AS type, list(feature ORDER BY tile) AS features FROM features;

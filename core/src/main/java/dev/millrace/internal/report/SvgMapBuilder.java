package dev.millrace.internal.report;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.util.LinearComponentExtracter;
import org.locationtech.jts.simplify.DouglasPeuckerSimplifier;

/** Builds SVG paths for projected polygons: their outlines, and a grid of squares in case the outlines are too many. */
final class SvgMapBuilder {
    private static final int MAX_OUTLINES = 5000;
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int SQUARE = 15;
    private static final int DOT = 4;

    private final MapViewport viewport;
    private final Map<Integer, String> outlines = new TreeMap<>();
    private final Map<Integer, Long> squares = new TreeMap<>();
    private long characters;
    private long polygons;

    SvgMapBuilder(MapViewport viewport) {
        this.viewport = viewport;
    }

    void add(int number, Geometry shape, long points) {
        polygons++;
        Coordinate centre = shape.getEnvelopeInternal().centre();
        int x = (int) Math.max(0, Math.min(viewport.width() - 1, centre.x));
        int y = (int) Math.max(0, Math.min(viewport.height() - 1, centre.y));
        squares.merge(y / SQUARE * squaresPerRow() + x / SQUARE, points, Long::sum);
        if (isOutlined()) {
            String path = outline(shape);
            // A polygon that is too small to see may still hold points.
            outlines.put(number, path.isEmpty() ? square(x - DOT / 2, y - DOT / 2, DOT) : path);
            characters += path.length();
        }
    }

    long polygons() {
        return polygons;
    }

    boolean isOutlined() {
        return polygons <= MAX_OUTLINES && characters <= MAX_CHARACTERS;
    }

    /** The path of each polygon by its number, as long as they are outlined. */
    Map<Integer, String> outlines() {
        return outlines;
    }

    List<Choropleth.Area> squares() {
        return Lists.map(squares.entrySet(), one -> {
            int x = one.getKey() % squaresPerRow() * SQUARE;
            int y = one.getKey() / squaresPerRow() * SQUARE;
            return new Choropleth.Area("", one.getValue(), square(x, y, SQUARE));
        });
    }

    private int squaresPerRow() {
        return viewport.width() / SQUARE + 1;
    }

    private static String outline(Geometry shape) {
        StringBuilder path = new StringBuilder();
        for (Object ring : LinearComponentExtracter.getLines(shape, true)) {
            Coordinate[] vertices =
                    DouglasPeuckerSimplifier.simplify((LineString) ring, 0.7).getCoordinates();
            if (vertices.length > 3) {
                path.append(Stream.of(vertices)
                        .skip(1)
                        .map(vertex -> Math.round(vertex.x) + " " + Math.round(vertex.y))
                        .collect(joining(" ", "M", "Z")));
            }
        }
        return path.toString();
    }

    private static String square(int x, int y, int side) {
        return "M" + x + " " + y + "h" + side + "v" + side + "h-" + side + "Z";
    }
}

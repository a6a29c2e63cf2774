package dev.millrace.locate;

import dev.millrace.kernels.polygon.Locator;
import dev.millrace.kernels.polygon.NearestSearch;
import dev.millrace.kernels.polygon.PolygonIndex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the polygons of one task's points in one layer, and keeps count. */
final class Tagger {
    private final Locator locator;
    private final @Nullable NearestSearch nearest;
    private long[] numbers;
    private int rows;
    private long blank;
    private long covered;
    private long near;
    private long coveredIfSwapped;

    Tagger(PolygonIndex index, double nearestMetres, long aboutRows) {
        this.locator = new Locator(index);
        this.nearest = nearestMetres > 0 ? new NearestSearch(index, nearestMetres) : null;
        this.numbers = new long[Math.toIntExact(aboutRows)];
    }

    void tag(Points points) {
        if (points.total() > numbers.length) {
            numbers = Arrays.copyOf(numbers, Math.max(points.total(), numbers.length + numbers.length / 2));
        }
        for (int point = 0; point < points.size(); point++) {
            numbers[rows++] = label(points.x[point], points.y[point]) + 1L;
        }
    }

    /** Each point's polygon, from 1, or 0 for none. */
    long[] numbers() {
        return numbers;
    }

    LocatePoints.Counts counts() {
        return new LocatePoints.Counts(rows - blank, blank, covered, near, coveredIfSwapped);
    }

    private int label(double x, double y) {
        if (Double.isNaN(x)) {
            blank++;
            return PolygonIndex.NONE;
        }
        int label = locator.locate(x, y);
        if (label != PolygonIndex.NONE) {
            covered++;
            return label;
        }
        coveredIfSwapped += Math.abs(x) <= 90 && coversSwapped(x, y) ? 1 : 0;
        int closest = nearest == null ? PolygonIndex.NONE : nearest.nearest(x, y);
        near += closest == PolygonIndex.NONE ? 0 : 1;
        return closest;
    }

    private boolean coversSwapped(double first, double second) {
        return locator.locate(second, first) != PolygonIndex.NONE;
    }
}

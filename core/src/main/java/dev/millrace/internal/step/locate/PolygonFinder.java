package dev.millrace.internal.step.locate;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.kernels.polygon.NearestSearch;
import dev.millrace.kernels.polygon.PointLocator;
import dev.millrace.kernels.polygon.PolygonIndex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the polygons of one task's points in one layer, and keeps count. */
final class PolygonFinder {
    private final PointLocator locator;
    private final @Nullable NearestSearch nearest;
    private final int[] labels = new int[DataChunk.MAX_ROWS];

    private final double[] swappedX = new double[DataChunk.MAX_ROWS];
    private final double[] swappedY = new double[DataChunk.MAX_ROWS];
    private long[] numbers;
    private int rows;
    private long blank;
    private long covered;
    private long near;
    private long coveredIfSwapped;

    PolygonFinder(PolygonIndex index, double nearestMetres, long aboutRows) {
        this.locator = new PointLocator(index, DataChunk.MAX_ROWS);
        this.nearest = nearestMetres > 0 ? new NearestSearch(index, nearestMetres) : null;
        this.numbers = new long[Math.toIntExact(aboutRows)];
    }

    void locate(PointChunk points) {
        if (points.total() > numbers.length) {
            numbers = Arrays.copyOf(numbers, Math.max(points.total(), numbers.length + numbers.length / 2));
        }
        locator.locate(points.x, points.y, points.size(), labels);
        int missed = 0;
        for (int point = 0; point < points.size(); point++) {
            int label = labels[point];
            if (label != PolygonIndex.NONE) {
                covered++;
            } else if (Double.isNaN(points.x[point])) {
                blank++;
            } else {
                swappedX[missed] = points.y[point];
                swappedY[missed] = points.x[point];
                missed += Math.abs(points.x[point]) <= 90 ? 1 : 0;
                label = nearest == null ? label : nearest.nearest(points.x[point], points.y[point]);
                near += label == PolygonIndex.NONE ? 0 : 1;
            }
            numbers[rows++] = label + 1L;
        }
        locator.locate(swappedX, swappedY, missed, labels);
        for (int point = 0; point < missed; point++) {
            coveredIfSwapped += labels[point] == PolygonIndex.NONE ? 0 : 1;
        }
    }

    /** Each point's polygon, from 1, or 0 for none. */
    long[] numbers() {
        return numbers;
    }

    LocatePoints.Counts counts() {
        return new LocatePoints.Counts(rows - blank, blank, covered, near, coveredIfSwapped);
    }
}

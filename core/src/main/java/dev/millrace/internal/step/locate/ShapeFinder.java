package dev.millrace.internal.step.locate;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.kernels.nearest.Extent;
import dev.millrace.kernels.nearest.NearestSearch;
import dev.millrace.kernels.polygon.PointLocator;
import dev.millrace.kernels.polygon.PolygonIndex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds one shape for each point in one layer, and keeps count. An instance serves one thread at a time. */
final class ShapeFinder {
    private final @Nullable PointLocator locator;
    private final @Nullable NearestSearch nearest;

    /** That of the layer, if there is no locator. */
    private final @Nullable Extent extent;

    private final int[] numbers = new int[DataChunk.MAX_ROWS];
    private final double[] metres = new double[DataChunk.MAX_ROWS];

    // The points of a chunk that no polygon covers, and their places and labels if their coordinates are swapped.
    private final int[] missed = new int[DataChunk.MAX_ROWS];
    private final double[] swappedX = new double[DataChunk.MAX_ROWS];
    private final double[] swappedY = new double[DataChunk.MAX_ROWS];
    private final int[] swappedLabels = new int[DataChunk.MAX_ROWS];

    private long rows;
    private long blank;
    private long covered;
    private long near;
    private OutsidePoints outside = OutsidePoints.NONE;

    /** @param points about how many it will be given */
    ShapeFinder(LayerSearch search, long points) {
        DataFile polygons = search.polygons();
        this.locator = polygons == null ? null : new PointLocator(BuildPolygonIndex.load(polygons), DataChunk.MAX_ROWS);
        this.nearest = search.sections() == null ? null : search.nearest(points);
        this.extent = polygons == null ? search.extent() : null;
    }

    /** Each point's shape, from 1, or 0 for none. The next call overwrites them. */
    int[] locate(PointChunk points) {
        if (locator == null) {
            Arrays.fill(numbers, PolygonIndex.NONE);
        } else {
            locator.locate(points.x, points.y, points.size(), numbers);
        }
        Arrays.fill(metres, 0, points.size(), 0);
        int misses = countFromOne(points.size());
        rows += points.size();
        covered += points.size() - misses;
        findNearest(points, misses);
        if (locator != null) {
            outside = outside.plus(uncovered(locator, points, misses));
        } else if (extent != null) {
            outside = outside.plus(OutsidePoints.of(points, extent));
        }
        return numbers;
    }

    /** The distance to each shape that was last located, or NaN for none. */
    double[] metres() {
        return metres;
    }

    private OutsidePoints uncovered(PointLocator locator, PointChunk points, int misses) {
        int uncovered = 0;
        int swapped = 0;
        for (int i = 0; i < misses; i++) {
            double x = points.x[missed[i]];
            uncovered += Double.isNaN(x) ? 0 : 1;
            swappedX[swapped] = points.y[missed[i]];
            swappedY[swapped] = x;
            swapped += Math.abs(x) <= 90 ? 1 : 0;
        }
        locator.locate(swappedX, swappedY, swapped, swappedLabels);
        int coveredIfSwapped = 0;
        for (int point = 0; point < swapped; point++) {
            coveredIfSwapped += swappedLabels[point] == PolygonIndex.NONE ? 0 : 1;
        }
        return new OutsidePoints(uncovered, coveredIfSwapped);
    }

    /** Turns labels into numbers, and lists the points that have none. */
    private int countFromOne(int points) {
        int misses = 0;
        for (int point = 0; point < points; point++) {
            missed[misses] = point;
            // Only the label for none is negative. Its sign bit is counted, as a branch would often be mispredicted.
            misses += numbers[point]++ >>> 31;
        }
        return misses;
    }

    private void findNearest(PointChunk points, int misses) {
        if (nearest != null) {
            nearest.from(points.x, points.y, points.size());
        }
        for (int i = 0; i < misses; i++) {
            int point = missed[i];
            metres[point] = Double.NaN;
            if (Double.isNaN(points.x[point])) {
                blank++;
            } else if (nearest != null && nearest.find(point) > 0) {
                numbers[point] = nearest.label(0) + 1;
                metres[point] = nearest.metres(0);
                near++;
            }
        }
    }

    MatchCounts counts() {
        return new MatchCounts(rows - blank, blank, covered, near, outside);
    }
}

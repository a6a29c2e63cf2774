package dev.millrace.internal.step.locate;

import dev.millrace.kernels.nearest.Extent;
import java.io.Serializable;

/**
 * The points that lie outside a layer, which shows whether their coordinates have changed places.
 *
 * @param insideIfSwapped those of them that would be inside with their coordinates swapped
 */
record OutsidePoints(long count, long insideIfSwapped) implements Serializable {
    static final OutsidePoints NONE = new OutsidePoints(0, 0);

    /** Points often lie a little outside the places that they are matched with. */
    private static final double MARGIN_DEGREES = 5;

    /** Those of a chunk that are far outside the extent of a layer. */
    static OutsidePoints of(PointChunk chunk, Extent layer) {
        Extent around = layer.widened(MARGIN_DEGREES);
        int count = 0;
        int insideIfSwapped = 0;
        for (int i = 0; i < chunk.size(); i++) {
            if (!around.holds(chunk.x[i], chunk.y[i]) && !Double.isNaN(chunk.x[i])) {
                count++;
                insideIfSwapped += layer.holds(chunk.y[i], chunk.x[i]) ? 1 : 0;
            }
        }
        return new OutsidePoints(count, insideIfSwapped);
    }

    OutsidePoints plus(OutsidePoints more) {
        return new OutsidePoints(count + more.count, insideIfSwapped + more.insideIfSwapped);
    }
}

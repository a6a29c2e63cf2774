package dev.millrace.internal.step.locate;

import java.io.Serializable;
import java.util.List;

/**
 * How many rows matched one layer.
 *
 * @param points the rows with coordinates
 * @param blank the rows without
 * @param near the points that the search for the nearest shapes matched
 * @param outside for {@code locate} the points that no polygon covers, and for {@code near} those far from the whole layer
 */
record MatchCounts(long points, long blank, long covered, long near, OutsidePoints outside) implements Serializable {
    static MatchCounts sum(List<MatchCounts> all) {
        return all.stream().reduce(new MatchCounts(0, 0, 0, 0, OutsidePoints.NONE), MatchCounts::plus);
    }

    long rows() {
        return points + blank;
    }

    private MatchCounts plus(MatchCounts more) {
        return new MatchCounts(
                points + more.points,
                blank + more.blank,
                covered + more.covered,
                near + more.near,
                outside.plus(more.outside));
    }
}

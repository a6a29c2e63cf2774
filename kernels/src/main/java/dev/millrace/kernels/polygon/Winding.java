package dev.millrace.kernels.polygon;

/** The way in which a ring goes round what it holds, on a map with north up. */
public enum Winding {
    COUNTERCLOCKWISE,
    CLOCKWISE;

    Winding reversed() {
        return this == CLOCKWISE ? COUNTERCLOCKWISE : CLOCKWISE;
    }

    /** Whether a ring with this signed area winds this way. One with no area winds neither way. */
    boolean fits(double area) {
        return this == CLOCKWISE ? area < 0 : area > 0;
    }

    /** Finds how most of a layer's ordinary outer rings wind. A ring is ordinary if it has no {@link LongEdges long edge}. */
    public static final class Count {
        private long counterclockwiseLead;

        public void add(double[] outerRing) {
            if (!LongEdges.in(outerRing)) {
                counterclockwiseLead += (long) Math.signum(LongEdges.straightArea(outerRing));
            }
        }

        /** The commoner winding, or {@code prescribed} if there is no such ring or as many wind each way. */
        public Winding majority(Winding prescribed) {
            return counterclockwiseLead == 0 ? prescribed : counterclockwiseLead > 0 ? COUNTERCLOCKWISE : CLOCKWISE;
        }
    }
}

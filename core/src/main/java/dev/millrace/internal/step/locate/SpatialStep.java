package dev.millrace.internal.step.locate;

/** A step that matches points with the shapes of a layer. */
sealed interface SpatialStep permits LocateStep, NearStep {
    String verb();

    SpatialMatch match();

    /** Whether a point gets the polygon that covers it, and the nearest shape only failing that. */
    boolean matchesByCover();

    /** The fewest points outside the layer that can show that their coordinates are swapped. */
    int minPointsForSwap();

    /** How far a shape may be from its point. */
    double withinMetres();

    /** The most shapes that a point gets. */
    int k();
}

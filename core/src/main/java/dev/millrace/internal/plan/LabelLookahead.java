package dev.millrace.internal.plan;

/** How far past its row's time a label looks, which may depend on how late its events arrive. */
public interface LabelLookahead {
    /** SQL for whether a row's label depends on anything at or after an instant, given SQL for the row's time. */
    String reaches(PlanningContext planning, String nanos, long instant);

    /** Whether the two are known to reach equally far from every row. */
    boolean reachesAsFarAs(LabelLookahead other);
}

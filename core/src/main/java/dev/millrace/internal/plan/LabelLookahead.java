package dev.millrace.internal.plan;

/** How far past its row's time a label looks, which may depend on how late its events arrive. */
public interface LabelLookahead {
    /** SQL for whether the label of a row depends on an instant or a later one, given SQL for the row's time. */
    String reaches(PlanningContext planning, String nanos, long instant);
}

package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What earlier steps did to a table, as far as later steps need to know it. Most of it is for labels and splits.
 *
 * @param lastFeatures the columns of the last {@code features} step, which a label may refer to by index
 * @param firstOwnLabel the first label that was added to these rows themselves, not to a table that they were combined
 *     with
 * @param inlinedSizes by folded name, how large a computed column is as one expression over the stored ones
 */
public record LabelContext(
        RowProvenance provenance,
        List<String> lastFeatures,
        List<LabelLookahead> labels,
        boolean isSplit,
        Map<String, Long> inlinedSizes,
        Optional<LabelLookahead> firstOwnLabel) {
    static final LabelContext NOTHING =
            new LabelContext(RowProvenance.UNKNOWN, List.of(), List.of(), false, Map.of(), Optional.empty());

    public LabelContext withProvenance(RowProvenance other) {
        return new LabelContext(other, lastFeatures, labels, isSplit, inlinedSizes, firstOwnLabel);
    }

    /** After a step whose rows may also be those of another table. */
    public LabelContext withRowsOf(LabelContext other) {
        return withProvenance(provenance.plus(other.provenance)).withLabels(other.labels);
    }

    public LabelContext withLastFeatures(List<String> names) {
        return new LabelContext(provenance, names, labels, isSplit, inlinedSizes, firstOwnLabel);
    }

    public LabelContext withLabels(List<? extends LabelLookahead> more) {
        return new LabelContext(
                provenance, lastFeatures, Lists.union(labels, more), isSplit, inlinedSizes, firstOwnLabel);
    }

    public LabelContext withInlinedSizes(Map<String, Long> sizes) {
        return new LabelContext(provenance, lastFeatures, labels, isSplit, Map.copyOf(sizes), firstOwnLabel);
    }

    public LabelContext withOwnLabels(List<? extends LabelLookahead> more) {
        Optional<LabelLookahead> first = firstOwnLabel.or(() -> more.stream().findFirst());
        return new LabelContext(provenance, lastFeatures, labels, isSplit, inlinedSizes, first).withLabels(more);
    }

    public LabelContext afterSplit() {
        return new LabelContext(provenance, lastFeatures, labels, true, inlinedSizes, firstOwnLabel);
    }
}

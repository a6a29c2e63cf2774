package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.JoinKey;
import java.util.List;
import java.util.Optional;

/**
 * One entry under {@code features}.
 *
 * @param by pairs of a column of the query rows and a column of the events
 * @param windows empty for all history
 * @param isList whether the windows were written as a list, which defines one feature for each
 */
public record FeatureSpec(
        SourceText name,
        Optional<SourceText> from,
        Optional<List<JoinKey>> by,
        Optional<SourceText> where,
        SourceText value,
        List<DurationLiteral> windows,
        boolean isList,
        boolean inclusive,
        FeatureTiming timing) {

    public static FeatureSpec read(SourceText name, YamlNode node) {
        YamlFields fields =
                node.fields(List.of("from", "by", "where", "value", "window", "inclusive", "every", "lag", "max_rows"));
        Optional<DurationLiteral> lag =
                fields.optional("lag", DurationLiteral::read).filter(span -> span.amount() > 0);
        Optional<SourceText> where = fields.optional("where", YamlNode::sql);
        boolean inclusive = fields.optional("inclusive", YamlNode::flag).orElse(false);
        boolean isList = fields.optional("window", YamlNode::isList).orElse(false);
        // Each window of a list gives a feature its name, so binding cannot go on after a mistake in the list.
        List<DurationLiteral> windows = (isList
                        ? fields.essential("window", FeatureSpec::windows)
                        : fields.optional("window", FeatureSpec::windows))
                .orElse(List.of());
        Optional<SourceText> from = fields.essential("from", YamlNode::text);
        for (String key : List.of("by", "where", "window", "inclusive")) {
            if (from.isEmpty() && fields.has(key)) {
                throw fields.missing(
                        "'" + key + "' needs 'from', the table or feature whose events the feature reads.");
            }
        }
        return new FeatureSpec(
                name,
                from,
                fields.essential("by", JoinKey::readAll),
                where,
                fields.required("value", YamlNode::sql),
                windows,
                isList,
                inclusive,
                new FeatureTiming(lag, EveryPeriod.read(fields)));
    }

    private static List<DurationLiteral> windows(YamlNode node) {
        if (node.oneOrMany().isEmpty()) {
            throw node.mistake("the list of windows is empty. For all history, give no window.");
        }
        return node.mistakes().requireEach(node.oneOrMany(), DurationLiteral::readPositive);
    }

    /** The features that this defines, each with at most one window. */
    List<FeatureSpec> expanded() {
        return isList
                ? Lists.map(
                        windows,
                        window -> new FeatureSpec(
                                window.source().with(name + "_" + window.source()),
                                from,
                                by,
                                where,
                                value,
                                List.of(window),
                                false,
                                inclusive,
                                timing))
                : List.of(this);
    }
}

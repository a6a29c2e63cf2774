package dev.millrace.internal.step.features;

import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The step {@code label}: adds a value from after each row's time, and drops the rows for which that is not known yet.
 *
 * @param gap how long after the row the lookahead starts
 */
public record LabelStep(Source source, Optional<DurationLiteral> gap, DurationLiteral lookahead, SourceText as)
        implements Step {
    public sealed interface Source {}

    /** A feature, by its name or an index into the columns of the last step that added features. */
    public record OfFeature(SourceText feature) implements Source {}

    /**
     * A value over the events of the lookahead itself.
     *
     * @param waitFor how long after the lookahead an event may become known and still count
     */
    public record OfSpan(
            SourceText from,
            Optional<List<JoinKey>> by,
            Optional<SourceText> where,
            SourceText value,
            Optional<DurationLiteral> waitFor)
            implements Source {
        FeatureSpec asFeature(SourceText name) {
            return new FeatureSpec(
                    name, Optional.of(from), by, where, value, List.of(), false, false, FeatureTiming.NONE);
        }
    }

    /** An expression over the row's own columns, and the step that adds it as a column. */
    public record Declared(SourceText value, Step assignment) implements Source {}

    /** Reads the step. {@code assign} makes the step that adds a column, from its name and its expression. */
    public static LabelStep read(YamlNode node, BiFunction<SourceText, SourceText, Step> assign) {
        YamlFields fields =
                node.fields(List.of("feature", "from", "by", "where", "value", "lookahead", "gap", "wait", "as"));
        SourceText as = fields.optional("as", YamlNode::text).orElse(new SourceText("label", node.place()));
        Optional<DurationLiteral> gap = fields.optional("gap", DurationLiteral::read);
        Optional<DurationLiteral> lookahead = node.mistakes()
                .attempt(() -> fields.required(
                        "lookahead", fields.has("from") ? DurationLiteral::readPositive : DurationLiteral::read));
        Source source = source(node, fields, value -> assign.apply(as, value));
        return new LabelStep(source, gap, lookahead.orElseThrow(AlreadyReported::new), as);
    }

    private static Source source(YamlNode node, YamlFields fields, Function<SourceText, Step> assign) {
        if (fields.has("feature")) {
            if (Stream.of("from", "by", "where", "value").anyMatch(fields::has)) {
                throw node.mistake("a label has either 'feature', or 'from' and 'value'. Keep one form.");
            }
            if (fields.has("wait")) {
                throw node.mistake("a feature sees only what is known at the end of the lookahead, so it cannot 'wait'."
                        + " Write the label with 'from' and 'value'.");
            }
        } else if (Stream.of("from", "by", "where", "wait").anyMatch(fields::has)) {
            return new OfSpan(
                    fields.required("from", YamlNode::text),
                    fields.essential("by", JoinKey::readAll),
                    fields.optional("where", YamlNode::sql),
                    fields.required("value", YamlNode::sql),
                    fields.essential("wait", DurationLiteral::read));
        } else if (fields.has("value")) {
            SourceText value = fields.required("value", YamlNode::sql);
            return new Declared(value, assign.apply(value));
        }
        return new OfFeature(fields.required("feature", YamlNode::text));
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        if (input.labelContext().isSplit()) {
            scope.mistakes()
                    .add(
                            lookahead.source().place(),
                            "this label comes after 'split', which could not purge the rows that it reaches across. Put 'split' after every label.");
        }
        return new LabelBinder(this, scope, input).bind();
    }
}

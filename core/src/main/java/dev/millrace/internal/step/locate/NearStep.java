package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;

/**
 * The step {@code near}: gives each row once for each of the nearest shapes, or once with nulls.
 *
 * @param k how many shapes at most
 * @param withinMetres infinite if there is no limit
 * @param maxRows the limit on the rows that come from points with several shapes
 */
public record NearStep(SpatialMatch match, int k, double withinMetres, long maxRows) implements Step, SpatialStep {
    private static final int ALL = Integer.MAX_VALUE;

    public static NearStep read(YamlNode node) {
        YamlFields fields = SpatialMatch.fields(node, "with", "k", "within", "max_rows");
        int k = fields.optional("k", value -> readK(value, fields.has("within")))
                .orElse(1);
        double within = fields.optional("within", value -> SpatialMatch.metres(value.text()))
                .orElse(Double.POSITIVE_INFINITY);
        long maxRows = fields.optional("max_rows", YamlNode::count).orElse(JoinDistribution.DEFAULT_MAX_ROWS);
        return new NearStep(SpatialMatch.read(node, fields, "with"), k, within, maxRows);
    }

    private static int readK(YamlNode node, boolean hasWithin) {
        String text = node.text().value();
        if (!text.equals("all")) {
            if (!text.matches("[1-9][\\d_]*")) {
                throw node.mistake("'k' is a whole number from 1, or 'all', not '" + text + "'.");
            }
            return (int) Math.min(ALL, node.count());
        }
        if (!hasWithin) {
            throw node.mistake("'k: all' needs 'within', as in 'within: 25km', or each row would get every shape.");
        }
        return ALL;
    }

    @Override
    public String verb() {
        return "near";
    }

    @Override
    public boolean matchesByCover() {
        return false;
    }

    /** Fewer points may well be far from a layer and mirror its extent by chance. */
    @Override
    public int minPointsForSwap() {
        return 20;
    }

    /** Whether a row may come out more than once. */
    public boolean repeatsRows() {
        return k > 1;
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        SpatialJoin nearest = match.bind(this, scope, input);
        return repeatsRows() ? new NeighbourJoin(this, nearest) : nearest;
    }
}

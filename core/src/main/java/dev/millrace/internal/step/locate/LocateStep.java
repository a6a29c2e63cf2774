package dev.millrace.internal.step.locate;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;

/**
 * The step {@code locate}: adds columns of the polygon that covers each point.
 *
 * @param withinMetres how far a point that no polygon covers may be from one; 0 for not at all
 */
public record LocateStep(SpatialMatch match, double withinMetres) implements Step, SpatialStep {
    private static final double MAX_METRES = 1e6;

    public static LocateStep read(YamlNode node) {
        YamlFields fields = SpatialMatch.fields(node, "in", "nearest");
        double nearest =
                fields.optional("nearest", value -> metres(value.text())).orElse(0.0);
        return new LocateStep(SpatialMatch.read(node, fields, "in"), nearest);
    }

    private static double metres(SourceText distance) {
        double metres = SpatialMatch.metres(distance);
        if (metres > MAX_METRES) {
            throw distance.mistake(
                    "'" + distance + "' is further than 1000km, the limit for 'nearest'. The step 'near' has none.");
        }
        return metres;
    }

    @Override
    public String verb() {
        return "locate";
    }

    @Override
    public boolean matchesByCover() {
        return true;
    }

    @Override
    public int minPointsForSwap() {
        return 0;
    }

    @Override
    public int k() {
        return 1;
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        return match.bind(this, scope, input);
    }
}

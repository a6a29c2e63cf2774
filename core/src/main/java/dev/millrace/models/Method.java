package dev.millrace.models;

import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.kernels.model.AdditiveModel;
import dev.millrace.kernels.model.Design;
import dev.millrace.kernels.model.Family;
import dev.millrace.kernels.model.Fitted;
import dev.millrace.kernels.model.GeneralisedModel;
import dev.millrace.kernels.model.LinearModel;
import dev.millrace.kernels.model.Link;
import dev.millrace.kernels.model.Sample;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A way to fit.
 *
 * @param kind lm, glm or gam
 * @param family a glm's
 */
record Method(String kind, @Nullable Family family) implements Serializable {
    private static final List<String> KINDS = List.of("lm", "glm", "gam");

    static Method of(Text kind, Optional<Text> family) {
        if (!KINDS.contains(kind.value())) {
            throw kind.mistake("unknown model '" + kind + "'. " + Nearest.hint(kind.value(), KINDS));
        }
        if (kind.value().equals("glm")) {
            return new Method(
                    kind.value(),
                    family(family.orElseThrow(
                            () -> kind.mistake("a glm needs a 'family': binomial, poisson or gamma."))));
        }
        if (family.isPresent()) {
            throw family.get()
                    .mistake("only a glm has a 'family'; " + kind
                            + " assumes normal errors. Remove it, or write 'model: glm'.");
        }
        return new Method(kind.value(), null);
    }

    private static Family family(Text name) {
        List<String> names = Arrays.stream(Family.values())
                .map(family -> family.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(name.value())) {
            throw name.mistake("unknown family '" + name + "'. " + Nearest.hint(name.value(), names));
        }
        return Family.valueOf(name.value().toUpperCase(Locale.ROOT));
    }

    boolean hasSmooths() {
        return kind.equals("gam");
    }

    Link link() {
        return family == null ? Link.IDENTITY : family.link();
    }

    Fitted fit(Design design, Sample sample) {
        if (family != null) {
            return GeneralisedModel.fit(design, family, sample);
        }
        return hasSmooths() ? AdditiveModel.fit(design, sample) : LinearModel.fit(design, sample);
    }
}

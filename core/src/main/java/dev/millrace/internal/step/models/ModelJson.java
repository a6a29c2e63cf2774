package dev.millrace.internal.step.models;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sink.format.ShortestDigits;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.model.CoefficientEstimates;
import dev.millrace.kernels.model.DesignMatrix;
import dev.millrace.kernels.model.InteractionTerm;
import dev.millrace.kernels.model.LinkFunction;
import dev.millrace.kernels.model.Offset;
import dev.millrace.kernels.model.Predictor;
import dev.millrace.result.SourceLocation;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON in the column {@code model}, which docs/models.md describes. Users keep it in files, so the records here are
 * that form and nothing else: any change to them is a new version, and the old ones must still be read.
 */
final class ModelJson {
    private static final int VERSION = 2;
    private static final Gson JSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .disableHtmlEscaping()
            .registerTypeAdapter(double[].class, new Numbers().nullSafe())
            .create();

    private record Stored(
            int version,
            String model,
            String formula,
            String link,
            List<String> groups,
            List<StoredVariable> variables,
            List<List<StoredMultiplier>> products,
            List<StoredSmooth> smooths,
            @Nullable List<Integer> offsets,
            @Nullable List<Integer> logOffsets,
            List<String> terms,
            List<@Nullable Double> estimates,
            List<double[]> covarianceRoot,
            @Nullable Double dispersion,
            @Nullable Double residualDf) {}

    private record StoredVariable(String column, @Nullable List<String> levels) {}

    record StoredMultiplier(int variable, @Nullable Integer level) {}

    /** Numbers are most of a model, and Gson's own way with arrays boxes and reflects on each. */
    private static final class Numbers extends TypeAdapter<double[]> {
        /** Those of a double and a comma. */
        private static final int MAX_CHARACTERS = 25;

        @Override
        public void write(JsonWriter json, double[] numbers) throws IOException {
            StringBuilder text = new StringBuilder(MAX_CHARACTERS * numbers.length).append('[');
            for (int i = 0; i < numbers.length; i++) {
                if (i > 0) {
                    text.append(',');
                }
                // Knots are often whole, and integers are written far faster. A zero keeps its sign.
                int whole = (int) numbers[i];
                if (whole == numbers[i] && whole != 0) {
                    text.append(whole);
                } else {
                    text.append(ShortestDigits.of(numbers[i]));
                }
            }
            json.jsonValue(text.append(']').toString());
        }

        @Override
        public double[] read(JsonReader json) throws IOException {
            DoubleStream.Builder numbers = DoubleStream.builder();
            json.beginArray();
            while (json.hasNext()) {
                numbers.add(json.nextDouble());
            }
            json.endArray();
            return numbers.build().toArray();
        }
    }

    /** Gives single numbers the same digits as those of arrays. */
    private static final class ShortestWriter extends JsonWriter {
        ShortestWriter(Writer text) {
            super(text);
        }

        @Override
        public JsonWriter value(double number) throws IOException {
            return jsonValue(ShortestDigits.of(number));
        }
    }

    private ModelJson() {}

    static String write(FittedModel model) {
        DesignMatrix design = model.predictor().design();
        CoefficientEstimates estimates = model.predictor().estimates();
        Stored stored = new Stored(
                VERSION,
                model.kind(),
                model.formula(),
                model.predictor().link().name().toLowerCase(Locale.ROOT),
                model.groups(),
                Lists.map(model.inputs(), ModelJson::store),
                Lists.map(design.products(), product -> Lists.map(product.multipliers(), ModelJson::store)),
                StoredSmooth.of(model),
                store(design.offsets(), false),
                store(design.offsets(), true),
                model.names(),
                Arrays.stream(estimates.coefficients())
                        .mapToObj(ModelJson::ifFinite)
                        .toList(),
                List.of(estimates.root()),
                ifFinite(estimates.dispersion()),
                ifFinite(estimates.degreesOfFreedom()));
        StringWriter text = new StringWriter();
        JSON.toJson(stored, Stored.class, new ShortestWriter(text));
        return text.toString();
    }

    private static @Nullable List<Integer> store(List<Offset> offsets, boolean areLogarithms) {
        List<Offset> some = Lists.filter(offsets, offset -> offset.isLogarithm() == areLogarithms);
        return some.isEmpty() ? null : Lists.map(some, Offset::variable);
    }

    private static StoredVariable store(FittedModel.Input input) {
        return new StoredVariable(input.column(), input.levels().isEmpty() ? null : input.levels());
    }

    static StoredMultiplier store(InteractionTerm.Multiplier multiplier) {
        return new StoredMultiplier(
                multiplier.variable(),
                multiplier.level() == InteractionTerm.Multiplier.VALUE ? null : multiplier.level());
    }

    static @Nullable Double ifFinite(double value) {
        return Double.isFinite(value) ? value : null;
    }

    /** Reads the model in each row of a query, in order. None may be null. */
    static void forEach(TaskContext context, Query models, SourceLocation place, Consumer<FittedModel> action) {
        BatchReader reader = new BatchReader();
        ColumnVector texts = reader.add(FitColumns.MODEL, SqlType.TEXT.cast(FitColumns.MODEL.sql()));
        reader.forEachChunk(context, models, chunk -> {
            for (int row = 0; row < chunk.size(); row++) {
                action.accept(read(texts.getText(row), place));
            }
        });
    }

    static FittedModel read(String text, SourceLocation place) {
        int version;
        try {
            JsonObject json = JsonParser.parseString(text).getAsJsonObject();
            version = json.get("version").getAsInt();
            if (version <= VERSION) {
                return restore(JSON.fromJson(json, Stored.class));
            }
        } catch (RuntimeException damaged) {
            // Whatever is missing or misshapen, the remedy is the same.
            throw MillraceException.failure(
                    place,
                    "the column 'model' holds something that is not a whole model: '"
                            + text.replaceFirst("(?s)(?<=^.{40}).+", "...")
                            + "'. It must be as 'fit' wrote it, and a spreadsheet cuts long cells. Fit it again.");
        }
        throw MillraceException.failure(
                place,
                "a model is stored in version " + version + ", but this Millrace reads only up to version " + VERSION
                        + ". Use a later Millrace, or fit it again.");
    }

    private static FittedModel restore(Stored stored) {
        List<FittedModel.Input> inputs = Lists.map(
                stored.variables(),
                variable -> new FittedModel.Input(
                        requireNonNull(variable.column()),
                        variable.levels() == null ? List.of() : List.copyOf(variable.levels())));
        DesignMatrix design = new DesignMatrix(
                Lists.map(
                        stored.products(),
                        product -> new InteractionTerm(Lists.map(product, multiplier -> restore(multiplier, inputs)))),
                StoredSmooth.terms(stored.smooths(), inputs),
                Lists.concat(restore(stored.offsets(), false), restore(stored.logOffsets(), true)));
        design.offsets()
                .forEach(
                        offset -> require(inputs.get(offset.variable()).levels().isEmpty()));
        int width = design.width();
        require(stored.version() > 0
                && stored.terms().size() == width
                && stored.estimates().size() == width);
        require(stored.covarianceRoot().size() == width
                && IntStream.range(0, width)
                        .allMatch(row -> stored.covarianceRoot().get(row).length == row + 1));
        CoefficientEstimates estimates = new CoefficientEstimates(
                stored.estimates().stream()
                        .mapToDouble(value -> requireNonNullElse(value, Double.NaN))
                        .toArray(),
                stored.covarianceRoot().toArray(double[][]::new),
                requireNonNullElse(stored.dispersion(), Double.NaN),
                requireNonNullElse(stored.residualDf(), Double.POSITIVE_INFINITY));
        require(estimates.degreesOfFreedom() > 0 || Double.isNaN(estimates.dispersion()));
        return new FittedModel(
                stored.model(),
                stored.formula(),
                List.copyOf(stored.groups()),
                inputs,
                List.copyOf(stored.terms()),
                stored.version() == 1 ? List.of() : Lists.map(stored.smooths(), StoredSmooth::described),
                new Predictor(design, LinkFunction.valueOf(stored.link().toUpperCase(Locale.ROOT)), estimates));
    }

    private static List<Offset> restore(@Nullable List<Integer> variables, boolean areLogarithms) {
        return variables == null ? List.of() : Lists.map(variables, variable -> new Offset(variable, areLogarithms));
    }

    static InteractionTerm.Multiplier restore(StoredMultiplier stored, List<FittedModel.Input> inputs) {
        int levels = inputs.get(stored.variable()).levels().size();
        Integer level = stored.level();
        require(level == null ? levels == 0 : level >= 0 && level < levels);
        return new InteractionTerm.Multiplier(
                stored.variable(), requireNonNullElse(level, InteractionTerm.Multiplier.VALUE));
    }

    static void require(boolean isConsistent) {
        if (!isConsistent) {
            throw new IllegalArgumentException("the parts of a model do not fit together");
        }
    }
}

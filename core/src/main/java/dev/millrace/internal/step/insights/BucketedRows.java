package dev.millrace.internal.step.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.aggregate.KernelEncoding;
import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.window.KeyBuckets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows pulled out of DuckDB into arrays, in buckets by the range that their subject is in. Within one, they keep their order. */
final class BucketedRows {
    /** A subject's number, or -1 if it has no profile. */
    static final Column ID = new Column(SubjectDictionary.ID, SqlType.INTEGER);

    private final QuestionProgram questionnaire;
    private final @Nullable IntegerSubjectIndex directory;
    private final RowClassifier classifier;
    private final KeyBuckets buckets;
    private final int rangeBits;
    private final List<Column> columns = new ArrayList<>();
    private final Map<Integer, Integer> columnOfInput = new HashMap<>();
    private final List<long[][]> words = new ArrayList<>();
    private final List<BitSet> nulls = new ArrayList<>();
    private final long[] chunkSubjects = new long[DataChunk.MAX_ROWS];
    private final int[] chunkIds = new int[DataChunk.MAX_ROWS];
    private final int[] chunkKinds = new int[DataChunk.MAX_ROWS];
    private final int[] chunkRanges = new int[DataChunk.MAX_ROWS];
    private final int[] chunkSlots = new int[DataChunk.MAX_ROWS];

    /** Each row's subject, and below that its kind. */
    private long[] items;

    private long strangers;

    /**
     * @param ranges the rows go into one bucket for each, and those that do not count into one more; null for one bucket in all
     * @param directory present if the rows have an integer subject, and no {@link #ID}
     * @param folds those whose inputs are pulled
     */
    BucketedRows(
            QuestionProgram questionnaire,
            QuestionSets kinds,
            @Nullable SubjectRanges ranges,
            @Nullable IntegerSubjectIndex directory,
            List<Integer> folds,
            long aboutRows) {
        this.directory = directory;
        this.questionnaire = questionnaire;
        this.classifier = new RowClassifier(questionnaire, kinds);
        this.buckets = new KeyBuckets(ranges == null ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(ranges.count()));
        this.rangeBits = ranges == null ? 0 : ranges.bits();
        this.items = new long[Math.toIntExact(buckets.slotsFor(aboutRows))];
        for (int input : questionnaire.inputsOf(folds)) {
            boolean onlyCounted = folds.stream()
                    .map(questionnaire.folds()::get)
                    .noneMatch(fold -> fold.readsValuesOf(input));
            KernelEncoding wire = questionnaire.inputs().get(input);
            columnOfInput.put(input, columns.size());
            add(
                    new Column(questionnaire.input(input).name(), onlyCounted ? SqlType.BOOLEAN : wire.type()),
                    onlyCounted ? 0 : wire.words());
        }
    }

    /** Pulls another column too, and returns its number. */
    int add(Column column, int width) {
        columns.add(column);
        words.add(new long[width][items.length]);
        nulls.add(new BitSet());
        return columns.size() - 1;
    }

    /** Select items for the pulled columns, from those of {@link BoundQuestions#items}. Text becomes its rank, which needs a sort. */
    List<String> encoded() {
        List<String> encoded = new ArrayList<>(
                List.of(Column.list(Stream.concat(questionnaire.conditionColumns().stream(), Stream.of(subject()))
                        .toList())));
        columns.forEach(column -> encoded.add(column.sql()));
        columnOfInput.forEach((input, place) -> {
            String sql = columns.get(place).sql();
            KernelEncoding wire = questionnaire.inputs().get(input);
            String present = words.get(place).length == 0 ? "true" : "dense_rank() OVER (ORDER BY " + sql + ")";
            encoded.set(
                    1 + place,
                    columns.get(place)
                            .as(
                                    words.get(place).length == 0 || wire.isCoded()
                                            ? "CASE WHEN " + sql + " IS NOT NULL THEN " + present + " END"
                                            : wire.encode(sql)));
        });
        return encoded;
    }

    /** @param query has the columns of {@link #encoded} */
    void pull(TaskContext context, Query query) {
        context.pull(
                query,
                Stream.of(questionnaire.conditionColumns(), List.of(subject()), columns)
                        .flatMap(List::stream)
                        .toList(),
                this::append);
    }

    /** How many rows had a subject with no profile. */
    long strangers() {
        return strangers;
    }

    int size(int bucket) {
        return buckets.size(bucket);
    }

    /** See {@link Item}. The array may be longer than the bucket. */
    long[] items(int bucket) {
        return buckets.gather(items, bucket);
    }

    /** One array for each word of a fold's inputs. */
    long[][] values(int bucket, Fold fold) {
        return fold.operand().inputs().stream()
                .flatMap(input -> Stream.of(column(bucket, requireNonNull(columnOfInput.get(input)))))
                .toArray(long[][]::new);
    }

    long[][] column(int bucket, int column) {
        return Stream.of(words.get(column))
                .map(word -> buckets.gather(word, bucket))
                .toArray(long[][]::new);
    }

    /** The rows that a fold skips. */
    BitSet skipped(int bucket, Fold fold) {
        return buckets.gather(nulls.get(requireNonNull(columnOfInput.get(fold.operand().selector()))), bucket);
    }

    private Column subject() {
        return directory == null ? ID : IntegerSubjectIndex.SUBJECT;
    }

    private void identify(DataChunk chunk, int column) {
        if (directory == null) {
            chunk.copy(column, chunkIds);
            return;
        }
        chunk.copyWords(column, chunkSubjects, 0);
        for (int row = 0, rows = chunk.rows(); row < rows; row++) {
            chunkIds[row] = directory.find(chunkSubjects[row]);
        }
        chunk.forEachNull(column, row -> chunkIds[row] = -1);
    }

    private void append(DataChunk chunk) {
        int rows = chunk.rows();
        int first = questionnaire.conditions();
        classifier.classify(chunk, chunkKinds);
        identify(chunk, first);
        for (int row = 0; row < rows; row++) {
            strangers += chunkIds[row] >>> 31;
            // All ones, which is the last bucket, if either is -1.
            chunkRanges[row] = chunkIds[row] >> rangeBits | chunkKinds[row] >> 31;
        }
        buckets.assign(chunkRanges, rows, chunkSlots);
        if (buckets.slots() > items.length) {
            int capacity = Math.toIntExact(buckets.slots() * 5L / 4);
            items = Arrays.copyOf(items, capacity);
            words.forEach(column -> Arrays.setAll(column, word -> Arrays.copyOf(column[word], capacity)));
        }
        for (int row = 0; row < rows; row++) {
            items[chunkSlots[row]] = Item.of(chunkIds[row], chunkKinds[row]);
        }
        for (int column = 0; column < columns.size(); column++) {
            chunk.copy(first + 1 + column, words.get(column), chunkSlots);
            chunk.copyNulls(first + 1 + column, nulls.get(column), chunkSlots);
        }
    }
}

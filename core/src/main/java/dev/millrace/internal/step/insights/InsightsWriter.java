package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.text.DecimalFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of the result, and writes them. */
final class InsightsWriter {
    private static final Column ID = new Column(SubjectDictionary.ID, SqlType.BIGINT);

    /** One comparison of a subject with its peers. All that it knows of them is a published total, less the subject's owner's share. */
    record Comparison(
            int question,
            int topic,
            FormulaValues figures,
            int row,
            int level,
            double peerValue,
            long peers,
            boolean carriedOver,
            double score) {
        double difference() {
            return figures.reals()[row] - peerValue;
        }

        double gap() {
            return difference() / Math.abs(peerValue);
        }
    }

    /** The numbers of a row that come before the words of its value. */
    private static final int NUMBERS = 7;

    private final InsightWording wording;
    private final SqlType valueType;
    private final Map<String, DecimalFormat> formats = new HashMap<>();
    private final List<LongStream.Builder> words;
    private final List<@Nullable String> questions = new ArrayList<>();
    private final List<@Nullable String> levels = new ArrayList<>();
    private final List<@Nullable String> texts = new ArrayList<>();

    InsightsWriter(InsightWording wording, SqlType valueType) {
        this.wording = wording;
        this.valueType = valueType;
        this.words = Stream.generate(LongStream::builder)
                .limit(NUMBERS + (valueType.isDecimal() ? 2 : 1))
                .toList();
    }

    /** The columns after the subject's. */
    static List<Column> columns(SqlType valueType) {
        return List.of(
                new Column("insight", SqlType.TEXT),
                new Column("rank", SqlType.BIGINT),
                new Column("value", valueType),
                new Column("peer_value", SqlType.DOUBLE),
                new Column("gap", SqlType.DOUBLE),
                new Column("peers", SqlType.BIGINT),
                new Column("level", SqlType.TEXT),
                new Column("text", SqlType.TEXT),
                new Column("difference", SqlType.DOUBLE),
                new Column("carried_over", SqlType.BOOLEAN));
    }

    /** @param profile the subject's own columns that sentences use */
    void add(int subject, long rank, Comparison insight, TextRow profile) {
        long[] numbers = {
            subject,
            rank,
            Double.doubleToRawLongBits(insight.peerValue()),
            Double.doubleToRawLongBits(insight.gap()),
            insight.peers(),
            Double.doubleToRawLongBits(insight.difference()),
            insight.carriedOver() ? 1 : 0
        };
        for (int i = 0; i < words.size(); i++) {
            words.get(i)
                    .add(i < numbers.length ? numbers[i] : insight.figures().word(insight.row(), i - numbers.length));
        }
        questions.add(wording.questions().get(insight.question()));
        levels.add(wording.levels().get(insight.level()));
        SentenceTemplate sentence = wording.sentences().get(insight.question());
        texts.add(sentence == null ? null : fill(sentence, rank, insight, profile));
    }

    private String fill(SentenceTemplate template, long rank, Comparison insight, TextRow profile) {
        int own = InsightWording.OWN_FIELDS.size();
        return template.fill(
                field -> switch (field < own ? InsightWording.OWN_FIELDS.get(field) : "") {
                    case "insight" -> wording.questions().get(insight.question());
                    case "rank" -> rank;
                    case "value" -> insight.figures().number(insight.row());
                    case "peer_value" -> insight.peerValue();
                    case "gap" -> Double.isFinite(insight.gap()) ? insight.gap() : null;
                    case "difference" -> insight.difference();
                    case "carried_over" -> Boolean.toString(insight.carriedOver());
                    case "peers" -> insight.peers();
                    case "level" -> wording.levels().get(insight.level());
                    case "peer_group" -> fill(wording.groups().get(insight.level()), rank, insight, profile);
                    default -> profile.cells().get(1 + field - own);
                },
                pattern -> formats.computeIfAbsent(pattern, SentenceTemplate::format));
    }

    /** Writes a block with the subject and the {@link #columns}. */
    WrittenFile write(TaskContext context, SubjectDictionary roster, Column subject) {
        List<Column> columns = columns(valueType);
        List<long[]> numbers = Lists.map(words, word -> word.build().toArray());
        List<ColumnVector> arrays = List.of(
                ColumnVector.ofWords(ID, numbers.get(0)),
                ColumnVector.of(columns.get(0), questions),
                ColumnVector.ofWords(columns.get(1), numbers.get(1)),
                ColumnVector.ofWords(
                        columns.get(2), numbers.subList(NUMBERS, numbers.size()).toArray(long[][]::new)),
                ColumnVector.ofWords(columns.get(3), numbers.get(2)),
                ColumnVector.ofWords(columns.get(4), numbers.get(3)),
                ColumnVector.ofWords(columns.get(5), numbers.get(4)),
                ColumnVector.of(columns.get(6), levels),
                ColumnVector.of(columns.get(7), texts),
                ColumnVector.ofWords(columns.get(8), numbers.get(5)),
                ColumnVector.ofWords(columns.get(9), numbers.get(6)));
        List<Column> all = Stream.concat(Stream.of(subject), columns.stream()).toList();
        return Blocks.write(
                context,
                Batch.of(arrays),
                all,
                offered -> Query.of(
                        "SELECT r.{} AS {}, o.* EXCLUDE ({}) REPLACE (CASE WHEN isfinite(o.gap) THEN o.gap END AS gap) FROM ({}) o JOIN ({}) r ON o.{} = r.{}",
                        SubjectDictionary.SUBJECT,
                        subject.sql(),
                        SubjectDictionary.ID,
                        offered,
                        roster.rows(),
                        SubjectDictionary.ID,
                        SubjectDictionary.ID));
    }
}

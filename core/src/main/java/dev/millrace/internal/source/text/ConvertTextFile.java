package dev.millrace.internal.source.text;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.source.values.AmbiguousValue;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.source.values.QuickCast;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * Converts one text file, or one range of it, to a block, in the order of its rows.
 *
 * @param quickCasts for each column, a shortcut to its value, which is used if the cells are read as bytes
 * @param values select items over its cells, which are the columns c0, c1 and so on of t
 * @param kept the condition that a row must meet
 * @param ambiguities tests that stop the run, if one is true of a row that is kept
 * @param rows the number of rows that its inspection kept
 */
public record ConvertTextFile(
        TextFile file,
        TextScan text,
        List<ValueFormat> valueFormats,
        MissingValues missing,
        List<QuickCast> quickCasts,
        List<String> values,
        String kept,
        List<AmbiguousValue> ambiguities,
        long rows)
        implements Task<WrittenFile> {
    @Override
    public WrittenFile run(TaskContext context) {
        return convert(context, leavesFailureToPlanner());
    }

    WrittenFile convert(TaskContext context, boolean mayLackRows) {
        boolean isParsed = text.isReadAsBytes();
        Function<Query, WrittenFile> write = cells -> {
            Query converted = isParsed ? convertedOrParsed(cells) : converted(cells, List.of());
            WrittenFile block = context.write(converted, Blocks.format(values.size()));
            if (block.rows() != rows && !mayLackRows) {
                throw missingRows(context, cells, block.rows());
            }
            return block;
        };
        return isParsed
                ? text.withParsedCells(context, file, valueFormats, missing, quickCasts, write)
                : text.withCells(context, file, valueFormats, missing, write);
    }

    private Query convertedOrParsed(Query cells) {
        IntPredicate isParsed = i -> quickCasts.get(i) != QuickCast.NONE;
        return converted(cells, Lists.indexedWhere(values.size(), isParsed, i -> "t.p" + i))
                .select(Lists.indexed(
                        values.size(),
                        i -> isParsed.test(i) ? "coalesce(p#, c#) AS c#".replace("#", Integer.toString(i)) : "c" + i));
    }

    /**
     * Ranges end in any order, but the message must name a file's first ambiguous value. So a range with one gives a block with
     * too few rows, and the planner runs {@link ExplainMissingRows} on the first such range.
     */
    private boolean leavesFailureToPlanner() {
        return !text.ranges().isEmpty() && !ambiguities.isEmpty();
    }

    /** A conversion of each of the file's ranges, or else this one. */
    public List<ConvertTextFile> pieces() {
        return Lists.map(
                text.pieces(),
                piece -> new ConvertTextFile(
                        file,
                        piece,
                        valueFormats,
                        missing,
                        quickCasts,
                        values,
                        kept,
                        ambiguities,
                        piece.range().map(TextRange::rows).orElse(rows)));
    }

    private MillraceException missingRows(TaskContext context, Query cells, long found) {
        if (!ambiguities.isEmpty()) {
            failOnAmbiguity(context, cells);
        }
        return MillraceException.failure(file.name() + " has " + rows + " rows by one reading and " + found
                + " by another. Look for a space before an opening quote, and check that nothing is writing to it.");
    }

    /** The query for the kept rows: their converted values, followed by some more select items. */
    Query converted(Query cells, List<String> more) {
        // An ambiguous row is left out, so that the count shows it and a file with none is read only once.
        String certain = ambiguities.isEmpty() ? "" : " AND " + AmbiguousValue.first(ambiguities) + " IS NULL";
        String items = String.join(", ", Lists.concat(values, more));
        return Query.of("SELECT {} FROM ({}) t WHERE {}{}", items, cells, kept, certain);
    }

    /** Finds the first row with an ambiguous value, and then its line and the value as the file has it. */
    private void failOnAmbiguity(TaskContext context, Query all) {
        List<TextRow> found = context.rows(Query.of(
                "SELECT n, {} AS doubt FROM ({}) t WHERE {} AND doubt IS NOT NULL ORDER BY n LIMIT 1",
                AmbiguousValue.first(ambiguities),
                all.select("*, row_number() OVER () - 1 AS n"),
                kept));
        if (found.isEmpty()) {
            return;
        }
        AmbiguousValue ambiguity = ambiguities.get((int) found.get(0).integer(1));
        AtomicLong rowsBefore = new AtomicLong(found.get(0).integer(0));
        text.rows(context, file).read((at, row) -> {
            if (rowsBefore.getAndDecrement() == 0) {
                String place = text.layout().place(file.name(), at.line(), ambiguity.position());
                throw ambiguity.failure(place, String.valueOf(row.get(ambiguity.position())));
            }
        });
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }

    @Override
    public long weight() {
        return rows;
    }

    @Override
    public boolean usesSpareCores() {
        return text.ranges().isEmpty();
    }
}

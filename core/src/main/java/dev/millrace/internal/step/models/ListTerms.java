package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Writes a row for each coefficient or smooth of some models. A failed fit has none.
 *
 * @param kept the columns that each term takes from its model's row
 */
record ListTerms(
        Listing listing, Query models, List<Column> kept, List<Column> columns, SourceLocation place, long weight)
        implements Task<WrittenFile> {
    private static final Column MODEL_NUMBER = new Column(Sql.RESERVED + "model", SqlType.BIGINT);

    /** Numbers the terms of all the models, in order. */
    static final Column POSITION = new Column(Sql.RESERVED + "term", SqlType.BIGINT);

    private record Term(long modelNumber, Listing.Row row) {}

    @Override
    public WrittenFile run(TaskContext context) {
        String items = Column.list(Lists.plus(kept, FitColumns.MODEL));
        Query fitted = context.materialise(models.where(FitColumns.MODEL.sql() + " IS NOT NULL")
                .select(items + ", " + MODEL_NUMBER.as("row_number() OVER ()")));
        List<Term> terms = new ArrayList<>();
        AtomicLong count = new AtomicLong();
        ModelJson.forEach(context, fitted, place, model -> {
            long number = count.incrementAndGet();
            listing.rows(model, place).forEach(row -> terms.add(new Term(number, row)));
        });
        List<Column> listed = listing.columns();
        Batch batch = Batch.of(Lists.concat(
                List.of(
                        ColumnVector.of(MODEL_NUMBER, Lists.map(terms, Term::modelNumber)),
                        ColumnVector.ofWords(
                                POSITION, LongStream.range(0, terms.size()).toArray()),
                        ColumnVector.of(
                                listed.get(0),
                                Lists.map(terms, term -> term.row().name()))),
                Lists.indexed(
                        listed.size() - 1,
                        i -> ColumnVector.ofFinite(
                                listed.get(i + 1),
                                terms,
                                term -> term.row().figures().get(i)))));
        return Blocks.write(
                context,
                batch,
                columns,
                computed -> computed.joinUsing(fitted, MODEL_NUMBER).orderBy(POSITION.sql()));
    }
}

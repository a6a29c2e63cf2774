package dev.millrace.internal.feed;

import dev.millrace.internal.duckdb.BatchInput;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.RowChanges;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The way from the tables that rows are added to, as far as some step.
 *
 * @param awaitsFiles whether rows of a topic that the files already have may still be among these
 */
record Route(Round.Node node, Schema schema, FileTies ties, boolean awaitsFiles) {
    /** The same rows after some work, which is done only if they have changed. */
    Route then(Schema output, BiFunction<Round, RowChanges, RowChanges> work) {
        RowChanges none = RowChanges.adding(Batch.empty(output.physicalColumns()));
        Round.Node next = round -> {
            RowChanges changes = round.at(node);
            return changes.isEmpty() ? none : work.apply(round, changes);
        };
        return new Route(next, output, ties, awaitsFiles);
    }

    /** The same rows after steps that take each alone, so that what an undone row gave is undone too. */
    Route through(BatchInput input, LiveRows steps, Schema output) {
        Supplier<Batch> read =
                steps.map(rows -> withCopiesInOrder(rows, output)).reader(output.physicalColumns());
        Batch none = Batch.empty(output.physicalColumns());
        UnaryOperator<Batch> work = rows -> {
            input.set(rows);
            return rows.size() == 0 ? none : inOrder(read.get(), output);
        };
        return then(
                output, (round, changes) -> new RowChanges(work.apply(changes.removed()), work.apply(changes.added())));
    }

    Route withTies(FileTies other) {
        return new Route(node, schema, other, awaitsFiles);
    }

    /** These rows together with others that have the same columns. */
    Route plus(Route other) {
        Round.Node both = round -> {
            RowChanges first = round.at(node);
            RowChanges second = round.at(other.node);
            return new RowChanges(
                    inOrder(first.removed().plus(second.removed()), schema),
                    inOrder(first.added().plus(second.added()), schema));
        };
        return new Route(both, schema, FileTies.IN_ANY_ORDER, awaitsFiles || other.awaitsFiles);
    }

    /** The rows that a join makes of one row have its number, and are taken to have arrived in the order of the keys after it. */
    private static Query withCopiesInOrder(Query rows, Schema schema) {
        List<SortKey> keys = schema.sortKeys();
        List<SortKey> fromNumber = keys.subList(RowOrder.beforeRowNumber(keys).size(), keys.size());
        // DuckDB drops the order of a subquery unless something, here the offset, depends on it.
        return fromNumber.size() > 1 ? Query.of("{} OFFSET 0", rows.orderBy(SortKey.list(fromNumber))) : rows;
    }

    /** Rows in the order of their hidden numbers, if they have those. */
    private static Batch inOrder(Batch rows, Schema schema) {
        int index = schema.physicalColumns().indexOf(ExpressionProbe.ROW);
        if (index < 0) {
            return rows;
        }
        ColumnVector numbers = rows.vectors().get(index);
        for (int row = 1; row < rows.size(); row++) {
            if (numbers.getLong(row) < numbers.getLong(row - 1)) {
                return rows.gather(IntStream.range(0, rows.size())
                        .boxed()
                        .sorted(Comparator.comparingLong(numbers::getLong))
                        .mapToInt(Integer::intValue)
                        .toArray());
            }
        }
        return rows;
    }
}

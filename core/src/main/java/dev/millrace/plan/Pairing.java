package dev.millrace.plan;

import dev.millrace.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Pairs up the parts of two tables so that rows with equal keys meet. */
public final class Pairing {
    private Pairing() {}

    /**
     * Broadcasts the right side if it is small, and otherwise shuffles both.
     *
     * @param leftKeys SQL for the keys on the left, of the same types as those on the right
     * @param join makes the query for some left rows, and all the right rows that may match them
     */
    public static List<Part> pair(
            Planning planning,
            Table left,
            List<String> leftKeys,
            Table right,
            List<String> rightKeys,
            BinaryOperator<Query> join) {
        long small = planning.blockRows();
        if (right.rows() <= small || rightKeys.isEmpty()) {
            boolean costly =
                    right.layout() == Table.Layout.LOOSE && left.parts().size() > 1;
            return broadcast(
                    left, (costly ? Blocks.store(planning, "store the other side", right) : right).parts(), join);
        }
        int shards = Shuffle.shardCount(Math.max(left.rows(), right.rows()), small);
        Map<Integer, Part> rights =
                Shuffle.gather(planning, "shuffle the other side", right, Shuffle.byHash(rightKeys, shards), shards);
        // Until now its size was only an upper bound, which a filter may have left far too high.
        Table shuffled = new Table(right.shape(), List.copyOf(rights.values()), Table.Layout.FIXED);
        if (shuffled.rows() <= small) {
            return broadcast(left, shuffled.parts(), join);
        }
        Part none = new Part(Query.noRows(right.shape().carried()), 0);
        List<Part> parts = new ArrayList<>();
        Shuffle.gather(planning, "shuffle", left, Shuffle.byHash(leftKeys, shards), shards)
                .forEach((shard, part) -> parts.add(part.map(query ->
                        join.apply(query, rights.getOrDefault(shard, none).query()))));
        return parts;
    }

    private static List<Part> broadcast(Table left, List<Part> right, BinaryOperator<Query> join) {
        Query whole = Part.join(right).query();
        return left.parts().stream()
                .map(part -> part.map(query -> join.apply(query, whole)))
                .toList();
    }
}

package dev.millrace.internal.step.models;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.stream.IntStream;

/** SQL that renames the keys of a group to reserved names, and joins on them. */
final class GroupKeySql {
    private GroupKeySql() {}

    private static String name(int index) {
        return Sql.RESERVED + "key_" + index;
    }

    static String names(int count) {
        return IntStream.range(0, count).mapToObj(GroupKeySql::name).collect(joining(", "));
    }

    /** Select items for the keys, each with a comma before it. */
    static String items(List<String> keys) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> ", " + keys.get(i) + " AS " + name(i))
                .collect(joining());
    }

    /** Select items that give the keys the names of these columns again, each with a comma before it. */
    static String restored(List<Column> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> ", " + columns.get(i).as(name(i)))
                .collect(joining());
    }

    /** Whether a row is in the group whose keys have those names. Null is a group of its own, so it matches itself. */
    static String match(List<String> keysOfRow) {
        return IntStream.range(0, keysOfRow.size())
                .mapToObj(i -> " AND " + keysOfRow.get(i) + " IS NOT DISTINCT FROM " + name(i))
                .collect(joining("", "true", ""));
    }
}

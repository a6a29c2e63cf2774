package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Which columns are a table's event time, key, arrival time and tie order. Tables inherit them through {@code from},
 * and they are checked where used.
 */
public record ColumnRoles(
        Optional<SourceText> time,
        Optional<List<SourceText>> key,
        Optional<SourceText> knownAt,
        Optional<SourceText> order,
        Optional<DeclaredDataEnd> until) {
    public static final ColumnRoles NONE =
            new ColumnRoles(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    /** These roles, with each column's name changed. */
    public ColumnRoles map(UnaryOperator<SourceText> rename) {
        Optional<List<SourceText>> renamedKey = key.map(names -> Lists.map(names, rename));
        return new ColumnRoles(time.map(rename), renamedKey, knownAt.map(rename), order.map(rename), until);
    }

    public boolean isTime(String column) {
        return time.filter(name -> Sql.sameName(name.value(), column)).isPresent();
    }

    /** The names of the columns that have a role. */
    public List<String> columns() {
        return Stream.concat(
                        Stream.of(time, knownAt, order).flatMap(Optional::stream),
                        key.stream().flatMap(List::stream))
                .map(SourceText::value)
                .toList();
    }

    public ColumnRoles withKey(List<SourceText> other) {
        return new ColumnRoles(time, Optional.of(other), knownAt, order, until);
    }

    public ColumnRoles withUntil(DeclaredDataEnd other) {
        return new ColumnRoles(time, key, knownAt, order, Optional.of(other));
    }

    /** These roles, with those of {@code inherited} where none is given. */
    public ColumnRoles over(ColumnRoles inherited) {
        return new ColumnRoles(
                time.or(inherited::time),
                key.or(inherited::key),
                knownAt.or(inherited::knownAt),
                order.or(inherited::order),
                until.or(inherited::until));
    }
}

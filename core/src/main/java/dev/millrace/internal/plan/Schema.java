package dev.millrace.internal.plan;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.result.SourceLocation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that is known of a table before any row is read.
 *
 * @param groups the columns of the {@code group_by} in force
 * @param droppedRoles the roles whose columns a step has left out
 */
public record Schema(
        List<Column> columns,
        RowOrder order,
        List<String> groups,
        ColumnRoles roles,
        LabelContext labelContext,
        List<DroppedRoleColumn> droppedRoles) {
    public static Schema of(List<Column> columns, RowOrder order) {
        return new Schema(columns, order, List.of(), ColumnRoles.NONE, LabelContext.NOTHING, List.of());
    }

    public Schema withColumns(List<Column> others) {
        return new Schema(List.copyOf(others), order, groups, roles, labelContext, droppedRoles);
    }

    public Schema plus(List<Column> more) {
        return withColumns(Lists.concat(columns, more));
    }

    public Schema withOrder(RowOrder other) {
        return new Schema(columns, other, groups, roles, labelContext, droppedRoles);
    }

    public Schema withGroups(List<String> others) {
        return new Schema(columns, order, others, roles, labelContext, droppedRoles);
    }

    public Schema withRoles(ColumnRoles others) {
        return new Schema(columns, order, groups, others, labelContext, droppedRoles);
    }

    public Schema withLabelContext(LabelContext others) {
        return new Schema(columns, order, groups, roles, others, droppedRoles);
    }

    public Schema withDroppedRoles(List<DroppedRoleColumn> others) {
        return new Schema(columns, order, groups, roles, labelContext, others);
    }

    public Schema withProvenance(RowProvenance other) {
        return withLabelContext(labelContext.withProvenance(other));
    }

    /** After a step that makes rows of its own out of each group, and so ends the grouping. */
    public Schema summarisedAs(List<Column> others) {
        return new Schema(List.copyOf(others), RowOrder.BY_VALUE, List.of(), roles, labelContext, droppedRoles)
                .withProvenance(labelContext.provenance().plus(RowProvenance.ofPeriod(false)));
    }

    /** The columns, then the hidden ones that carry the order. The query of every part gives exactly these. */
    public List<Column> physicalColumns() {
        return Lists.concat(columns, order.hidden());
    }

    /** Keys that order the rows completely, but for rows that cannot be told apart. */
    public List<SortKey> sortKeys() {
        Stream<Column> ties =
                order.fromSource() ? order.source().stream() : columns.stream().filter(column -> !column.isReserved());
        return Stream.concat(order.arranged().stream(), ties.map(column -> new SortKey(column, false)))
                .toList();
    }

    /** What orders events of equal time: the table's {@code order}, then the order of its rows. */
    public List<SortKey> eventTieBreakers() {
        return Stream.concat(roles.order().stream().map(name -> new SortKey(column(name), false)), sortKeys().stream())
                .toList();
    }

    public List<Column> groupColumns() {
        return Lists.map(groups, group -> Column.find(columns, group).orElseThrow());
    }

    public Column column(SourceText name) {
        return Column.find(columns, name.value())
                .orElseThrow(() -> lossOf(name)
                        .orElseGet(() -> name.mistake("unknown column '" + name + "'. "
                                + NameSuggestions.hint(name.value(), Column.names(columns)))));
    }

    /** The error to report at the step that dropped a column, if this name is where the column was given a role. */
    public Optional<MillraceException> lossOf(SourceText name) {
        return droppedRoles.stream()
                .filter(role -> role.column().equals(name))
                .findFirst()
                .map(DroppedRoleColumn::mistake);
    }

    /** The columns of some names, each once. Every unknown one is reported. */
    public List<Column> columns(List<SourceText> names, Diagnostics mistakes) {
        return mistakes.requireEach(names, this::column).stream().distinct().toList();
    }

    /** The columns of the groups, and then those of some names, each once. */
    public List<Column> groupColumnsAnd(List<SourceText> names, Diagnostics mistakes) {
        return Stream.concat(groupColumns().stream(), columns(names, mistakes).stream())
                .distinct()
                .toList();
    }

    /** The key of a step that has no {@code by}: the groups, or else the table's key. */
    public List<SourceText> defaultKey(SourceLocation step) {
        return groups.isEmpty()
                ? roles.key().orElse(List.of())
                : Lists.map(groups, group -> new SourceText(group, step));
    }

    /** The columns of a step's {@code by}, which must include those of the groups. */
    public List<Column> keyColumns(List<SourceText> names, SourceLocation step, Diagnostics mistakes) {
        List<Column> keys = columns(names, mistakes);
        if (!keys.containsAll(groupColumns())) {
            throw MillraceException.mistake(
                    step, "the rows are grouped by a column that 'by' leaves out. Add it, or 'ungroup' first.");
        }
        return keys;
    }

    /** The probes that find a row on which one of these expressions fails. */
    public List<ExpressionProbe> probes(Collection<TypedExpression> expressions, Query rows) {
        return expressions.stream()
                .flatMap(expression -> expression.probes(rows, order.origin()).stream())
                .toList();
    }

    /** Checks a name that the user gives to a column. */
    public static String newName(SourceText name) {
        if (name.value().isBlank()
                || name.value().indexOf('\0') >= 0
                || Sql.fold(name.value()).startsWith(Sql.RESERVED)) {
            throw name.mistake("'" + name + "' cannot name a column: a name is not blank, and does not start with "
                    + Sql.RESERVED + ".");
        }
        return name.value();
    }
}

package dev.millrace.internal.plan;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.ForeignNames;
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
    /** Of rows that have no order but that of their values. */
    public static Schema of(List<Column> columns) {
        return of(columns, RowOrder.BY_VALUE);
    }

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

    public RowProvenance provenance() {
        return labelContext.provenance();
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
        return order.identity() == RowOrder.Identity.NONE ? sortKeysAndValues() : order.keys();
    }

    /** The same keys, followed by all the columns. They order the rows even where the order is not used, and so is null. */
    public List<SortKey> sortKeysAndValues() {
        List<Column> values = Lists.filter(columns, column -> !column.isReserved());
        return Lists.concat(order.keys(), Lists.map(values, SortKey::ascending));
    }

    /** What orders events of equal time: the table's {@code order}, then the order of its rows. */
    public List<SortKey> eventTieBreakers() {
        Optional<SortKey> first = roles.order().map(this::column).map(SortKey::ascending);
        return Lists.concat(first.stream().toList(), sortKeys());
    }

    public List<Column> groupColumns() {
        return Lists.map(groups, group -> Column.find(columns, group).orElseThrow());
    }

    public boolean has(String column) {
        return Column.find(columns, column).isPresent();
    }

    public Column column(SourceText name) {
        return column(name, "unknown column");
    }

    /** @param ifAbsent how the error starts if there is no such column */
    Column column(SourceText name, String ifAbsent) {
        return Column.find(columns, name.value()).orElseThrow(() -> missing(name, ifAbsent));
    }

    /** If this name is where a column was given a role, the error is reported at the step that dropped the column. */
    private MillraceException missing(SourceText name, String opening) {
        for (DroppedRoleColumn role : droppedRoles) {
            if (role.column().equals(name)) {
                return role.mistake();
            }
        }
        return name.mistake(
                opening + " '" + name + "'. " + ForeignNames.columnHint(name.value(), Column.names(columns)));
    }

    /** A list of columns with each {@link ColumnPattern} replaced by the names that it matches. */
    public List<SourceText> expand(List<SourceText> names, Diagnostics mistakes) {
        List<String> own = Column.names(columns);
        return Lists.flatMap(mistakes.requireEach(names, name -> ColumnPattern.expand(name, own)), found -> found);
    }

    /** The columns of some names and patterns, each once. Every unknown one is reported. */
    public List<Column> columns(List<SourceText> names, Diagnostics mistakes) {
        List<String> own = Column.names(columns);
        List<List<Column>> byName =
                mistakes.requireEach(names, name -> Lists.map(ColumnPattern.expand(name, own), this::column));
        return Lists.distinct(Lists.flatMap(byName, found -> found));
    }

    /** The columns of the groups, and then those of some names, each once. */
    public List<Column> groupColumnsAnd(List<SourceText> names, Diagnostics mistakes) {
        return Lists.union(groupColumns(), columns(names, mistakes));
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
        return Lists.flatMap(expressions, expression -> expression.probes(rows, order.origin()));
    }

    /** Whether a column may have a name. */
    public static boolean canName(String name) {
        return !name.isBlank() && name.indexOf('\0') < 0 && !Sql.fold(name).startsWith(Sql.RESERVED);
    }

    /** Checks a name that the user gives to a column. */
    public static String newName(SourceText name) {
        if (!canName(name.value())) {
            throw name.mistake("'" + name + "' cannot name a column: a name is not blank, and does not start with "
                    + Sql.RESERVED + ".");
        }
        return name.value();
    }
}

package dev.millrace.internal.sql;

import dev.millrace.internal.base.collect.Lists;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A column of a table.
 *
 * @param remark why the column was given its type, to show if that proves to be the wrong one; often empty
 */
public record Column(String name, SqlType type, String remark) implements Serializable {
    public Column(String name, SqlType type) {
        this(name, type, "");
    }

    /** The quoted names, with commas between them. */
    public static String list(Collection<Column> columns) {
        return Lists.join(columns, ", ", Column::sql);
    }

    /** SQL for whether none of these is null. */
    public static String noneNull(Collection<Column> columns) {
        return "true" + Lists.join(columns, "", column -> " AND " + column.sql() + " IS NOT NULL");
    }

    /** SQL for the text of a JSON object that has the values of some columns. */
    public static String jsonObject(Collection<Column> columns) {
        List<String> members = Lists.map(columns, column -> Sql.text(column.name) + ", " + column.sql());
        return "json_object(" + String.join(", ", members) + ")::VARCHAR";
    }

    public static List<String> names(Collection<Column> columns) {
        return Lists.map(columns, Column::name);
    }

    public static Optional<Column> find(Collection<Column> columns, String name) {
        return columns.stream().filter(column -> column.isNamed(name)).findFirst();
    }

    /** Tests whether a name is that of one of these columns. */
    public static Predicate<String> among(Collection<Column> columns) {
        return name -> find(columns, name).isPresent();
    }

    public boolean isNamed(String other) {
        return Sql.sameName(name, other);
    }

    public boolean isReserved() {
        return Sql.fold(name).startsWith(Sql.RESERVED);
    }

    /** The quoted name. */
    public String sql() {
        return Sql.name(name);
    }

    /**
     * SQL for this column as a group key. Zeros and NaNs are normalised, as DuckDB would keep whichever sign it met
     * first.
     */
    public String groupValue() {
        return type.isReal() ? type.cast("if(isnan(%1$s), 'NaN', %1$s + 0)".formatted(sql())) : sql();
    }

    /** A select item that gives this column the value of {@code sql}. */
    public String as(String sql) {
        return sql + " AS " + sql();
    }

    /** A select item that gives this column a null of its type. */
    public String asNull() {
        return as(type.cast("NULL"));
    }

    /** The name and the type, with the remark, for a message. */
    public String described() {
        return "'" + name + "' is " + type + (remark.isEmpty() ? "" : " (" + remark + ")");
    }
}

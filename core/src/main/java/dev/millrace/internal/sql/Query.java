package dev.millrace.internal.sql;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * SQL whose files are kept apart from its text, so that it can be run with their paths and keyed by their contents.
 *
 * <p>Row-wise steps fuse by wrapping one query in the next. DuckDB then reads only the columns that the outermost needs.
 */
public final class Query implements Serializable {
    private final List<Serializable> pieces;
    private final List<ExpressionProbe> probes;

    private Query(List<Serializable> pieces, List<ExpressionProbe> probes) {
        this.pieces = pieces;
        this.probes = probes;
    }

    /**
     * Fills each {@code {}} of a template with SQL text, a number, a query, a file or {@link FileRows}. The template must be a constant:
     * what fills it is never read as a template.
     */
    public static Query of(String template, Serializable... fillings) {
        String[] between = template.split("\\{}", -1);
        if (between.length != fillings.length + 1) {
            throw new IllegalArgumentException(fillings.length + " fillings for " + template);
        }
        List<Serializable> pieces = new ArrayList<>(List.of(between[0]));
        for (int i = 0; i < fillings.length; i++) {
            pieces.add(fillings[i]);
            pieces.add(between[i + 1]);
        }
        return new Query(pieces, List.of());
    }

    /** The rows of one or more queries with the same columns, one query after the other. */
    public static Query unionAll(List<Query> queries) {
        if (queries.size() == 1) {
            return queries.get(0);
        }
        // A balanced tree, because DuckDB limits how deep a query may nest.
        int half = queries.size() / 2;
        return of(
                "({}) UNION ALL ({})",
                unionAll(queries.subList(0, half)),
                unionAll(queries.subList(half, queries.size())));
    }

    public static Query noRows(List<Column> columns) {
        return of(
                "SELECT {} WHERE false",
                columns.stream()
                        .map(column -> column.as(column.type().cast("NULL")))
                        .collect(joining(", ")));
    }

    public Query select(String items) {
        return of("SELECT {} FROM ({})", items, this);
    }

    public Query select(Collection<String> items) {
        return select(String.join(", ", items));
    }

    public Query where(String condition) {
        return of("SELECT * FROM ({}) WHERE {}", this, condition);
    }

    public Query orderBy(String keys) {
        return of("SELECT * FROM ({}) ORDER BY {}", this, keys);
    }

    /** This query, with more suspects to try if it fails. */
    public Query suspecting(List<ExpressionProbe> more) {
        return new Query(List.of(this), List.copyOf(more));
    }

    /** The probes of this query and of those inside it, innermost first. */
    public List<ExpressionProbe> probes() {
        List<ExpressionProbe> all = new ArrayList<>();
        for (Serializable piece : pieces) {
            if (piece instanceof Query inner) {
                all.addAll(inner.probes());
            }
        }
        all.addAll(probes);
        return all;
    }

    /** The files that it reads. */
    public Set<DataFile> files() {
        Set<DataFile> files = new LinkedHashSet<>();
        render(file -> {
            files.add(file);
            return "";
        });
        return files;
    }

    /** The text to run, if DuckDB can read its files where they lie. */
    public String sql() {
        return sql(rows -> rows.file().location());
    }

    /** The text to run on these paths of its files. */
    public String sql(Function<FileRows, String> path) {
        return render(new StringBuilder(), path.andThen(Sql::pathToRead)).toString();
    }

    public String render(Function<DataFile, String> fileText) {
        return render(new StringBuilder(), fileText.compose(FileRows::file)).toString();
    }

    private StringBuilder render(StringBuilder text, Function<FileRows, String> fileText) {
        for (Serializable piece : pieces) {
            if (piece instanceof Query inner) {
                inner.render(text, fileText);
            } else if (piece instanceof DataFile file) {
                text.append(fileText.apply(FileRows.all(file)));
            } else {
                text.append(piece instanceof FileRows rows ? fileText.apply(rows) : piece);
            }
        }
        return text;
    }
}

package dev.millrace.internal.sink;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sink.FileSink.Piece;
import dev.millrace.internal.sink.format.StoredRows;
import dev.millrace.internal.sink.format.UnwritableValues;
import dev.millrace.internal.sink.format.WholeFileFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.SqlType;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the parts of a table into the store, in the format of its output. */
final class PartRenderer {
    private final FileSink output;
    private final PlanningContext planning;
    private final Schema schema;
    private final PartitionColumns partitions;
    private final SplicePlanner splices;
    private final List<Part> parts;

    /**
     * The columns of 128-bit integers, which is what DuckDB makes of every sum of integers, that are written in 64 bits.
     * Parquet has no such type, and most readers are awkward with the decimal that could stand for it.
     */
    private final List<Column> narrowed;

    /** See {@link FileSink#render(PlanningContext, PlannedTable, boolean)}. */
    PartRenderer(FileSink output, PlanningContext planning, PlannedTable table, boolean readsWideIntegers) {
        this.output = output;
        this.planning = planning;
        this.schema = table.schema();
        this.partitions = output.partitions();
        this.splices = new SplicePlanner(output, schema.columns(), planning.blockRows());
        // In a folder each batch is a file. The pieces of a single file need only fill a row group, so more cores can
        // write them.
        long batchRows = output.isFolder() ? planning.blockRows() : Math.min(planning.blockRows(), Blocks.ROW_GROUP);
        this.parts = FileSink.partsInOrder(planning, table, batchRows, splices::inWholeRowGroups);
        List<Column> wide =
                output.format().holdsWideIntegers() ? List.of() : Lists.filter(schema.columns(), this::isWide);
        List<Column> kept = readsWideIntegers && !wide.isEmpty() ? overflowing(wide) : List.of();
        this.narrowed = Lists.filter(wide, column -> !kept.contains(column));
    }

    FileSink.Rendered render() {
        // Counting is far quicker than rendering, and steps may have left few of the rows that the parts read.
        if (Part.rows(parts) > maxRows()) {
            checkRows(PlannedTable.unordered(schema, parts).counted(planning).rows());
        }
        Query noRows = noRows(schema.columns());
        List<Task<RenderPart.Result>> tasks =
                Lists.indexed(parts.size(), i -> splices.task(task(parts.get(i), i == 0), noRows));
        Map<String, DataFile> sources = splices.sources();
        List<RenderPart.Result> results =
                planning.run(sources.isEmpty() ? "write" : "write (spliced)", tasks, task -> task);
        List<Column> columns = Lists.map(schema.columns(), this::asWritten);
        List<Piece> pieces = output.format() instanceof WholeFileFormat format
                ? List.of(wholeFile(format, columns, results))
                : pieces(results);
        long rows = results.stream().mapToLong(RenderPart.Result::rows).sum();
        return new FileSink.Rendered(output, pieces, columns, rows, sources);
    }

    private long maxRows() {
        return output.format() instanceof WholeFileFormat format ? format.maxRows() : Long.MAX_VALUE;
    }

    private void checkRows(long rows) {
        if (rows > maxRows()) {
            throw MillraceException.failure(
                    output.path().place(),
                    "the table has " + Words.count(rows, "row") + ", but '" + output.path() + "' holds "
                            + Words.count(maxRows(), "row")
                            + " at most. Filter or summarise it, or write it as Parquet or CSV.");
        }
    }

    private Piece wholeFile(WholeFileFormat format, List<Column> columns, List<RenderPart.Result> results) {
        List<WrittenFile> blocks = results.stream()
                .filter(result -> result.rows() > 0)
                .map(result -> new WrittenFile(result.pieces().get(0).file(), result.rows()))
                .toList();
        StoredRows rows = new StoredRows(output.path(), columns, blocks);
        checkRows(rows.count());
        return new Piece(
                planning.run("make the file", new WriteWholeFile(format, rows)).file(), "");
    }

    private List<Piece> pieces(List<RenderPart.Result> results) {
        List<Piece> pieces = new ArrayList<>();
        results.forEach(result -> pieces.addAll(partitions.published(result.pieces())));
        if (pieces.isEmpty()) {
            // With no rows there is no partition, but readers still need a file to learn the columns from.
            pieces.add(emptyPiece(schema.columns(), ""));
        } else {
            List<Column> inFiles = Lists.filter(schema.columns(), column -> !partitions.has(column));
            partitions.placeholder(pieces).ifPresent(folder -> pieces.add(emptyPiece(inFiles, folder)));
        }
        pieces.forEach(this::checkName);
        return List.copyOf(pieces);
    }

    private RenderPart task(Part part, boolean isFirst) {
        List<String> items = new ArrayList<>();
        List<ExpressionProbe> probes = new ArrayList<>();
        Map<Column, String> copied = new HashMap<>();
        for (Column column : schema.columns()) {
            String sql = partitions.has(column) ? PartitionColumns.text(column, planning.times()) : inFile(column);
            for (UnwritableValues unwritable : unwritableValues(column)) {
                sql = unwritable.guard(sql);
                probes.add(unwritable.probe(output.path(), column, part.query(), schema));
            }
            items.add(column.as(sql));
            if (splices.mayCopy(column)) {
                copied.put(column, column.name());
            }
        }
        Query rows = part.query()
                .project(new SelectList(String.join(", ", items), copied))
                .withProbes(probes);
        return new RenderPart(
                partitions.keyed(output.format().encode(rows, schema.columns())),
                output.format().copyOptions(isFirst, schema.columns()),
                partitions.keys(),
                part.rows());
    }

    private Query noRows(List<Column> columns) {
        return Query.noRows(columns).select(Lists.map(columns, column -> column.as(inFile(column))));
    }

    private List<UnwritableValues> unwritableValues(Column column) {
        if (partitions.has(column)) {
            return PartitionColumns.unwritableValues(column);
        }
        List<UnwritableValues> own = output.format().unwritableValues(column);
        return narrowed.contains(column) ? Lists.plus(own, tooWide(column)) : own;
    }

    private String inFile(Column column) {
        return output.format().render(narrowed.contains(column) ? asWritten(column) : column, planning.times());
    }

    private Column asWritten(Column column) {
        SqlType type = narrowed.contains(column) ? column.type().narrowed() : column.type();
        return new Column(column.name(), type.equals(SqlType.NULL) ? SqlType.TEXT : type);
    }

    private Piece emptyPiece(List<Column> columns, String folder) {
        Query rows = noRows(columns);
        RenderPart task = new RenderPart(rows, output.format().copyOptions(true, columns), List.of(), 0);
        RenderPart.Result result = planning.within("no rows")
                .run("write", List.of(rows), unused -> task)
                .get(0);
        return new Piece(result.pieces().get(0).file(), folder);
    }

    /** Java takes the encoding of file names from the locale, which only the launcher sets. */
    private void checkName(Piece piece) {
        try {
            var unused = output.target().resolve(piece.folder());
        } catch (InvalidPathException unnameable) {
            throw MillraceException.failure(
                    output.path().place(),
                    "Java cannot name the folder '" + piece.folder()
                            + "' in this locale. Start it with LC_ALL=C.UTF-8.");
        }
    }

    private boolean isWide(Column column) {
        return !partitions.has(column) && !column.type().narrowed().equals(column.type());
    }

    private static UnwritableValues tooWide(Column column) {
        String stored = column.type().stored().name();
        String remedyType = column.type().isNested() ? stored : stored.toLowerCase(Locale.ROOT);
        return new UnwritableValues(
                overflows(column),
                "it does not fit the 64 bits of an integer in Parquet",
                "Cast it with mutate, as in " + UnwritableValues.nameOf(column) + "::" + remedyType + ".");
    }

    /** The columns, among those given, that have a value of over 64 bits. */
    private List<Column> overflowing(List<Column> columns) {
        List<String> tests = Lists.map(columns, column -> "count(*) FILTER (" + overflows(column) + ")");
        List<RunSmallQuery.Result> counts = planning.run(
                "measure integers",
                parts,
                part -> new RunSmallQuery(part.query().select(tests), part.rows()));
        return Lists.indexedWhere(
                columns.size(),
                i -> counts.stream().anyMatch(part -> part.rows().get(0).integer(i) > 0),
                columns::get);
    }

    /** In a list or a struct, try_cast makes a null of only the value that does not fit. */
    private static String overflows(Column column) {
        SqlType type = column.type();
        return type.cast("try_cast(" + column.sql() + " AS " + type.narrowed().name() + ")") + " IS DISTINCT FROM "
                + column.sql();
    }
}

package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.files.ParquetFooter;
import dev.millrace.internal.base.files.TimeRange;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.WriteRows;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.FooterTimes;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.Partitioning;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.FileRows;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Cuts input files into parts. Text is converted once; the user's Parquet is read where it lies, unless it is {@link SmallFiles}. */
final class FileParts {
    private static final String ROW_NUMBER = "file_row_number";

    private final TableSchema schema;
    private final PlanningContext planning;

    FileParts(TableSchema schema, PlanningContext planning) {
        this.schema = schema;
        this.planning = planning;
    }

    PlannedTable table(Schema tableSchema, List<InputFile> files) {
        List<InputFile> filled =
                files.stream().filter(file -> file.facts().rows() > 0).toList();
        ReadWarnings.remarkOn(files, schema.columns(), planning);
        new ParquetAmbiguities(schema, planning)
                .check(filled.stream().filter(file -> !file.isText()).toList());
        List<List<InputFile>> batches =
                SmallFiles.batches(filled, file -> file.file().name(), InputFile::bytes).stream()
                        .flatMap(this::alike)
                        .toList();
        Iterator<WrittenFile> blocks = planning.run(
                        "convert",
                        batches.stream()
                                .filter(batch ->
                                        batch.size() > 1 || batch.get(0).isText())
                                .toList(),
                        this::task)
                .iterator();
        List<Part> parts = new ArrayList<>();
        List<InputFile> sources = new ArrayList<>();
        for (List<InputFile> batch : batches) {
            InputFile first = batch.get(0);
            List<Part> own =
                    first.isText() || batch.size() > 1 ? blockParts(batch, blocks.next()) : parquetParts(first);
            parts.addAll(own);
            sources.addAll(Collections.nCopies(own.size(), first));
        }
        // The rows of a batch may come from many folders.
        return new PlannedTable(
                tableSchema,
                parts,
                PlannedTable.Layout.SORTED,
                batches.size() == filled.size() ? schema.placement(sources) : Partitioning.UNKNOWN);
    }

    /** Cuts a batch where one query can no longer convert its files. */
    private Stream<List<InputFile>> alike(List<InputFile> batch) {
        List<List<InputFile>> runs = new ArrayList<>();
        Object previous = null;
        for (InputFile file : batch) {
            Object own = batch.size() == 1 ? file : conversionOf(file);
            if (!own.equals(previous)) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(file);
            previous = own;
        }
        return runs.stream();
    }

    /** Something that is equal for files that one query converts. */
    private Object conversionOf(InputFile file) {
        if (file.isText()) {
            ConvertTextFile convert = convert(file);
            return List.of(own(file), convert.values(), convert.kept(), convert.doubts());
        }
        // A block numbers its rows afresh, and a column of the user's would hide DuckDB's number of the file.
        return file.facts().rejects() != null || file.indexOf("file_index") >= 0
                ? file
                : List.of(
                        requireNonNull(file.facts().scan()),
                        file.facts().columns().stream()
                                .map(column -> new Column(column.name(), column.stored()))
                                .toList(),
                        values(file),
                        schema.isKept(file, i -> "t.c" + i));
    }

    /** The block has the files' own columns, and if they are several, the {@link ConvertSmallFiles#fileColumn number} of each row's. */
    private Task<WrittenFile> task(List<InputFile> batch) {
        InputFile first = batch.get(0);
        if (first.isText()) {
            return batch.size() == 1
                    ? convert(first)
                    : new ConvertSmallFiles(batch.stream().map(this::convert).toList());
        }
        List<String> values = values(first);
        Query rows = Query.of(
                "SELECT {}, (t.file_index + 1)::INTEGER AS {} FROM {} WHERE {}",
                String.join(", ", values),
                ConvertSmallFiles.fileColumn(values.size()),
                requireNonNull(first.facts().scan())
                        .together(batch.stream()
                                .map(file -> FileRows.all(file.parquet()))
                                .toList()),
                schema.isKept(first, i -> "t.c" + i));
        return new WriteRows(
                rows,
                Blocks.format(values.size() + 1),
                batch.stream().mapToLong(file -> file.facts().rows()).sum());
    }

    /** Select items that store a file's own columns in a block. */
    private List<String> values(InputFile file) {
        List<Column> own = own(file);
        return IntStream.range(0, own.size())
                .mapToObj(i -> Blocks.item(i, own.get(i), schema.value(file, own.get(i), at -> "t.c" + at)))
                .toList();
    }

    private ConvertTextFile convert(InputFile file) {
        List<Column> own = own(file);
        return new ConvertTextFile(
                requireNonNull(file.text()),
                requireNonNull(file.facts().text()),
                own.stream().map(column -> schema.spelling(file, column)).toList(),
                schema.cells(),
                values(file),
                schema.isKept(file, i -> "t.c" + i),
                schema.doubts(file, i -> "t.c" + i),
                file.facts().rows());
    }

    /** The table's columns that a file has, in the file's order, so that other files do not change its conversion. */
    private List<Column> own(InputFile file) {
        return file.facts().columns().stream()
                .map(column -> Column.find(schema.columns(), column.name()).orElseThrow())
                .toList();
    }

    private List<Part> blockParts(List<InputFile> batch, WrittenFile block) {
        InputFile file = batch.get(0);
        long[] firstRows = new long[batch.size()];
        for (int i = 1; i < firstRows.length; i++) {
            firstRows[i] = firstRows[i - 1] + batch.get(i - 1).facts().rows();
        }
        String items = items(
                column -> file.indexOf(column.name()) < 0
                        ? ofEach(batch, i -> schema.value(batch.get(i), column, unused -> ""))
                        : column.type().cast("c" + file.indexOf(column.name())),
                ofEach(batch, i -> Sql.text(batch.get(i).file().name())),
                ROW_NUMBER + " - " + ofEach(batch, i -> Long.toString(firstRows[i])));
        // Under the input's name, a change to the block reads as the change to the input that it is.
        DataFile named = new DataFile(
                block.file().location(), block.file().hash(), file.file().name());
        return Blocks.cut(
                Blocks.rowGroups(block.rows()),
                planning.blockRows(),
                (first, rows) -> new Part(Blocks.select(items, named, first, rows), rows, origin(file, first)));
    }

    /** SQL for a value that depends on which file of a converted batch a row is from. */
    private static String ofEach(List<InputFile> batch, IntFunction<String> value) {
        List<String> values = IntStream.range(0, batch.size()).mapToObj(value).toList();
        return values.stream().distinct().count() == 1
                ? values.get(0)
                : "[" + String.join(", ", values) + "]["
                        + ConvertSmallFiles.fileColumn(
                                batch.get(0).facts().columns().size()) + "]";
    }

    private List<Part> parquetParts(InputFile file) {

        String items = items(
                column -> schema.value(file, column, i -> "t.c" + i),
                Sql.text(file.file().name()),
                ROW_NUMBER);
        String kept = schema.isKept(file, i -> "t.c" + i);
        List<ParquetFooter.Group> groups = file.facts().rowGroups();
        NavigableMap<Long, ParquetFooter.Group> byFirstRow = new TreeMap<>();
        long next = 0;
        for (ParquetFooter.Group group : groups) {
            byFirstRow.put(next, group);
            next += group.rows();
        }
        long total = next;
        return Blocks.cut(
                groups.stream().map(ParquetFooter.Group::rows).toList(),
                planning.blockRows(),
                (first, rows) -> new Part(
                        Query.of(
                                "SELECT {} FROM {} WHERE {}{}",
                                items,
                                source(file, first, rows),
                                range(first, rows, total),
                                kept),
                        rows,
                        origin(file, first),
                        times(file, byFirstRow.subMap(first, first + rows).values(), rows)));
    }

    static Query source(InputFile file, long first, long rows) {
        ParquetScan scan = requireNonNull(file.facts().scan());
        // A column of the user's with this name hides DuckDB's.
        return file.indexOf(ROW_NUMBER) >= 0
                ? Query.of(
                        "({}) t",
                        scan.rows(FileRows.all(file.parquet())).select("*, row_number() OVER () - 1 AS " + ROW_NUMBER))
                : scan.numbered(new FileRows(file.parquet(), first, first + rows));
    }

    /** The start of a condition for some of a file's rows. Testing the row numbers of a whole file would slow its scan. */
    private static String range(long first, long rows, long total) {
        return rows == total
                ? ""
                : "t.file_row_number >= " + first + " AND t.file_row_number < " + (first + rows) + " AND ";
    }

    /** The ranges of the columns that keep their stored type, as instants, if these row groups are exactly the part. */
    private FooterTimes times(InputFile file, Collection<ParquetFooter.Group> groups, long rows) {
        Map<String, List<TimeRange>> times = new HashMap<>();
        for (Column column : schema.columns()) {
            file.column(column.name())
                    .filter(own -> own.stored().equals(column.type()))
                    .map(own -> groups.stream()
                            .flatMap(group -> Stream.ofNullable(group.times().get(own.name())))
                            .flatMap(range -> instants(range, column.type()).stream())
                            .toList())
                    .filter(ranges -> ranges.size() == groups.size()
                            && ranges.stream().mapToLong(TimeRange::rows).sum() == rows)
                    .ifPresent(ranges -> times.put(column.name(), ranges));
        }
        return new FooterTimes(times, file.facts().rejects() == null);
    }

    /**
     * A stored range as instants. Local times keep their order, except that those which the clocks skipped move forward among
     * the ones that follow. A range that starts or ends among either tells too little.
     */
    private Optional<TimeRange> instants(TimeRange stored, SqlType type) {
        TimeSql times = planning.times();
        if (!type.isLocalTime() || times.isUtc()) {
            return Optional.of(stored);
        }
        long[] ends = LongStream.of(stored.first(), stored.last())
                .map(local -> times.nanosOf(LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(local), ZoneOffset.UTC)))
                .toArray();
        return LongStream.of(ends).anyMatch(end -> isJustAfterSkip(Instant.EPOCH.plusNanos(end), times.zone()))
                ? Optional.empty()
                : Optional.of(new TimeRange(stored.rows(), ends[0], ends[1]));
    }

    private static boolean isJustAfterSkip(Instant instant, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().previousTransition(instant.plusNanos(1));
        return change != null && instant.isBefore(change.getInstant().plus(change.getDuration()));
    }

    private String items(Function<Column, String> value, String fileName, String row) {
        return Stream.concat(
                        schema.columns().stream().map(column -> column.as(value.apply(column))),
                        Stream.of(ExpressionProbe.FILE.as(fileName), ExpressionProbe.ROW.as(row)))
                .collect(joining(", "));
    }

    private static String origin(InputFile file, long firstRow) {
        return file.file().name() + ":" + firstRow;
    }
}

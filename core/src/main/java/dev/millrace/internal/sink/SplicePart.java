package dev.millrace.internal.sink;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.parquet.ParquetAssembly;
import dev.millrace.internal.base.parquet.ParquetFooter;
import dev.millrace.internal.base.parquet.SplicedFile;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sink.FileSink.Piece;
import dev.millrace.internal.sink.format.ParquetOutput;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes one part of a Parquet output as a {@link SplicedFile}. It encodes only the columns that no Parquet file already has
 * in the output's form, and publishing copies the others straight from their files.
 *
 * @param whole writes all the columns, if none can be copied after all
 * @param noRows has the output's columns
 * @param unchanged the positions of the columns that may be copied, which the SQL in the key does not show
 * @param maxGroupBytes the most that the other columns may take in one row group
 * @param isOwnFile whether the part is published as a file of its own, which is named by its hash
 */
record SplicePart(
        RenderPart whole,
        Query noRows,
        List<String> names,
        List<Integer> unchanged,
        long maxGroupBytes,
        boolean isOwnFile)
        implements Task<RenderPart.Result> {
    /** DuckDB ends a row group only after a whole vector. */
    private static final int VECTOR = 2048;

    @Override
    public RenderPart.Result run(TaskContext context) {
        try {
            return splice(context).orElseGet(() -> whole.run(context));
        } catch (IOException e) {
            throw MillraceException.cannot("read the columns that the output copies", e);
        }
    }

    private Optional<RenderPart.Result> splice(TaskContext context) throws IOException {
        ParquetFooter schema = ParquetFooter.of(scratch(context, noRows, whole.format()));
        UnchangedColumns columns = new UnchangedColumns(context, whole.query(), names);
        SplicedFile spliced = columns.find(unchanged, schema).orElse(null);
        List<Path> encoded = spliced == null ? null : encode(context, spliced).orElse(null);
        if (spliced == null || encoded == null) {
            return Optional.empty();
        }
        columns.check(spliced);
        DataFile file = context.writeFile(".spliced", path -> spliced.write(encoded, path));
        String hash = !isOwnFile
                ? null
                : ContentHash.ofWritten(bytes -> ParquetAssembly.write(
                        List.of(context.local(file).path()), columns::local, Channels.newChannel(bytes)));
        return Optional.of(new RenderPart.Result(List.of(new Piece(file, "", hash)), Lists.sum(spliced.rowGroups())));
    }

    /** Files with the other columns, in the row groups of those that are copied, unless a row group would be too large. */
    private Optional<List<Path>> encode(TaskContext context, SplicedFile spliced) throws IOException {
        List<String> wanted = Lists.map(spliced.encoded(), names::get);
        List<Long> sizes = spliced.rowGroups();
        if (wanted.isEmpty()) {
            return Optional.of(List.of());
        }
        if (sizes.stream().anyMatch(rows -> rows * wanted.size() * Long.BYTES > maxGroupBytes)) {
            return Optional.empty();
        }
        // DuckDB does not promise to read the sides of a union in order if they hold joins.
        List<Query> branches = whole.query().branches();
        if (branches.size() == 1 && isRegular(sizes)) {
            Path all = scratch(
                    context,
                    inWholeVectors(whole.query().select(Sql.names(wanted)), Lists.sum(sizes)),
                    ParquetOutput.inGroupsOf(sizes.get(0), maxGroupBytes));
            if (spliced.accepts(all, sizes)) {
                return Optional.of(List.of(all));
            }
        }
        return encodeEachGroup(context, spliced, branches, wanted);
    }

    /** A positional join gives its right side in the vectors of its left. */
    private static Query inWholeVectors(Query query, long rows) {
        return query.streamsUnnest()
                ? Query.of("SELECT r.* FROM range({}) POSITIONAL JOIN ({}) r", rows, query)
                : query;
    }

    private static boolean isRegular(List<Long> sizes) {
        long size = sizes.get(0);
        return (sizes.size() == 1 || size % VECTOR == 0)
                && sizes.subList(0, sizes.size() - 1).stream().allMatch(rows -> rows == size)
                && sizes.get(sizes.size() - 1) <= size;
    }

    private Optional<List<Path>> encodeEachGroup(
            TaskContext context, SplicedFile spliced, List<Query> branches, List<String> wanted) throws IOException {
        // Named by position, so that no column of the user's hides DuckDB's rowid.
        List<String> items = Lists.indexed(wanted.size(), i -> Sql.name(wanted.get(i)) + " AS c" + i);
        Query kept = context.materialise(Lists.map(branches, branch -> branch.select(items)));
        List<String> named = Lists.indexed(wanted.size(), i -> "c" + i + " AS " + Sql.name(wanted.get(i)));
        if (context.count(kept) != Lists.sum(spliced.rowGroups())) {
            return Optional.empty();
        }
        List<Path> files = new ArrayList<>();
        long first = 0;
        for (long rows : spliced.rowGroups()) {
            Query group = Query.of("{} WHERE rowid >= {} AND rowid < {}", kept, first, first + rows);
            Path file = scratch(context, group.select(named), ParquetOutput.inGroupsOf(rows, maxGroupBytes));
            if (!spliced.accepts(file, List.of(rows))) {
                return Optional.empty();
            }
            files.add(file);
            first += rows;
        }
        return Optional.of(files);
    }

    /** The parts of one output must have one schema. */
    private static Path scratch(TaskContext context, Query rows, CopyOptions format) {
        return context.withNullableColumns(() -> context.scratch(rows, format)).path();
    }

    @Override
    public long weight() {
        return whole.weight();
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }
}

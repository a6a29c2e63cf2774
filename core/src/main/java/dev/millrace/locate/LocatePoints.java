package dev.millrace.locate;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.FileFormat;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Stores, for each point and each layer, the number of the polygon that it falls in. They count from 1, and 0 is none.
 *
 * @param shown the columns that tell the user which row is at fault
 * @param step where to blame it
 */
record LocatePoints(
        Query points, Column lon, Column lat, List<Column> shown, List<Search> searches, Place step, long weight)
        implements Task<LocatePoints.Result> {
    private static final Column X = new Column("x", SqlType.DOUBLE);
    private static final Column Y = new Column("y", SqlType.DOUBLE);

    record Search(DataFile index, double nearestMetres) implements Serializable {}

    /**
     * What became of the rows in one layer.
     *
     * @param points those with coordinates
     * @param blank the others
     * @param coveredIfSwapped of the points that no polygon covers, those that one would with their coordinates swapped
     */
    record Counts(long points, long blank, long covered, long near, long coveredIfSwapped) implements Serializable {
        Counts plus(Counts more) {
            return new Counts(
                    points + more.points,
                    blank + more.blank,
                    covered + more.covered,
                    near + more.near,
                    coveredIfSwapped + more.coveredIfSwapped);
        }
    }

    record Result(Written block, List<Counts> counts) implements Serializable {}

    static List<Column> columns(int layers) {
        return IntStream.range(0, layers)
                .mapToObj(layer -> new Column("polygon" + layer, SqlType.INTEGER))
                .toList();
    }

    @Override
    public Result run(Workbench bench) {
        List<Tagger> taggers = searches.stream()
                .map(search -> new Tagger(IndexFile.load(search.index()), search.nearestMetres(), weight))
                .toList();
        Points chunk = new Points();
        try {
            bench.pull(points.select(List.of(X.as(degrees(lon)), Y.as(degrees(lat)))), List.of(X, Y), pulled -> {
                chunk.read(pulled);
                taggers.forEach(tagger -> tagger.tag(chunk));
            });
        } catch (Points.OutOfRange stray) {
            throw explain(stray, bench);
        }
        List<Column> columns = columns(taggers.size());
        List<ArrayColumn> arrays = IntStream.range(0, taggers.size())
                .mapToObj(layer -> ArrayColumn.of(
                        new Column(columns.get(layer).name(), SqlType.BIGINT),
                        taggers.get(layer).numbers()))
                .toList();
        // The numbers are small, and are read once.
        FileFormat format =
                new FileFormat(".parquet", "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0");
        Written block = bench.offer(
                IntStream.range(0, chunk.total()).toArray(),
                arrays,
                offered -> bench.write(Blocks.stored(offered, columns), format));
        return new Result(block, taggers.stream().map(Tagger::counts).toList());
    }

    private static String degrees(Column column) {
        return "coalesce(" + SqlType.DOUBLE.cast(column.sql()) + ", 'NaN'::DOUBLE)";
    }

    private MillraceException explain(Points.OutOfRange stray, Workbench bench) {
        String row = bench.rows(Query.of("{} LIMIT 1 OFFSET {}", points.select(Probe.describeRow(shown)), stray.row))
                .get(0)
                .text(0);
        return MillraceException.failure(
                step,
                "a point is off the globe in " + row
                        + ". A longitude lies from -180 to 360, and a latitude from -90 to 90. "
                        + (stray.fitsIfSwapped
                                ? "The columns may be swapped: try 'lon: " + lat.name() + ", lat: " + lon.name() + "'."
                                : "Correct the row, filter it out, or list its value under 'missing'."));
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long heapBytes() {
        return weight * (Integer.BYTES + (long) Long.BYTES * searches.size());
    }
}

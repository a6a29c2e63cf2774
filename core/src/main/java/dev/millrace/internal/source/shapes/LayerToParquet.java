package dev.millrace.internal.source.shapes;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.parquet.GeometryColumn;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.geo.BadFeatureException;
import dev.millrace.internal.geo.WkbCodec;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.source.format.DeclaredTypeCheck;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.shapes.LayerReader.Feature;
import dev.millrace.internal.source.shapes.LayerReader.Kind;
import dev.millrace.internal.source.shapes.LayerReader.Value;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes features as a Parquet file that is then read like any other. DuckDB gets their properties, a batch at a time. */
public final class LayerToParquet {
    private static final String GEOMETRY = "geometry";
    private static final int BATCH_BYTES = 8 << 20;
    private static final int ROW_GROUP_BYTES = 32 << 20;
    private static final int MAX_FIELDS = 4096;

    private record KeptRows(Query rows, int fields) {
        Query widenedTo(int width) {
            List<String> items = Lists.indexed(width, i -> (i < fields ? "c" : "NULL::VARCHAR AS c") + i);
            return rows.select(Lists.concat(List.of(DeclaredTypeCheck.FAULT.sql()), items));
        }
    }

    private final TaskContext context;
    private final String name;
    private final MissingValues missing;
    private final boolean reject;
    private final LayerWinding winding;
    private final List<KeptRows> batches = new ArrayList<>();
    private final List<Feature> pending = new ArrayList<>();
    private final List<byte @Nullable []> pendingShapes = new ArrayList<>();
    private final GeometryColumn shapes;
    private final FieldTypes types;
    private int fields;
    private long pendingBytes;
    private long bytes;
    private long rows;

    public LayerToParquet(
            TaskContext context, String name, MissingValues missing, boolean reject, LayerWinding winding) {
        this.winding = winding;
        this.context = context;
        this.name = name;
        this.missing = missing;
        this.reject = reject;
        this.types = new FieldTypes(name, MAX_FIELDS, context.times());
        this.shapes = new GeometryColumn(emptyScratchFile(), emptyScratchFile());
    }

    private Path emptyScratchFile() {
        return context.scratchText(name, empty -> {}).path();
    }

    /** Copies a layer. A column whose type is declared stays text, to be converted as strictly as any other. */
    DataFile copy(LayerReader layer, Set<String> declared) {
        List<LayerReader.Field> all;
        try {
            all = layer.read(this::add);
        } catch (IOException e) {
            throw new LayerSource(name).damaged(Objects.requireNonNullElse(e.getMessage(), "it ends too soon"));
        }
        checkWidth(all.size());
        Set<String> taken = new HashSet<>(layer.hasShapes() ? Set.of(GEOMETRY) : Set.of());
        List<String> items = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            String column = unique(all.get(i).name(), taken);
            items.add(types.typed(i, column, all.get(i).kind(), declared.contains(Sql.fold(column))) + " AS "
                    + Sql.name(column));
        }
        items.add(DeclaredTypeCheck.FAULT.sql());
        Query table = rows(all.size()).select(items);
        return layer.hasShapes()
                ? write(table, items.size(), all.size(), GEOMETRY)
                : named(context.write(table, Blocks.format(items.size())).file());
    }

    /** Fields that clash, as the ten letters of a shapefile's names often do, become name, name_2 and so on. */
    private static String unique(String field, Set<String> taken) {
        String stem = field.isBlank() ? "column" : field.strip();
        String column = stem;
        for (int copy = 2; !taken.add(Sql.fold(column)); copy++) {
            column = stem + "_" + copy;
        }
        return column;
    }

    public void add(Feature feature) {
        rows++;
        BadFeatureException fault = feature.fault();
        if (fault != null && !reject) {
            throw MillraceException.failure(
                    name + ", row " + rows + ": " + fault.reason() + ". " + fault.remedy() + FileInspection.SET_ASIDE);
        }
        List<Value> values =
                Lists.filter(feature.values(), value -> value.kind() == Kind.BYTES || !missing.isMissing(value.text()));
        for (Value value : values) {
            fields = Math.max(fields, value.field() + 1);
            checkWidth(fields);
            if (fault == null) {
                types.add(value);
            }
            pendingBytes += 64 + value.text().length();
        }
        byte[] shape = feature.shape() == null ? null : WkbCodec.write(winding.stored(feature.shape(), rows));
        pending.add(new Feature(values, null, fault));
        pendingShapes.add(shape);
        pendingBytes += 64L + (shape == null ? 0 : shape.length);
        if (pendingBytes + (long) pending.size() * fields * Integer.BYTES > BATCH_BYTES) {
            flush();
        }
    }

    private void checkWidth(int width) {
        if (width > MAX_FIELDS) {
            throw MillraceException.failure(name + " has over " + MAX_FIELDS
                    + " different properties. Keep those that you need, with ogr2ogr's -select.");
        }
    }

    private void flush() {
        @Nullable String[][] texts = new String[fields + 1][pending.size()];
        for (int row = 0; row < pending.size(); row++) {
            Feature feature = pending.get(row);
            for (Value value : feature.values()) {
                texts[value.field()][row] = value.text();
            }
            texts[fields][row] =
                    feature.fault() == null ? null : feature.fault().reason();
        }
        List<ColumnVector> columns = new ArrayList<>();
        for (int i = 0; i <= fields; i++) {
            Column column = i == fields ? DeclaredTypeCheck.FAULT : new Column("c" + i, SqlType.TEXT);
            columns.add(ColumnVector.of(column, Arrays.asList(texts[i])));
        }
        batches.add(new KeptRows(context.offer(new Batch(columns, pending.size()), context::materialise), fields));
        try {
            shapes.add(pendingShapes);
        } catch (IOException e) {
            throw MillraceException.cannot("write a plain copy of " + name, e);
        }
        bytes += pendingBytes;
        pendingBytes = 0;
        pending.clear();
        pendingShapes.clear();
    }

    /** All the features so far, in order, with the fault, and the fields as c0, c1 and so on. */
    public Query rows(int width) {
        flush();
        return Query.unionAll(Lists.map(batches, batch -> batch.widenedTo(width)));
    }

    /**
     * Writes a row for each feature. DuckDB reads a row group whole, and one shape may be megabytes.
     *
     * @param query has all the columns but the shapes, which go before the one at {@code position}
     */
    public DataFile write(Query query, int columns, int position, String shapeColumn) {
        long groupRows =
                Math.min(Blocks.rowGroupRows(columns), Math.max(1, rows * ROW_GROUP_BYTES / Math.max(1, bytes)));
        String options =
                "FORMAT parquet, COMPRESSION uncompressed, GEOPARQUET_VERSION 'NONE', WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE ";
        Path others = context.scratch(query, new CopyOptions(".parquet", options + groupRows))
                .path();
        return named(context.writeFile(".parquet", path -> shapes.writeAmong(others, position, shapeColumn, path)));
    }

    private DataFile named(DataFile copy) {
        return new DataFile(copy.location(), copy.hash(), name);
    }
}

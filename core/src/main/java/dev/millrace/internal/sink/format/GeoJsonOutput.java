package dev.millrace.internal.sink.format;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.geo.Shapes;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.TimeSql;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.Point;

/**
 * Writes a feature collection of RFC 7946, with a line for each feature. Its properties are a line of JSON Lines.
 */
record GeoJsonOutput() implements WholeFileFormat {
    @Override
    public String suffix() {
        return ".geojson";
    }

    @Override
    public void check(SourceText path, List<Column> columns) {
        MapOutputs.requireShapes(path, columns);
    }

    @Override
    public String render(Column column, TimeSql times) {
        return OutputFormats.JSON_LINES.render(column, times);
    }

    @Override
    public Query encode(Query rendered, List<Column> columns) {
        Column shapes = columns.get(MapOutputs.shapePosition(columns));
        List<Column> properties = Lists.filter(columns, column -> !column.equals(shapes));
        return JsonLinesOutput.lines(rendered, properties, ", " + MapOutputs.wkb(shapes) + " AS shape")
                .select("shape AS c0, line AS c1");
    }

    @Override
    public void write(TaskContext context, StoredRows rows, Path file) throws IOException {
        WindingCheck.run(context, rows, 0);
        AtomicBoolean isFirst = new AtomicBoolean(true);
        StringBuilder line = new StringBuilder();
        try (Writer text = Files.newBufferedWriter(file)) {
            text.write("{\"type\":\"FeatureCollection\",\"features\":[");
            rows.forEachBatch(context, batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    line.setLength(0);
                    line.append(isFirst.getAndSet(false) ? "\n" : ",\n")
                            .append("{\"type\":\"Feature\",\"properties\":")
                            .append(batch.vectors().get(1).getText(row))
                            .append(",\"geometry\":");
                    Object cell = batch.vectors().get(0).get(row);
                    geometry(
                            cell instanceof byte[] wkb ? Rfc7946Shapes.of(MapOutputs.shape(wkb, rows.path())) : null,
                            line);
                    text.append(line.append('}'));
                }
            });
            text.write("\n]}\n");
        }
    }

    private static void geometry(@Nullable Geometry shape, StringBuilder json) {
        if (shape == null) {
            json.append("null");
            return;
        }
        json.append("{\"type\":\"").append(shape.getGeometryType());
        if (shape.getGeometryType().equals(Geometry.TYPENAME_GEOMETRYCOLLECTION)) {
            json.append("\",\"geometries\":[");
            for (int i = 0; i < shape.getNumGeometries(); i++) {
                geometry(shape.getGeometryN(i), json.append(i == 0 ? "" : ","));
            }
            json.append(']');
        } else {
            coordinates(shape, json.append("\",\"coordinates\":"));
        }
        json.append('}');
    }

    private static void coordinates(Geometry shape, StringBuilder json) {
        if (shape instanceof Point) {
            positions(Shapes.xy(shape), json);
            return;
        }
        json.append('[');
        if (shape instanceof LineString) {
            positions(Shapes.xy(shape), json);
        } else {
            List<? extends Geometry> parts = Shapes.ringsOrParts(shape);
            for (int i = 0; i < parts.size(); i++) {
                coordinates(parts.get(i), json.append(i == 0 ? "" : ","));
            }
        }
        json.append(']');
    }

    /** Each number has the fewest digits that give the same double, which Java's own do only from version 19. */
    private static void positions(double[] xy, StringBuilder json) {
        for (int i = 0; i < xy.length; i += 2) {
            json.append(i == 0 ? "[" : ",[")
                    .append(NumberOutput.toString(xy[i], true))
                    .append(',')
                    .append(NumberOutput.toString(xy[i + 1], true))
                    .append(']');
        }
    }
}

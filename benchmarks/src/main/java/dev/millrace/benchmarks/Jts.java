package dev.millrace.benchmarks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** The locate workload in JTS: an STR tree of indexed locators, called by DuckDB on every core. Run it in the folder of the data. */
public final class Jts {
    private record County(int number, IndexedPointInAreaLocator locator) {}

    private final STRtree tree = new STRtree();

    private Jts() {}

    public static void main(String[] arguments) throws SQLException, ParseException {
        Jts jts = new Jts();
        try (Connection connection = DuckDb.open();
                Statement statement = connection.createStatement()) {
            jts.index(statement);
            DuckDBFunctions.scalarFunction()
                    .withName("locate")
                    .withParameter(DuckDBColumnType.DOUBLE)
                    .withParameter(DuckDBColumnType.DOUBLE)
                    .withReturnType(DuckDBColumnType.INTEGER)
                    .withVectorizedFunction(jts::locate)
                    .register(connection);
            statement.execute("""
                    COPY (SELECT *, (SELECT list(GEOID) FROM 'counties.parquet')[locate(lon, lat)] AS county
                          FROM 'points.parquet') TO 'jts.parquet'""");
        }
    }

    private void index(Statement statement) throws SQLException, ParseException {
        try (ResultSet counties = statement.executeQuery("SELECT wkb FROM 'counties.parquet'")) {
            for (int number = 1; counties.next(); number++) {
                Geometry shape = new WKBReader().read(counties.getBytes(1));
                for (int part = 0; part < shape.getNumGeometries(); part++) {
                    Geometry polygon = shape.getGeometryN(part);
                    tree.insert(
                            polygon.getEnvelopeInternal(), new County(number, new IndexedPointInAreaLocator(polygon)));
                }
            }
        }
        tree.build();
    }

    private void locate(DuckDBDataChunkReader points, DuckDBWritableVector numbers) {
        DuckDBReadableVector lon = points.vector(0);
        DuckDBReadableVector lat = points.vector(1);
        for (long row = 0; row < points.rowCount(); row++) {
            Coordinate point = new Coordinate(lon.getDouble(row), lat.getDouble(row));
            int first = 0;
            for (Object candidate : tree.query(new Envelope(point))) {
                County county = (County) candidate;
                if ((first == 0 || county.number() < first) && county.locator().locate(point) != Location.EXTERIOR) {
                    first = county.number();
                }
            }
            numbers.setInt(row, first);
        }
    }
}

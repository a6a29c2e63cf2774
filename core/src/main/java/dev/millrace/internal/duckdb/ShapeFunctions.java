package dev.millrace.internal.duckdb;

import static dev.millrace.internal.duckdb.ShapeVectors.mapTexts;
import static org.duckdb.DuckDBColumnType.BIGINT;
import static org.duckdb.DuckDBColumnType.DOUBLE;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import dev.millrace.internal.geo.BadFeatureException;
import dev.millrace.internal.geo.NamedSystems;
import dev.millrace.internal.geo.ShapeValues;
import dev.millrace.internal.sql.SqlError;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/**
 * The {@code st_} and {@code h3_} functions, which a database gains when it first misses one. Each is a macro around a Java function, since the
 * driver can pass a shape only as text. A library is loaded when a function that needs it is first called.
 *
 * <p>They keep no state between calls, so any of DuckDB's threads may call them.
 */
public final class ShapeFunctions {
    /** Checks a shape as those of files are checked. */
    public static final String CHECKED = "millrace_checked";

    /** The same, but a shape that fails is null. */
    public static final String TRY_CHECKED = "millrace_try_checked";

    /** Each gives what a shape is made from, and fails if that names a system other than degrees, which DuckDB would ignore. */
    public static final String CHECKED_WKT = CHECKED + "_wkt";

    public static final String CHECKED_WKB = CHECKED + "_wkb";
    public static final String CHECKED_GEOJSON = CHECKED + "_geojson";

    /** The same, but gives null. */
    public static final String TRY_CHECKED_WKT = TRY_CHECKED + "_wkt";

    /** DuckDB reads a point's coordinates itself, and Java sees only the shapes for which that gives null. */
    private static final String MACROS = """
            CREATE MACRO millrace_text(g) AS to_base64(st_aswkb(g));
            CREATE MACRO millrace_shape(t) AS st_geomfromwkb(from_base64(t));
            CREATE MACRO millrace_checked(g) AS millrace_shape(millrace_check(millrace_text(g)));
            CREATE MACRO millrace_try_checked(g) AS millrace_shape(millrace_try_check(millrace_text(g)));
            CREATE MACRO millrace_srid(t) AS CASE WHEN typeof(t) NOT LIKE 'GEOMETRY%'
              THEN nullif(regexp_extract(t::VARCHAR, '(?i)^\\s*srid\\s*=\\s*([^;\\s]*)', 1), '') END;
            CREATE MACRO millrace_checked_wkt(t) AS CASE WHEN millrace_system(millrace_srid(t)) IS NULL THEN t END;
            CREATE MACRO millrace_try_checked_wkt(t) AS CASE WHEN millrace_try_system(millrace_srid(t)) IS NULL THEN t END;
            CREATE MACRO millrace_checked_geojson(t) AS CASE WHEN millrace_system(nullif(
              regexp_extract(t::VARCHAR, '"crs"\\s*:[^}]*"name"\\s*:\\s*"[^"]*?(\\w+)"', 1), '')) IS NULL THEN t END;
            CREATE MACRO millrace_checked_wkb(b BLOB) AS CASE WHEN millrace_wkb_system(to_base64(b[1:9])) IS NULL THEN b END;
            CREATE MACRO st_point(lon DOUBLE, lat DOUBLE) AS millrace_shape(millrace_point(lon, lat));
            CREATE MACRO st_x(g GEOMETRY) AS coalesce(vertex_extract(g, 'x'), millrace_x(millrace_text(g)));
            CREATE MACRO st_y(g GEOMETRY) AS coalesce(vertex_extract(g, 'y'), millrace_y(millrace_text(g)));
            CREATE MACRO st_centroid(g GEOMETRY) AS millrace_shape(millrace_centroid(millrace_text(g)));
            CREATE MACRO st_area(g GEOMETRY) AS millrace_area(millrace_text(g));
            CREATE MACRO st_length(g GEOMETRY) AS millrace_length(millrace_text(g));
            CREATE MACRO st_distance(a GEOMETRY, b GEOMETRY) AS millrace_distance(millrace_text(a), millrace_text(b));
            CREATE MACRO h3_cell(lon DOUBLE, lat DOUBLE, resolution BIGINT) AS millrace_cell(lon, lat, resolution);
            CREATE MACRO h3_shape(cell VARCHAR) AS millrace_shape(millrace_cell_shape(cell));
            """;

    /** An enum rather than lambdas, each of which would be linked whether or not it is called. */
    private enum Callback implements DuckDBScalarFunction {
        MILLRACE_CHECK(VARCHAR, VARCHAR),
        MILLRACE_TRY_CHECK(VARCHAR, VARCHAR),
        MILLRACE_SYSTEM(VARCHAR, VARCHAR),
        MILLRACE_TRY_SYSTEM(VARCHAR, VARCHAR),
        MILLRACE_WKB_SYSTEM(VARCHAR, VARCHAR),
        MILLRACE_POINT(VARCHAR, DOUBLE, DOUBLE),
        MILLRACE_X(DOUBLE, VARCHAR),
        MILLRACE_Y(DOUBLE, VARCHAR),
        MILLRACE_CENTROID(VARCHAR, VARCHAR),
        MILLRACE_AREA(DOUBLE, VARCHAR),
        MILLRACE_LENGTH(DOUBLE, VARCHAR),
        MILLRACE_DISTANCE(DOUBLE, VARCHAR, VARCHAR),
        MILLRACE_CELL(VARCHAR, DOUBLE, DOUBLE, BIGINT),
        MILLRACE_CELL_SHAPE(VARCHAR, VARCHAR);

        private final DuckDBColumnType result;

        @SuppressWarnings("ImmutableEnumChecker") // never changed
        private final DuckDBColumnType[] parameters;

        Callback(DuckDBColumnType result, DuckDBColumnType... parameters) {
            this.result = result;
            this.parameters = parameters;
        }

        @Override
        public void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
            try {
                switch (this) {
                    case MILLRACE_CHECK -> mapTexts(input, output, ShapeValues::checked);
                    case MILLRACE_TRY_CHECK -> mapTexts(input, output, ShapeValues::checkedOrNull);
                    case MILLRACE_SYSTEM -> mapTexts(input, output, NamedSystems::refuseOther);
                    case MILLRACE_TRY_SYSTEM -> mapTexts(input, output, NamedSystems::other);
                    case MILLRACE_WKB_SYSTEM -> mapTexts(input, output, NamedSystems::refuseOtherInWkb);
                    case MILLRACE_POINT -> ShapeVectors.points(input, output);
                    case MILLRACE_X -> mapTexts(input, output, shape -> ShapeValues.ordinate(shape, 0));
                    case MILLRACE_Y -> mapTexts(input, output, shape -> ShapeValues.ordinate(shape, 1));
                    case MILLRACE_CENTROID -> mapTexts(input, output, ShapeValues::centroid);
                    case MILLRACE_AREA -> mapTexts(input, output, ShapeValues::area);
                    case MILLRACE_LENGTH -> mapTexts(input, output, ShapeValues::length);
                    case MILLRACE_DISTANCE -> ShapeVectors.distances(input, output);
                    case MILLRACE_CELL -> ShapeVectors.cells(input, output);
                    case MILLRACE_CELL_SHAPE -> mapTexts(input, output, ShapeValues::ofCell);
                }
            } catch (BadFeatureException bad) {
                throw SqlError.of(bad.reason() + ". " + bad.remedy());
            }
        }
    }

    private ShapeFunctions() {}

    static void register(Connection connection) throws SQLException {
        for (Callback callback : Callback.values()) {
            try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
                builder.withName(callback.name().toLowerCase(Locale.ROOT))
                        .withParameters(callback.parameters)
                        .withReturnType(callback.result)
                        .withVectorizedFunction(callback)
                        .register(connection);
            }
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute(MACROS);
        }
    }

    /** SQL for the shape of some text, which has passed the checks. */
    public static String parsed(String wkt) {
        return CHECKED + "(CAST(" + CHECKED_WKT + "(" + wkt + ") AS GEOMETRY))";
    }

    /** The same, or null if it fails. It also takes a shape. */
    public static String parsedOrNull(String wkt) {
        return TRY_CHECKED + "(TRY_CAST(" + TRY_CHECKED_WKT + "(" + wkt + ") AS GEOMETRY))";
    }
}

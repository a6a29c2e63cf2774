package dev.millrace.shapes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.rows.Field;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A shapefile: shapes in one file and their properties in another, matched by position.
 *
 * @param members its files, by suffix in lower case
 * @param encoding the user's choice, which comes before the file's own
 */
public record Shapefile(Origin origin, Map<String, Member> members, Optional<Charset> encoding) implements Layer {
    /** The files beside a .shp file that bear on its rows. */
    public static final List<String> SIDECARS = List.of(".dbf", ".cpg", ".prj");

    private static final int LONGEST_NOTE = 1 << 16;

    public interface Member {
        InputStream open() throws IOException;
    }

    @Override
    public List<Field> read(Consumer<Feature> sink) throws IOException {
        Crs crs = Prj.read(note(".prj"), origin);
        String cpg = note(".cpg");
        Optional<Charset> charset =
                encoding.isPresent() || cpg.isEmpty() ? encoding : Optional.of(CodePages.ofCpg(cpg, origin));
        try (InputStream shapeBytes = open(".shp");
                InputStream tableBytes = open(".dbf")) {
            Shp shapes = new Shp(shapeBytes, origin);
            Dbf table = new Dbf(tableBytes, charset, origin);
            long records = 0;
            for (; records < table.count() && shapes.hasNext(); records++) {
                ByteBuffer record = shapes.next();
                if (table.next()) {
                    sink.accept(feature(table, () -> shapes.shape(record, crs), crs));
                }
            }
            if (records < table.count() || shapes.hasNext()) {
                throw origin.damaged("the .dbf file has " + table.count() + " records, but the .shp file has "
                        + (shapes.hasNext() ? "more" : records));
            }
            // An archive's checksums are checked at the end.
            shapeBytes.transferTo(OutputStream.nullOutputStream());
            tableBytes.transferTo(OutputStream.nullOutputStream());
            return table.fields();
        }
    }

    private static Feature feature(Dbf table, Supplier<@Nullable Geometry> parsed, Crs crs) {
        List<Value> values = new ArrayList<>();
        try {
            table.addValues(values);
            Geometry shape = parsed.get();
            return new Feature(values, shape == null ? null : crs.toDegrees(shape), null);
        } catch (BadFeature fault) {
            return new Feature(values, null, fault);
        }
    }

    private InputStream open(String suffix) throws IOException {
        Member member = members.get(suffix);
        if (member == null) {
            throw MillraceException.failure(
                    origin.name() + " has no " + suffix + " file. Put the one of the same name beside it.");
        }
        return new BufferedInputStream(member.open(), 1 << 16);
    }

    /** The text of a small file, which is empty if there is none. */
    private String note(String suffix) throws IOException {
        if (!members.containsKey(suffix)) {
            return "";
        }
        try (InputStream bytes = open(suffix)) {
            return new String(bytes.readNBytes(LONGEST_NOTE), UTF_8)
                    .replace("\uFEFF", "")
                    .trim();
        }
    }
}

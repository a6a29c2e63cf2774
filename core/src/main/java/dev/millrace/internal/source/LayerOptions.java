package dev.millrace.internal.source;

import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.source.shapes.GeoJson;
import dev.millrace.internal.source.shapes.LayerReader;
import dev.millrace.internal.source.shapes.LayerSource;
import dev.millrace.internal.source.shapes.Shapefile;
import dev.millrace.internal.source.shapes.ZippedShapefile;
import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the reading of a shapefile or of GeoJSON depends on, beside the file itself.
 *
 * @param sidecars the files beside a .shp file, by suffix
 */
record LayerOptions(
        Map<String, DataFile> sidecars,
        @Nullable String layer,
        @Nullable String encoding,
        Compression compression) implements Serializable {
    LayerReader open(DataFile file, InputFormat format) {
        Optional<Charset> charset = Optional.ofNullable(encoding).map(Charset::forName);
        if (format == InputFormat.ZIPPED_SHAPEFILE) {
            return new ZippedShapefile(file, Optional.ofNullable(layer), charset);
        }
        if (format != InputFormat.SHAPEFILE) {
            return new GeoJson(file, compression, charset);
        }
        Map<String, Shapefile.Member> members = new HashMap<>();
        members.put(".shp", () -> Files.newInputStream(file.path()));
        sidecars.forEach((suffix, sidecar) -> members.put(suffix, () -> Files.newInputStream(sidecar.path())));
        return new Shapefile(new LayerSource(file.name()), members, charset);
    }
}

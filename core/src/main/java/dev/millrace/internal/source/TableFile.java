package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A file that is ready to be inspected: one that was found, or a member of an archive that was.
 *
 * @param sidecars the files beside a .shp file, by suffix
 */
record TableFile(
        DataFile file,
        long bytes,
        InputFormat format,
        Map<String, Optional<String>> partitions,
        Map<String, DataFile> sidecars) {
    /** Hashes the files, unpacks archives and settles each format. The result is in source order: by name, as DuckDB compares text. */
    static List<TableFile> of(
            List<FoundFile> found, ReadSpec spec, PlanningContext planning, FileHashCache fingerprints) {
        List<TableFile> files = new ArrayList<>();
        List<TableFile> archives = new ArrayList<>();
        for (TableFile file :
                found.parallelStream().map(each -> hash(each, fingerprints)).toList()) {
            (file.format == InputFormat.ZIP ? archives : files).add(file);
        }
        if (!archives.isEmpty()) {
            List<Unzip.Contents> contents = planning.run("unzip", archives, zip -> new Unzip(zip.file, zip.bytes));
            for (int i = 0; i < archives.size(); i++) {
                files.addAll(archives.get(i).members(contents.get(i), spec));
            }
        }
        return files.parallelStream()
                .map(file -> file.format == InputFormat.JSON ? file.as(JsonKind.of(file.text(spec))) : file)
                .sorted(Comparator.comparing(each -> each.file.name().getBytes(UTF_8), Arrays::compareUnsigned))
                .toList();
    }

    private static TableFile hash(FoundFile found, FileHashCache fingerprints) {
        try {
            String folder = found.name().substring(0, found.name().lastIndexOf('/') + 1);
            Map<String, DataFile> sidecars = new TreeMap<>();
            for (Map.Entry<String, Path> sidecar : found.sidecars().entrySet()) {
                Path path = sidecar.getValue();
                sidecars.put(
                        sidecar.getKey(),
                        new DataFile(path.toString(), fingerprints.hash(path), folder + DurableFiles.name(path)));
            }
            return new TableFile(
                    new DataFile(found.path().toString(), fingerprints.hash(found.path()), found.name()),
                    Files.size(found.path()),
                    found.format(),
                    found.partitions(),
                    sidecars);
        } catch (IOException e) {
            throw MillraceException.cannot("read " + found.name(), e);
        }
    }

    private List<TableFile> members(Unzip.Contents contents, ReadSpec spec) {
        if (contents.hasShapefiles()) {
            if (spec.format().isPresent()) {
                throw spec.paths()
                        .get(0)
                        .mistake("'" + file.name() + "' holds shapefiles, which take no 'format'. Remove it.");
            }
            return List.of(as(InputFormat.ZIPPED_SHAPEFILE));
        }
        return contents.tables().stream().map(member -> member(member, spec)).toList();
    }

    private TableFile member(Unzip.Member member, ReadSpec spec) {
        List<String> segments = member.segments();
        String name = file.name() + "/" + String.join("/", segments);
        InputFormat own = spec.formatOf(segments.get(segments.size() - 1))
                .orElseThrow(() -> FoundFile.unsupported(name, spec.paths().get(0)));
        if (own == InputFormat.ZIP) {
            throw spec.paths().get(0).mistake("'" + name + "' is an archive inside another. Unpack the outer one.");
        }
        Map<String, Optional<String>> folders = new LinkedHashMap<>(partitions);
        folders.putAll(FileNames.partitions(segments));
        DataFile named = new DataFile(member.file().location(), member.file().hash(), name);
        return new TableFile(named, member.bytes(), own, folders, Map.of());
    }

    private TableFile as(InputFormat settled) {
        return new TableFile(file, bytes, settled, partitions, sidecars);
    }

    private TextFile text(ReadSpec spec) {
        Charset encoding =
                spec.encoding().map(name -> Charset.forName(name.value())).orElse(UTF_8);
        return new TextFile(file, Compression.of(file.name()), encoding.name(), format == InputFormat.JSON_ARRAY);
    }

    FileInspection inspection(ReadSpec spec) {
        CellSql cells = new CellSql(spec.missing());
        if (format.isText()) {
            return new InspectText(
                    text(spec), format, spec.text(), spec.conversions(), cells, spec.reject(), List.of(), bytes);
        }
        LayerOptions layer = format.isLayer()
                ? new LayerOptions(
                        sidecars,
                        spec.layer().map(SourceText::value).orElse(null),
                        spec.encoding().map(SourceText::value).orElse(null),
                        Compression.of(file.name()))
                : null;
        return new InspectParquet(file, format, layer, spec.conversions(), cells, spec.reject(), bytes);
    }
}

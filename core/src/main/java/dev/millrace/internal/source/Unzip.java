package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DecompressionLimit;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.jspecify.annotations.Nullable;

/** Unpacks the tables in a zip archive into the store, where they are read as any other files are. */
record Unzip(DataFile archive, long weight) implements Task<Unzip.Contents> {
    /**
     * @param readInPlace the name of a member whose format reads the archive itself, in which case nothing is unpacked
     */
    record Contents(@Nullable String readInPlace, List<Member> tables) implements Serializable {}

    /** @param segments the segments of its path in the archive, which is never used as a path on a disk */
    record Member(List<String> segments, DataFile file, long bytes) implements Serializable {}

    private static final Set<ZipMethod> METHODS =
            Set.of(ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2);

    @Override
    public Contents run(TaskContext context) {
        Path local = context.local(archive).path();
        try (ZipFile zip = ZipFile.builder().setPath(local).get()) {
            List<ZipArchiveEntry> files = Lists.filter(
                    Collections.list(zip.getEntries()),
                    entry -> !entry.isDirectory()
                            && !entry.isUnixSymlink()
                            && !segments(entry).isEmpty());
            for (String name : Lists.map(files, Unzip::name)) {
                if (!name.startsWith(".")
                        && InputFormats.of(name).flatMap(InputFormat::inArchive).isPresent()) {
                    return new Contents(name, List.of());
                }
            }
            List<ZipArchiveEntry> tables = tables(files);
            check(tables, Files.size(local));
            List<Member> members = new ArrayList<>();
            for (ZipArchiveEntry entry : tables) {
                try (InputStream bytes = zip.getInputStream(entry)) {
                    DataFile file = context.writeBytes(".unzipped", copy -> unpack(entry, bytes, copy));
                    members.add(new Member(segments(entry), file, entry.getSize()));
                }
            }
            return new Contents(null, members);
        } catch (IOException e) {
            throw unreadable(e.getMessage() + ". Check that it is a complete zip archive");
        }
    }

    /**
     * The members that would be read from a folder. If there are none, the .txt files: nobody packs an archive of
     * documentation alone.
     */
    private List<ZipArchiveEntry> tables(List<ZipArchiveEntry> files) {
        for (ZipArchiveEntry entry : files) {
            Optional<LakehouseFormat> format = LakehouseFormat.ofLogEntry(segments(entry));
            if (format.isPresent()) {
                throw MillraceException.mistake(
                        archive.name() + " holds " + format.get().refusal());
            }
        }
        List<ZipArchiveEntry> visible =
                Lists.filter(files, entry -> segments(entry).stream().noneMatch(FileNames::isHidden));
        List<ZipArchiveEntry> tables = Lists.filter(visible, entry -> !FileNames.isNotData(name(entry)));
        if (tables.isEmpty()) {
            tables = Lists.filter(visible, entry -> FileNames.mayBeTextTable(name(entry)));
        }
        if (tables.isEmpty()) {
            throw MillraceException.failure(
                    archive.name() + " holds no .shp file and no table. Check that it is the right archive.");
        }
        return tables;
    }

    /** The sizes that the archive states are checked before anything is unpacked, and {@link #unpack} holds it to them. */
    private void check(List<ZipArchiveEntry> tables, long packedBytes) {
        Set<List<String>> paths = new HashSet<>();
        double unpackedBytes = 0;
        for (ZipArchiveEntry entry : tables) {
            if (!paths.add(segments(entry))) {
                throw unreadable("it holds " + entry.getName() + " twice. Pack it again with one of them");
            }
            if (entry.getGeneralPurposeBit().usesEncryption()) {
                throw unreadable(entry.getName() + " is encrypted. Unpack it first");
            }
            if (METHODS.stream().noneMatch(method -> method.getCode() == entry.getMethod())) {
                throw unreadable(
                        entry.getName() + " is packed by a method other than deflate or bzip2. Unpack it first");
            }
            unpackedBytes += (double) Math.max(0, entry.getSize());
        }
        try {
            DecompressionLimit.check(packedBytes, (long) unpackedBytes);
        } catch (IOException bomb) {
            throw unreadable(String.valueOf(bomb.getMessage()));
        }
    }

    private void unpack(ZipArchiveEntry entry, InputStream bytes, OutputStream copy) throws IOException {
        CRC32 checksum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        long size = 0;
        while (size <= entry.getSize()) {
            int count = read(entry, bytes, buffer);
            if (count < 0) {
                break;
            }
            checksum.update(buffer, 0, count);
            copy.write(buffer, 0, count);
            size += count;
        }
        if (size != entry.getSize() || checksum.getValue() != entry.getCrc()) {
            throw damaged(entry, "its size or checksum is wrong");
        }
    }

    /** A fault in reading is the archive's, unlike one in writing. */
    private int read(ZipArchiveEntry entry, InputStream bytes, byte[] buffer) {
        try {
            return bytes.read(buffer);
        } catch (IOException e) {
            throw damaged(entry, String.valueOf(e.getMessage()));
        }
    }

    private MillraceException damaged(ZipArchiveEntry entry, String cause) {
        return unreadable(entry.getName() + " is damaged (" + cause + "). Fetch or pack it again");
    }

    private MillraceException unreadable(String causeAndRemedy) {
        return MillraceException.failure(archive.name() + " cannot be read: " + causeAndRemedy + ".");
    }

    /** Some Windows programs write backslashes, and some others start with ./ or ../, which hides nothing. */
    private static List<String> segments(ZipArchiveEntry entry) {
        return Lists.filter(List.of(entry.getName().split("[/\\\\]", -1)), segment -> !segment.matches("\\.{0,2}"));
    }

    private static String name(ZipArchiveEntry entry) {
        List<String> segments = segments(entry);
        return segments.get(segments.size() - 1);
    }
}

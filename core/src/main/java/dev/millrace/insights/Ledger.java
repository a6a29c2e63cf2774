package dev.millrace.insights;

import dev.millrace.error.MillraceException;
import dev.millrace.files.Disk;
import dev.millrace.sql.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The releases of one table: a folder, readable by its owner alone, of files named {@code NUMBER-SOURCE-HASH.release}. */
public record Ledger(Path folder, Ledgers.Hasher hasher) {
    private static final Pattern NAME = Pattern.compile("(\\d{6})-(\\p{XDigit}+)-(\\p{XDigit}+)\\.release");

    /**
     * One release.
     *
     * @param source a hash of all that it was made from, but the earlier releases
     * @param hash of its contents
     */
    public record Entry(int number, String source, String hash, Path file, Instant recorded) {}

    /** Oldest first. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        try {
            for (Path file : Files.notExists(folder) ? List.<Path>of() : Disk.list(folder)) {
                Matcher name = NAME.matcher(Disk.name(file));
                if (name.matches()) {
                    entries.add(new Entry(
                            Integer.parseInt(name.group(1)),
                            name.group(2),
                            name.group(3),
                            file,
                            Files.getLastModifiedTime(file).toInstant()));
                } else if (Disk.name(file).endsWith(".release")) {
                    throw MillraceException.failure(
                            file + " has been renamed. Give it back its name, or move it out of the ledger.");
                }
            }
        } catch (IOException e) {
            throw MillraceException.cannot("read the ledger " + folder, e);
        }
        return entries;
    }

    public void forget(Entry entry, Disk disk) {
        try {
            disk.delete(entry.file());
            disk.storage().sync(folder);
        } catch (IOException e) {
            throw MillraceException.cannot("change the ledger " + folder, e);
        }
    }

    /** The releases that a new one must be compared with. The latest is left out if the new one is that same release again. */
    List<DataFile> before(String source) {
        List<Entry> entries = entries();
        boolean isRepeat =
                !entries.isEmpty() && entries.get(entries.size() - 1).source().equals(source);
        return entries.subList(0, entries.size() - (isRepeat ? 1 : 0)).stream()
                .map(this::checked)
                .toList();
    }

    /** Adds a release, unless it is the same as the latest. */
    void record(DataFile release, String source, Disk disk) {
        List<Entry> entries = entries();
        Optional<Entry> latest = entries.stream().reduce((earlier, later) -> later);
        if (latest.filter(entry -> entry.hash().equals(release.hash())).isPresent()) {
            checked(latest.get());
            return;
        }
        Path draft = folder.resolve("release" + Disk.DRAFT);
        try {
            disk.createFolders(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            disk.delete(draft);
            disk.write(
                    draft,
                    () -> Files.setPosixFilePermissions(
                            Files.copy(release.path(), draft), PosixFilePermissions.fromString("rw-------")));
            int number = latest.map(Entry::number).orElse(0) + 1;
            disk.rename(
                    draft,
                    folder.resolve(String.format(Locale.ROOT, "%06d-%s-%s.release", number, source, release.hash())));
        } catch (IOException e) {
            throw MillraceException.cannot("record the release in " + folder, e);
        }
    }

    /** A damaged release is never passed over, since the next could then be subtracted from it. */
    private DataFile checked(Entry entry) {
        try {
            if (!hasher.hash(entry.file()).equals(entry.hash())) {
                throw MillraceException.failure(
                        entry.file()
                                + " is damaged. Restore it from a backup, or if that release was never sent, use 'millrace forget'.");
            }
            return new DataFile(entry.file().toString(), entry.hash(), "release " + entry.number());
        } catch (IOException e) {
            throw MillraceException.cannot("read the ledger " + folder, e);
        }
    }
}

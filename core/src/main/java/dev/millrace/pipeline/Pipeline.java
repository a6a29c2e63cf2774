package dev.millrace.pipeline;

import dev.millrace.error.Text;
import dev.millrace.features.Aggregators;
import dev.millrace.features.FeatureSpec;
import dev.millrace.files.Disk;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A pipeline as it was written.
 *
 * @param file its absolute path
 * @param code the paths of its Java sources and jars; absent if they have a mistake
 * @param unreadableTables the names of tables whose definition has a mistake, so that their users are not blamed too
 */
public record Pipeline(
        Path file,
        ZoneId zone,
        Optional<List<Text>> code,
        List<Aggregators.Entry> aggregates,
        List<TableSpec> tables,
        List<FeatureSpec> features,
        List<Text> unreadableTables,
        List<Text> unreadableFeatures) {
    /** Where its relative paths start. */
    public Path folder() {
        return Disk.parent(file);
    }
}

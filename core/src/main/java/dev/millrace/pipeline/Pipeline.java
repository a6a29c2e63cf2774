package dev.millrace.pipeline;

import dev.millrace.error.Text;
import dev.millrace.features.FeatureSpec;
import dev.millrace.files.Disk;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/**
 * A pipeline as it was written.
 *
 * @param file its absolute path
 * @param unreadableTables the names of tables whose definition has a mistake, so that their users are not blamed too
 */
public record Pipeline(
        Path file,
        ZoneId zone,
        List<TableSpec> tables,
        List<FeatureSpec> features,
        List<Text> unreadableTables,
        List<Text> unreadableFeatures) {
    /** Where its relative paths start. */
    public Path folder() {
        return Disk.parent(file);
    }
}

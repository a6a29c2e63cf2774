package dev.millrace.pipeline;

import dev.millrace.error.Text;
import dev.millrace.features.FeatureSpec;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/**
 * A pipeline as it was written.
 *
 * @param folder where its relative paths start
 * @param unreadableTables the names of tables whose definition has a mistake, so that their users are not blamed too
 */
public record Pipeline(
        Path folder,
        ZoneId zone,
        List<TableSpec> tables,
        List<FeatureSpec> features,
        List<Text> unreadableTables,
        List<Text> unreadableFeatures) {}

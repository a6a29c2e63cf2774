package dev.millrace.internal.sink;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.sink.format.OutputFormat;
import dev.millrace.internal.sink.format.OutputFormats;
import java.util.List;

/**
 * A {@code write} to files.
 *
 * @param replace whether a folder that another pipeline wrote may be replaced
 */
public record WriteSpec(SourceText path, OutputFormat format, List<SourceText> partitionBy, boolean replace) {
    public static WriteSpec of(SourceText path) {
        return new WriteSpec(path, formatOf(path), List.of(), false);
    }

    public static WriteSpec read(YamlNode node) {
        if (!node.isMap()) {
            return of(node.path());
        }
        YamlFields fields = node.fields(List.of("path", "partition_by", "replace"));
        List<SourceText> partitionBy =
                fields.optional("partition_by", YamlNode::texts).orElse(List.of());
        SourceText path = fields.required("path", YamlNode::path);
        OutputFormat format = formatOf(path);
        if (!partitionBy.isEmpty() && !isFolder(path)) {
            throw path.mistake("'partition_by' makes a folder, so the path must end in /.");
        }
        boolean replace = fields.optional("replace", YamlNode::flag).orElse(false);
        if (replace && !isFolder(path)) {
            throw path.mistake(
                    "'replace' is for a folder or a table in a database. A file is always replaced, so remove it.");
        }
        return new WriteSpec(path, format, partitionBy, replace);
    }

    /** Whether a path names a folder of Parquet parts, rather than one file. */
    static boolean isFolder(SourceText path) {
        return path.value().endsWith("/");
    }

    private static OutputFormat formatOf(SourceText path) {
        return isFolder(path) ? OutputFormats.PARQUET : OutputFormats.of(path);
    }
}

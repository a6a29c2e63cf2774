package dev.millrace.internal.source;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.sink.WriteSpec;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.table.ColumnAliases;
import dev.millrace.internal.source.text.TextOptions;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.TimeFormat;
import dev.millrace.internal.sql.Sql;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A {@code read} of files.
 *
 * @param format that of every file, whatever its suffix
 * @param missing values that are null in every column
 * @param reject whether bad rows are set aside, rather than stopping the run
 * @param rejects where they are written, if not in the usual place
 * @param layer the layer to read, of several in a GeoPackage or an archive
 * @param sheet the sheet to read of each workbook
 */
public record ReadSpec(
        List<SourceText> paths,
        Optional<InputFormat> format,
        ColumnAliases columns,
        List<Declaration> types,
        List<String> missing,
        boolean reject,
        Optional<WriteSpec> rejects,
        Optional<SourceText> layer,
        Optional<SourceText> sheet,
        Optional<SourceText> encoding,
        TextOptions text) {
    /**
     * The type of one column.
     *
     * @param type the type as it is written */
    public record Declaration(SourceText column, SourceText type, StrictCast conversion) {}

    /** A read with no other options. */
    public static ReadSpec of(List<SourceText> paths, List<Declaration> types) {
        return of(paths, types, List.of(), ColumnAliases.NONE);
    }

    /** The same, with values that are null in every column, and other names for columns. */
    public static ReadSpec of(
            List<SourceText> paths, List<Declaration> types, List<String> missing, ColumnAliases columns) {
        return new ReadSpec(
                paths,
                Optional.empty(),
                columns,
                types,
                missing,
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                TextOptions.NONE);
    }

    public static ReadSpec read(YamlNode node) {
        if (!node.isMap()) {
            return of(paths(node), List.of());
        }
        YamlFields fields = node.fields(List.of(
                "path",
                "format",
                "columns",
                "types",
                "missing",
                "bad_rows",
                "rejects",
                "layer",
                "sheet",
                "encoding",
                "delimiter",
                "decimal",
                "skip",
                "quote",
                "escape",
                "first_year"));
        List<String> missing =
                Lists.map(fields.optional("missing", YamlNode::texts).orElse(List.of()), SourceText::value);
        boolean reject = fields.optional("bad_rows", ReadSpec::isReject).orElse(false);
        Optional<WriteSpec> rejects = fields.optional("rejects", value -> {
            if (!fields.has("bad_rows")) {
                throw value.mistake("'rejects' needs 'bad_rows: reject'.");
            }
            return WriteSpec.of(value.text());
        });
        Optional<List<SourceText>> paths = node.mistakes().attempt(() -> fields.required("path", ReadSpec::paths));
        List<Declaration> declared =
                fields.essential("types", ReadSpec::declarations).orElse(List.of());
        List<Declaration> types = fields.essential("first_year", year -> withFirstYear(declared, year.text()))
                .orElse(declared);
        Optional<SourceText> layer = fields.essential("layer", YamlNode::text);
        Optional<SourceText> sheet = fields.essential("sheet", YamlNode::text);
        Optional<SourceText> encoding = fields.essential("encoding", ReadSpec::encoding);
        TextOptions text = TextOptions.read(fields);
        Optional<InputFormat> format = fields.essential("format", name -> InputFormats.named(name.text()));
        ColumnAliases columns = fields.essential("columns", ColumnAliases::read).orElse(ColumnAliases.NONE);
        return new ReadSpec(
                paths.orElseThrow(AlreadyReported::new),
                format,
                columns,
                types,
                missing,
                reject,
                rejects,
                layer,
                sheet,
                encoding,
                text);
    }

    private static List<Declaration> withFirstYear(List<Declaration> types, SourceText year) {
        if (!year.value().matches("[1-9]\\d{3}") || Integer.parseInt(year.value()) > 9900) {
            throw year.mistake("'first_year' is a year from 1000 to 9900, such as 1950, not '" + year + "'.");
        }
        if (types.stream().noneMatch(type -> type.conversion().format().hasShortYear())) {
            throw year.mistake("'first_year' is for two-digit years, but no type here has %y."
                    + " Declare one under 'types', as in date(%d/%m/%y), or remove it.");
        }
        int first = Integer.parseInt(year.value());
        return Lists.map(types, own -> {
            TimeFormat format = own.conversion.format().withFirstYear(first);
            return new Declaration(own.column, own.type, own.conversion.withFormat(format));
        });
    }

    private static SourceText encoding(YamlNode node) {
        SourceText name = node.text();
        try {
            Charset.forName(name.value());
            return name;
        } catch (IllegalArgumentException unknown) {
            throw name.mistake("unknown encoding '" + name + "'. Use a name such as UTF-8, windows-1252 or Shift_JIS.");
        }
    }

    /** Reads {@code bad_rows}. */
    public static boolean isReject(YamlNode node) {
        return TextOptions.isSecondChoice(node, "bad_rows", "fail", "reject");
    }

    private static List<SourceText> paths(YamlNode node) {
        List<SourceText> paths = node.mistakes().requireEach(node.oneOrMany(), YamlNode::path);
        if (paths.isEmpty()) {
            throw node.mistake("name at least one file.");
        }
        return paths;
    }

    private static List<Declaration> declarations(YamlNode node) {
        return node.mistakes().requireEach(node.entries(), entry -> {
            if (entry.value().isEmpty()) {
                throw entry.key()
                        .mistake("'" + entry.key()
                                + "' has no type. A type with a comma needs quotes: \"decimal(12,2)\".");
            }
            SourceText type = entry.value().text();
            return new Declaration(entry.key(), type, StrictCast.parse(type));
        });
    }

    Optional<InputFormat> formatOf(String fileName) {
        return format.or(() -> InputFormats.of(fileName))
                .map(own -> sheet.map(name -> own.withSheet(name.value())).orElse(own));
    }

    ReadOptions options() {
        Map<String, StrictCast> conversions = new TreeMap<>();
        types.forEach(
                declared -> conversions.put(Sql.fold(declared.column().value().strip()), declared.conversion()));
        types.forEach(declared ->
                columns.of(declared.column()).forEach(name -> conversions.put(name, declared.conversion())));
        return new ReadOptions(
                conversions,
                new MissingValues(missing),
                reject,
                text,
                layer.map(SourceText::value).orElse(null),
                encoding.map(SourceText::value).orElse(null));
    }
}

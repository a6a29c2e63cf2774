package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Partitioning;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.values.ValueForm;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the columns of a table's files by name, and gives each the one type that holds all its values. */
final class TableSchema {
    private static final String SHORT_YEAR = "has a year from 50 to 68, which may be in either century. Give 'read' the"
            + " first of the hundred years that two digits stand for, as in 'first_year: 1950'";

    private final List<InputFile> files;
    private final Map<String, StrictCast> declared;
    private final CellSql cells;
    private final BindingScope scope;
    /** Never fails on a repeated time. {@link #doubts} finds those first, with their file and line. */
    private final TimeSql times;

    private final TableValueFormats spellings;

    /** The type that the text in each column is read as, before it is widened to that of any Parquet file. */
    private final Map<Column, SqlType> textTypes = new LinkedHashMap<>();

    /** For each column that only the names of folders give, a number for each spelling. Equal values have equal numbers. */
    private final Map<Column, Map<Optional<String>, Integer>> folderHomes = new LinkedHashMap<>();

    TableSchema(List<InputFile> files, ReadSpec spec, BindingScope scope) {
        this.files = files;
        this.declared = spec.conversions();
        this.cells = new CellSql(spec.missing());
        this.scope = scope;
        this.times = scope.times().refusesOverlaps() ? scope.times().with(RepeatedTimePolicy.LATER) : scope.times();
        this.spellings = new TableValueFormats(files, spec.text().decimal());
        Map<String, String> names = new LinkedHashMap<>();
        files.forEach(file ->
                file.facts().columns().forEach(column -> names.putIfAbsent(Sql.fold(column.name()), column.name())));
        files.forEach(file -> file.partitions().keySet().forEach(name -> names.putIfAbsent(Sql.fold(name), name)));
        if (names.isEmpty()) {
            throw MillraceException.failure(
                    files.get(0).file().name() + " is empty, so its table has no columns. Restore it.");
        }
        // An output's partition columns go back to where they were.
        Stream.concat(files.get(0).written().stream().map(column -> Sql.fold(column.name())), names.keySet().stream())
                .distinct()
                .flatMap(name -> Stream.ofNullable(names.get(name)))
                .forEach(this::addColumn);
        columns().forEach(this::checkFolders);
        columns().stream()
                .filter(column -> files.stream().allMatch(file -> file.indexOf(column.name()) < 0))
                .forEach(column -> folderHomes.put(column, numberValues(column)));
        for (ReadSpec.Declaration declaration : spec.types()) {
            scope.mistakes().check(() -> Schema.of(columns(), RowOrder.SOURCE).column(declaration.column()));
        }
    }

    List<Column> columns() {
        return List.copyOf(textTypes.keySet());
    }

    CellSql cells() {
        return cells;
    }

    /** How a text file writes one of its columns. Text stays as it is written. */
    ValueFormat spelling(InputFile file, Column column) {
        if (declared.containsKey(Sql.fold(column.name()))) {
            return file.column(column.name()).orElseThrow().spelling();
        }
        return column.type().equals(SqlType.TEXT) ? ValueFormat.PLAIN : spellings.of(file, column.name());
    }

    /** Of parts that come from these files, one from each. */
    Partitioning placement(List<InputFile> sources) {
        List<Partitioning.Division> divisions = new ArrayList<>();
        folderHomes.forEach((column, homes) -> divisions.add(new Partitioning.Division(
                List.of(column),
                sources.stream()
                        .map(file -> homes.getOrDefault(file.partition(column.name()), 0))
                        .toList())));
        return new Partitioning(divisions);
    }

    /** If some name does not fit its type, all get one number. Reading it says which. */
    private Map<Optional<String>, Integer> numberValues(Column column) {
        List<Optional<String>> spellings = files.stream()
                .map(file -> file.partition(column.name()))
                .distinct()
                .toList();
        String names = spellings.stream()
                .map(text -> text.map(Sql::text).orElse("NULL"))
                .collect(Collectors.joining(", "));
        List<Optional<SqlType>> written = files.stream()
                .map(file -> writtenType(file, column.name()))
                .distinct()
                .toList();
        if (written.size() > 1) {
            return Map.of();
        }
        Map<Optional<String>, Integer> numbers = new HashMap<>();
        try {
            scope.database()
                    .rows("SELECT position, dense_rank() OVER (ORDER BY " + fromFolder("name", files.get(0), column)
                            + ") FROM unnest([" + names + "]::VARCHAR[]) WITH ORDINALITY t(name, position)")
                    .forEach(row -> numbers.put(spellings.get((int) row.integer(0) - 1), (int) row.integer(1)));
        } catch (QueryException unfit) {
            return Map.of();
        }
        return numbers;
    }

    /** SQL for a column's value, over the columns of {@code file} as {@code cell} names them. */
    String value(InputFile file, Column column, IntFunction<String> cell) {
        int index = file.indexOf(column.name());
        if (index < 0) {
            return file.partition(column.name())
                    .map(text -> fromFolder(Sql.text(text), file, column))
                    .orElse(column.type().cast("NULL"));
        }
        SqlType stored = file.facts().columns().get(index).stored();
        if (needsParsing(file, column.name(), stored)) {
            // Trimming would cost more than casting.
            boolean isTrim = !declared.containsKey(Sql.fold(column.name()))
                    && !ValueForm.PADDED.in(file.facts().columns().get(index).forms());
            return fromText(cell.apply(index) + "::VARCHAR", column, isTrim);
        }
        if (stored.isGeometry()) {
            // The cast drops the name that the file has for degrees, in which files may differ.
            return stored.cast(cell.apply(index));
        }
        SqlType type = beforeStoring(file, column.name(), stored);
        return times.convert(cells.typed(times.convert(cell.apply(index), stored, type), type), type, column.type());
    }

    /** The type that the marker of an output folder records for a column of one of its parts, unless another is declared. */
    private Optional<SqlType> writtenType(InputFile file, String name) {
        return Column.find(file.written(), name)
                .filter(column -> !declared.containsKey(Sql.fold(name)))
                .map(Column::type);
    }

    private SqlType beforeStoring(InputFile file, String name, SqlType stored) {
        return writtenType(file, name)
                .map(written -> WrittenColumns.beforeStoring(written, stored))
                .orElse(stored);
    }

    private String fromFolder(String text, InputFile file, Column column) {
        return writtenType(file, column.name())
                .map(type ->
                        times.convert(cells.typed(WrittenColumns.fromFolder(text, type), type), type, column.type()))
                .orElseGet(() -> fromText(text, column, false));
    }

    /** SQL for whether a row of a file is kept, over its columns as {@code cell} names them. */
    String isKept(InputFile file, IntFunction<String> cell) {
        List<Column> own = file.facts().columns().stream()
                .map(column -> new Column(column.name(), column.stored()))
                .toList();
        return file.facts().rejects() == null
                ? "true"
                : new DeclaredTypeCheck(own, file.facts().copy() != null, declared, cells, times).fits(cell);
    }

    /** The ways in which a file's values may be ambiguous, over its columns as {@code cell} names them. */
    List<AmbiguousValue> doubts(InputFile file, IntFunction<String> cell) {
        List<AmbiguousValue> doubts = new ArrayList<>();
        for (int i = 0; i < file.facts().columns().size(); i++) {
            FileFacts.FileColumn own = file.facts().columns().get(i);
            if (needsParsing(file, own.name(), own.stored())) {
                doubts.addAll(
                        textDoubts(i, Column.find(columns(), own.name()).orElseThrow(), cell.apply(i) + "::VARCHAR"));
            } else if (own.stored().isLocalTime() && scope.times().refusesOverlaps()) {
                doubts.add(new AmbiguousValue(
                        i, own.name(), times.isRepeated(cell.apply(i), own.stored()), times.twice()));
            }
            if ((ValueForm.LONG.in(own.forms()) || LongIntegers.mayBeIn(own.stored()))
                    && isInferredDouble(own.name())) {
                doubts.add(LongIntegers.doubt(i, own.name(), cells.trimmed(cell.apply(i) + "::VARCHAR")));
            }
        }
        return doubts;
    }

    private boolean isInferredDouble(String name) {
        return !declared.containsKey(Sql.fold(name))
                && Column.find(columns(), name).orElseThrow().type().equals(SqlType.DOUBLE);
    }

    private List<AmbiguousValue> textDoubts(int position, Column column, String text) {
        Optional<StrictCast> conversion = Optional.ofNullable(declared.get(Sql.fold(column.name())));
        String trimmed = cells.trimmed(text);
        List<AmbiguousValue> doubts = new ArrayList<>();
        conversion
                .flatMap(type -> type.hasDoubtfulYear(trimmed))
                .ifPresent(condition -> doubts.add(new AmbiguousValue(position, column.name(), condition, SHORT_YEAR)));
        if (scope.times().refusesOverlaps()
                && requireNonNull(textTypes.get(column)).isTimestamp()) {
            conversion
                    .map(type -> type.isRepeated(trimmed, times))
                    .orElseGet(() -> Optional.of(times.isRepeatedText(trimmed)))
                    .ifPresent(condition ->
                            doubts.add(new AmbiguousValue(position, column.name(), condition, times.twice())));
        }
        return doubts;
    }

    /** Fails if the name of a folder gives a column an ambiguous time, or an integer that would be rounded. */
    private void checkFolders(Column column) {
        Map<String, InputFile> values = folderValues(column.name());
        List<AmbiguousValue> doubts = new ArrayList<>(values.isEmpty() ? List.of() : textDoubts(0, column, "v"));
        if (!values.isEmpty() && isInferredDouble(column.name())) {
            doubts.add(LongIntegers.doubt(0, column.name(), cells.trimmed("v")));
        }
        if (doubts.isEmpty()) {
            return;
        }
        List<TextRow> found = scope.database()
                .rows("SELECT v, " + AmbiguousValue.first(doubts) + " AS doubt FROM " + asTable(values.keySet())
                        + " WHERE doubt IS NOT NULL LIMIT 1");
        if (!found.isEmpty()) {
            String value = found.get(0).text(0);
            throw doubts.get((int) found.get(0).integer(1))
                    .failure(
                            "the folder of "
                                    + requireNonNull(values.get(value)).file().name(),
                            value);
        }
    }

    /** Each value that folders give a column whose type no marker records, with the first file that has it. */
    private Map<String, InputFile> folderValues(String name) {
        Map<String, InputFile> values = new TreeMap<>();
        files.forEach(file -> file.partition(name)
                .filter(value -> writtenType(file, name).isEmpty())
                .ifPresent(value -> values.putIfAbsent(value, file)));
        return values;
    }

    /** SQL for a table with the one column v. */
    private static String asTable(Collection<String> values) {
        return values.stream().map(value -> "(" + Sql.text(value) + ")").collect(joining(", ", "(VALUES ", ") p(v)"));
    }

    private boolean needsParsing(InputFile file, String name, SqlType stored) {
        StrictCast conversion = declared.get(Sql.fold(name));
        return file.isText() || (conversion != null && !conversion.isMetBy(stored));
    }

    /** Every value has been checked, so a cast fails only on the words for null and on blanks, which it makes null. */
    private String fromText(String text, Column column, boolean isTrim) {
        SqlType type = requireNonNull(textTypes.get(column));
        if (type.equals(SqlType.TEXT) || type.equals(SqlType.NULL)) {
            return column.type().cast(type.equals(SqlType.NULL) ? "NULL" : cells.text(text));
        }
        StrictCast conversion = declared.get(Sql.fold(column.name()));
        String trimmed = isTrim ? cells.text(text) : cells.trimmed(text);
        String value = conversion != null
                ? conversion.value(trimmed, type, times)
                : type.isTimestamp() ? times.parse(trimmed, type) : "try_cast(" + trimmed + " AS " + type.name() + ")";
        return times.convert(cells.typed(value, type), type, column.type());
    }

    private void addColumn(String name) {
        StrictCast conversion = declared.get(Sql.fold(name));
        int forms = partitionForms(name, conversion);
        boolean hasText = !folderValues(name).isEmpty();
        Map<SqlType, String> storedTypes = new LinkedHashMap<>();
        int storedForms = 0;
        String remark = "";
        for (InputFile file : files) {
            FileFacts.FileColumn column = file.column(name).orElse(null);
            if (column != null && needsParsing(file, name, column.stored())) {
                hasText = true;
                forms |= column.forms();
                remark = remark.isEmpty() && !column.oddValue().isEmpty()
                        ? file.file().name() + " has the value '" + column.oddValue() + "' there"
                        : remark;
            } else if (column != null) {
                storedTypes.putIfAbsent(
                        beforeStoring(file, name, column.stored()), file.file().name());
                storedForms |= column.forms();
            } else {
                writtenType(file, name)
                        .ifPresent(type ->
                                storedTypes.putIfAbsent(type, file.file().name()));
            }
        }
        if (hasText && conversion == null) {
            forms = spellings.settle(name, forms);
        } else if (hasText) {
            spellings.checkOneCurrency(name);
        }
        SqlType textType = !hasText
                ? SqlType.NULL
                : conversion == null ? ValueForm.typeOf(forms) : conversion.type(ValueForm.NANOS.in(forms));
        SqlType type = textType;
        for (Map.Entry<SqlType, String> stored : storedTypes.entrySet()) {
            SqlType before = type;
            type = SqlType.common(before, stored.getKey())
                    .orElseThrow(() -> MillraceException.failure(
                            "the column '" + name + "' is " + stored.getKey() + " in " + stored.getValue() + ", but "
                                    + before + " in another file of its table. Declare one type under 'types'."));
        }
        if (type.hasNanos() && ValueForm.DISTANT.in(forms | storedForms)) {
            String file = files.stream()
                    .filter(input -> input.column(name)
                            .filter(column -> ValueForm.DISTANT.in(column.forms()))
                            .isPresent())
                    .map(input -> input.file().name())
                    .findFirst()
                    .orElse("a folder's name");
            throw MillraceException.failure(file + " has a time before 1678 or after 2261 in the column '" + name
                    + "', which a column with nanoseconds cannot hold. Correct it, or list it under 'missing'.");
        }
        textTypes.put(new Column(name, type, type.equals(SqlType.TEXT) ? remark : ""), textType);
    }

    /** The forms of the values that folders give a column. */
    private int partitionForms(String name, @Nullable StrictCast conversion) {
        Map<String, InputFile> values = folderValues(name);
        if (values.isEmpty()) {
            return 0;
        }
        if (conversion == null) {
            int forms = values.keySet().stream()
                    .filter(value -> !cells.isMissing(value))
                    .mapToInt(ValueForm::of)
                    .reduce(0, (a, b) -> a | b);
            // A folder has its own word for null, and 2.50 is more likely a name than a number.
            return ValueForm.typeOf(forms).equals(SqlType.DOUBLE)
                            || Stream.of(
                                            ValueForm.PLACEHOLDER,
                                            ValueForm.POINT_OR_THOUSAND,
                                            ValueForm.UNUSUAL,
                                            ValueForm.DOUBTFUL)
                                    .anyMatch(form -> form.in(forms))
                    ? ValueForm.TEXT.bit()
                    : forms;
        }
        String form = conversion.form("t", times);
        int forms = 0;
        for (TextRow row : scope.database()
                .rows("SELECT v, " + form + " FROM (SELECT v, " + cells.trimmed("v") + " AS t FROM "
                        + asTable(values.keySet()) + ")")) {
            forms |= (int) row.integer(1);
            if (ValueForm.UNFIT.in(forms)) {
                throw MillraceException.failure(
                        requireNonNull(values.get(row.text(0))).file().name() + ": its folder gives '" + name
                                + "' the value '" + row.text(0)
                                + "', which does not fit the declared type. Rename the folder, or declare another type.");
            }
        }
        return forms;
    }
}

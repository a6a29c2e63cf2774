package dev.millrace.internal.source.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.text.BadRowReason;
import dev.millrace.internal.source.text.JsonTokens;
import dev.millrace.internal.source.text.LineReader;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextRows;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.sql.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file with one JSON object on each line, or with an array of objects. Its keys are the columns, and a nested value stays JSON text. */
final class JsonRows implements TextRows {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_COLUMNS = 4096;
    private static final JsonFactory JSON = JsonTokens.FACTORY
            .rebuild()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private record Member(String name, @Nullable String value, boolean isString) {}

    private final TextFile file;
    private final boolean isArray;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> columns = new HashMap<>();
    private final BitSet strings = new BitSet();

    JsonRows(TextFile file, boolean isArray) {
        this.file = file;
        this.isArray = isArray;
    }

    @Override
    public TextFile file() {
        return file;
    }

    @Override
    public String name(int column) {
        return names.get(column);
    }

    /** JSON has no dates and no NaN, so a string may be one. It has numbers and booleans, so a string is neither. */
    @Override
    public int forms(int column, String cell) {
        int forms = LexicalForm.of(cell);
        boolean isQuoted = strings.get(column)
                && (LexicalForm.BOOLEAN.in(forms)
                        || (LexicalForm.hasNumber(forms) && cell.chars().anyMatch(Character::isDigit)));
        if (isQuoted) {
            return LexicalForm.TEXT.bit() | forms;
        }
        return LexicalForm.ofMarkedNumber(forms);
    }

    @Override
    public Outline read(Visitor visitor) {
        return file.read(text -> {
            JsonArrayLines items = isArray ? new JsonArrayLines(file.name(), text) : null;
            for (LineReader lines = new LineReader(items == null ? text : items); lines.next(); ) {
                if (items != null) {
                    lines.setLine(items.nextFirstLine());
                }
                String line = lines.text();
                if (!lines.isText() || lines.isTooLong()) {
                    visitor.bad(lines, lines.isText() ? BadRowReason.TOO_LONG : file.undecodable(line));
                } else if (!line.isBlank()) {
                    visit(lines, line, visitor);
                }
            }
            return new Outline(List.copyOf(names), false, true);
        });
    }

    private void visit(LineReader at, String line, Visitor visitor) throws IOException {
        Map<String, Member> members;
        try {
            members = members(line);
        } catch (StreamConstraintsException limit) {
            visitor.bad(at, fault("nests over " + MAX_DEPTH + " deep, or has a huge name or number"));
            return;
        } catch (JsonProcessingException malformed) {
            visitor.bad(at, fault("is not a JSON object (" + cause(malformed) + ")"));
            return;
        }
        members.forEach((folded, member) -> columns.computeIfAbsent(folded, unused -> addColumn(member.name(), at)));
        @Nullable String[] cells = new String[names.size()];
        members.forEach((folded, member) -> {
            int column = columns.getOrDefault(folded, 0);
            cells[column] = member.value();
            strings.set(column, member.isString());
        });
        visitor.row(at, Arrays.asList(cells));
    }

    private BadRowReason fault(String predicate) {
        String row = isArray ? "item" : "line";
        return new BadRowReason("the " + row + " " + predicate, "Correct it (each " + row + " holds one whole object)");
    }

    /** Jackson's message, without its advice to programmers. */
    static String cause(JsonProcessingException malformed) {
        return malformed.getOriginalMessage().replaceFirst("(?s)\\s*(: |\\(for |\\(start).*", "");
    }

    private int addColumn(String name, LineReader at) {
        if (names.size() == MAX_COLUMNS) {
            throw MillraceException.failure(file.name() + ":" + at.line() + ": the file has over " + MAX_COLUMNS
                    + " different keys. Put those that are data, not names of columns, in a nested object.");
        }
        names.add(name);
        return names.size() - 1;
    }

    /** The members of the object on a line, by their folded names. */
    private Map<String, Member> members(String line) throws IOException {
        Map<String, Member> members = new LinkedHashMap<>();
        // The copy of an item has its escapes undone.
        boolean hasEscapes = isArray || line.contains("\\u");
        try (JsonParser parser = JSON.createParser(line)) {
            require(parser.nextToken() == JsonToken.START_OBJECT, parser, "it does not start with {");
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                String name = key.strip();
                boolean isString = parser.nextToken() == JsonToken.VALUE_STRING;
                String value = value(parser, line);
                require(
                        value == null || !hasEscapes || UTF_8.newEncoder().canEncode(value),
                        parser,
                        "it has half of a surrogate pair");
                require(
                        members.put(Sql.fold(name), new Member(name, value, isString)) == null,
                        parser,
                        "a key is repeated");
            }
            require(parser.nextToken() == null, parser, "more follows it");
        }
        return members;
    }

    private static @Nullable String value(JsonParser parser, String line) throws IOException {
        if (!parser.currentToken().isStructStart()) {
            return parser.currentToken() == JsonToken.VALUE_NULL ? null : parser.getText();
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        return line.substring(
                start, (int) parser.skipChildren().currentLocation().getCharOffset());
    }

    private static void require(boolean condition, JsonParser parser, String otherwise) throws IOException {
        if (!condition) {
            throw new JsonParseException(parser, otherwise);
        }
    }
}

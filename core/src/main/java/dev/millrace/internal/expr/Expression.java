package dev.millrace.internal.expr;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An immutable node of the syntax tree that DuckDB's {@code json_serialize_sql} gives. */
public final class Expression {
    private static final Set<String> NOT_EXPRESSIONS = Set.of("type_expr", "literal", "subquery");

    private static final Set<String> PLAIN_WINDOW = Set.of(
            "class",
            "type",
            "query_location",
            "query_location_length",
            "function_name",
            "qualified_name",
            "arguments",
            "start",
            "end");

    final JsonObject json;

    Expression(JsonObject json) {
        this.json = json;
    }

    public static Expression column(String name) {
        JsonObject json = new JsonObject();
        json.addProperty("class", "COLUMN_REF");
        json.addProperty("type", "COLUMN_REF");
        json.add("column_names", strings(List.of(name)));
        return new Expression(json);
    }

    /** DuckDB's class of the node, such as FUNCTION, WINDOW or COLUMN_REF. */
    public String kind() {
        return property("class");
    }

    public String property(String name) {
        return text(json, name);
    }

    static String text(JsonObject owner, String key) {
        return owner.has(key) ? owner.get(key).getAsString() : "";
    }

    /** The lower-case name of the function that this calls, with or without a window; empty for any other node. */
    public String function() {
        return property("function_name").toLowerCase(Locale.ROOT);
    }

    /** The name, if this is a name and nothing else. */
    public Optional<String> bareColumn() {
        boolean bare = kind().equals("COLUMN_REF")
                && json.getAsJsonArray("column_names").size() == 1
                && !json.has("alias");
        return bare ? Optional.of(columns().iterator().next()) : Optional.empty();
    }

    /** The value, if this is quoted text; otherwise the empty string. */
    public String textLiteral() {
        JsonObject literal = json.getAsJsonObject("literal");
        return literal != null && text(literal, "kind").equals("STRING") ? text(literal, "text") : "";
    }

    public boolean isWindow() {
        return kind().equals("WINDOW");
    }

    /** Whether this calls an aggregate that DuckDB can compute, with no window. */
    public boolean isAggregate() {
        return !isWindow() && (FunctionCatalogue.AGGREGATES.contains(function()) || callsAddedAggregate());
    }

    /** Whether this calls an aggregate that DuckDB does not know by name. */
    public boolean callsAddedAggregate() {
        return FunctionCatalogue.ADDED_AGGREGATES.contains(function());
    }

    /** Whether this is an aggregate or a window function, and so needs other rows than its own. */
    public boolean spansRows() {
        return isWindow() || isAggregate();
    }

    /** Whether this node or any below it {@link #spansRows}. */
    public boolean anySpansRows() {
        return nodes().anyMatch(Expression::spansRows);
    }

    /** Whether this calls {@code previous}, which only the value of a feature or a label may. */
    public boolean isPrevious() {
        return function().equals("previous");
    }

    public boolean isDistinct() {
        return json.has("distinct");
    }

    /** Whether this is an aggregate with an ORDER BY of its own. */
    public boolean isOrdered() {
        return json.has("order_bys") && json.getAsJsonObject("order_bys").has("orders");
    }

    public List<Expression> arguments() {
        return Lists.map(
                objects(json, "arguments"), argument -> new Expression(argument.getAsJsonObject("expression")));
    }

    public Optional<Expression> filter() {
        return Optional.ofNullable(json.getAsJsonObject(isWindow() ? "filter_expr" : "filter"))
                .map(Expression::new);
    }

    /** The PARTITION BY of a window. */
    public List<Expression> partitions() {
        return Lists.map(objects(json, "partitions"), Expression::new);
    }

    /** Whether this is a window function with no PARTITION BY, ORDER BY, FILTER or other clause than a frame. */
    public boolean isPlainWindow() {
        return isWindow() && PLAIN_WINDOW.containsAll(json.keySet());
    }

    /** The same call, to another function. */
    public Expression calling(String function) {
        JsonObject copy = json.deepCopy();
        copy.addProperty("function_name", function);
        copy.remove("schema");
        copy.remove("catalog");
        copy.getAsJsonObject("qualified_name").add("path", strings(List.of(function)));
        return new Expression(copy);
    }

    /** The expressions directly inside this one, in whatever role. */
    public List<Expression> children() {
        List<Expression> children = new ArrayList<>();
        mapChildren(child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    public Expression mapChildren(UnaryOperator<Expression> change) {
        return new Expression(mapMembers(json, change));
    }

    /** Unlike {@link #mapChildren}, this leaves a call's filter, order and window as they are. */
    Expression mapArguments(UnaryOperator<Expression> change) {
        JsonObject copy = json.deepCopy();
        for (JsonObject argument : objects(copy, "arguments")) {
            argument.add("expression", change.apply(new Expression(argument.getAsJsonObject("expression"))).json);
        }
        return new Expression(copy);
    }

    /** Changes every node, children before their parent. */
    public Expression rewrite(UnaryOperator<Expression> change) {
        return change.apply(mapChildren(child -> child.rewrite(change)));
    }

    /** The conditions that this joins with AND, or itself alone. */
    public List<Expression> conjuncts() {
        boolean isAnd = property("type").equals("CONJUNCTION_AND");
        return isAnd ? Lists.flatMap(children(), Expression::conjuncts) : List.of(this);
    }

    /** Whether each name is a column's and nothing else: none has a dot, and none is a lambda's parameter. */
    public boolean hasOnlyPlainNames() {
        return nodes().allMatch(node -> node.kind().equals("COLUMN_REF")
                ? node.bareColumn().isPresent()
                : !node.kind().equals("LAMBDA"));
    }

    /** Puts expressions in the place of some columns. This must have {@link #hasOnlyPlainNames only plain names}. */
    public Expression replacing(Map<String, Expression> columns) {
        Map<String, Expression> byFoldedName = new HashMap<>();
        columns.forEach((name, value) -> byFoldedName.putIfAbsent(Sql.fold(name), value));
        return rewrite(
                node -> node.bareColumn().map(Sql::fold).map(byFoldedName::get).orElse(node));
    }

    /** Changes the names that this takes from outside. The map's keys are folded. */
    public Expression renaming(Map<String, String> names) {
        if (kind().equals("COLUMN_REF")) {
            String name = columns().iterator().next();
            JsonObject copy = json.deepCopy();
            copy.getAsJsonArray("column_names").set(0, new JsonPrimitive(names.getOrDefault(Sql.fold(name), name)));
            return new Expression(copy);
        }
        Map<String, String> outside = new HashMap<>(names);
        outside.keySet().retainAll(Lists.map(columns(), Sql::fold));
        return mapChildren(child -> child.renaming(outside));
    }

    /** This node and all below it. */
    public Stream<Expression> nodes() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(Expression::nodes));
    }

    /** The names that this takes from outside, which leaves out the parameters of its own lambdas. */
    public Set<String> columns() {
        if (kind().equals("COLUMN_REF")) {
            return Set.of(json.getAsJsonArray("column_names").get(0).getAsString());
        }
        Set<String> columns = new LinkedHashSet<>();
        children().forEach(child -> columns.addAll(child.columns()));
        if (property("syntax_type").equals("LAMBDA_KEYWORD")) {
            for (String parameter : new Expression(json.getAsJsonObject("lhs")).columns()) {
                columns.removeIf(column -> Sql.sameName(column, parameter));
            }
        }
        return columns;
    }

    private static JsonObject mapMembers(JsonObject object, UnaryOperator<Expression> change) {
        JsonObject copy = new JsonObject();
        object.asMap()
                .forEach((key, value) -> copy.add(key, NOT_EXPRESSIONS.contains(key) ? value : map(value, change)));
        return copy;
    }

    private static JsonElement map(JsonElement element, UnaryOperator<Expression> change) {
        if (element instanceof JsonObject object) {
            return object.has("class") ? change.apply(new Expression(object)).json : mapMembers(object, change);
        }
        if (element instanceof JsonArray array) {
            JsonArray copy = new JsonArray();
            array.forEach(item -> copy.add(map(item, change)));
            return copy;
        }
        return element;
    }

    static List<JsonObject> objects(JsonObject owner, String key) {
        return owner.has(key) ? Lists.map(owner.getAsJsonArray(key).asList(), JsonElement::getAsJsonObject) : List.of();
    }

    static JsonArray strings(List<String> values) {
        JsonArray array = new JsonArray();
        values.forEach(array::add);
        return array;
    }
}

package dev.millrace.internal.database;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Sql;
import java.util.HashSet;
import java.util.Set;

/** A {@code read} from a database. */
public record DatabaseReadSpec(JdbcAddress address, SourceText sourceText, boolean isTable) {
    /** Whether a {@code read} is one from a database. */
    public static boolean isMeant(YamlNode read) {
        return read.hasAny("jdbc", "table", "query");
    }

    public static DatabaseReadSpec read(YamlNode node) {
        YamlFields fields = node.fields(JdbcAddress.keysWith("table", "query"));
        JdbcAddress address = JdbcAddress.read(fields);
        if (fields.has("table") == fields.has("query")) {
            throw fields.missing("reading from a database takes either 'table' or 'query'.");
        }
        return fields.has("table")
                ? new DatabaseReadSpec(address, fields.required("table", YamlNode::text), true)
                : new DatabaseReadSpec(address, fields.required("query", YamlNode::sql), false);
    }

    /** Asks the server for the columns. */
    public DatabaseSource bind(JdbcDrivers drivers, PlanningContext planning) {
        SourceQuery query =
                new SourceQuery(drivers.at(address), address + " for " + planning.tableName(), sourceText, isTable);
        DescribeSourceQuery.Result described = planning.run("find columns", new DescribeSourceQuery(query));
        Set<String> seen = new HashSet<>();
        for (DatabaseColumn column : described.columns()) {
            if (!seen.add(Sql.fold(Schema.newName(sourceText.with(column.name()))))) {
                throw sourceText.mistake("two columns are named '" + column.name()
                        + "', but for letter case at most. Use a query that gives each a name of its own.");
            }
        }
        if (seen.isEmpty()) {
            throw sourceText.mistake("this has no columns. Select at least one.");
        }
        return new DatabaseSource(query, described);
    }
}

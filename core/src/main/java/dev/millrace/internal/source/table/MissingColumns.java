package dev.millrace.internal.source.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tells a file that simply lacks a column, which is then null, from one that has renamed it or has lost its header. */
public final class MissingColumns {
    private static final int MAX_NAMES = 5;

    /**
     * The folded names of a file's columns.
     *
     * @param all the same, with the columns that its folders give
     */
    private record Header(Set<String> own, Set<String> all) {}

    private final Map<Header, List<InspectedFile>> files = new LinkedHashMap<>();
    private final Map<String, String> names = new LinkedHashMap<>();
    private final ColumnAliases aliases;

    public MissingColumns(List<InspectedFile> inputs, List<Column> columns, ColumnAliases aliases) {
        this.aliases = aliases;
        columns.forEach(column -> names.put(Sql.fold(column.name()), column.name()));
        for (InspectedFile file : inputs) {
            Set<String> own = new LinkedHashSet<>();
            file.columns().forEach(column -> own.add(Sql.fold(column.name())));
            Set<String> all = new LinkedHashSet<>(own);
            file.partitions().keySet().forEach(name -> all.add(Sql.fold(name)));
            // An empty file has neither columns nor rows.
            if (!own.isEmpty()) {
                files.computeIfAbsent(new Header(own, all), unused -> new ArrayList<>())
                        .add(file);
            }
        }
    }

    /** Fails on a column that seems renamed, and remarks on one that is missing, if the pipeline uses it. */
    public void check(Predicate<String> isUsed, PlanningContext planning) {
        if (files.size() < 2) {
            return;
        }
        checkOneTable();
        Map<List<Header>, List<String>> gaps = new LinkedHashMap<>();
        names.forEach((column, name) -> {
            List<Header> lacking =
                    Lists.filter(files.keySet(), header -> !header.all().contains(column));
            if (!lacking.isEmpty() && isUsed.test(name)) {
                checkNotRenamed(column, lacking);
                gaps.computeIfAbsent(lacking, unused -> new ArrayList<>()).add(column);
            }
        });
        gaps.forEach((lacking, columns) -> remark(lacking, columns, planning));
    }

    /**
     * Fails if some files share no column with the rest. This holds whichever columns are used, since a file with no
     * header loses its first row even from a count.
     */
    private void checkOneTable() {
        List<Header> apart = new ArrayList<>(files.keySet());
        Header first = apart.remove(0);
        Set<String> joined = new HashSet<>(first.own());
        for (int before = -1; before != apart.size(); ) {
            before = apart.size();
            List<Header> sharing = Lists.filter(apart, header -> !Collections.disjoint(joined, header.own()));
            sharing.forEach(header -> joined.addAll(header.own()));
            apart.removeAll(new HashSet<>(sharing));
        }
        for (Header header : apart) {
            if (joined.stream().noneMatch(aliases::hasNoAlias)
                    && header.own().stream().noneMatch(aliases::hasNoAlias)) {
                String column = first.own.iterator().next();
                throw MillraceException.failure(nameOf(header) + " shares no column with " + nameOf(first) + ": it has "
                        + listed(header.own) + " in place of " + listed(first.own)
                        + ". If either has lost its header, restore that. If it is another table, leave it out of 'path'. Otherwise "
                        + remedy(column, header.own.iterator().next()));
            }
        }
    }

    /** A column that never stands beside the missing one may be that one, under another name. */
    private void checkNotRenamed(String column, List<Header> lacking) {
        List<Header> having =
                Lists.filter(files.keySet(), header -> header.all().contains(column));
        if (aliases.hasNoAlias(column) || having.isEmpty()) {
            return;
        }
        Set<String> beside =
                having.stream().flatMap(header -> header.all().stream()).collect(Collectors.toSet());
        for (Header header : lacking) {
            List<String> suspects =
                    Lists.filter(header.all(), other -> !beside.contains(other) && !aliases.hasNoAlias(other));
            if (!suspects.isEmpty()) {
                throw MillraceException.failure(nameOf(header) + " lacks the column '" + names.get(column)
                        + "', but has " + listed(suspects) + ", which " + nameOf(having.get(0))
                        + " lacks, so it may have been renamed. To settle that, " + remedy(column, suspects.get(0)));
            }
        }
    }

    private String remedy(String column, String other) {
        return "give 'read' its other names, as in 'columns: {" + names.get(column) + ": [" + names.get(other)
                + "]}', or 'columns: {" + names.get(column) + ": []}' if it has none and is null there.";
    }

    private void remark(List<Header> lacking, List<String> columns, PlanningContext planning) {
        List<InspectedFile> filled = lacking.stream()
                .flatMap(header -> files.getOrDefault(header, List.of()).stream())
                .filter(file -> file.rows() > 0)
                .toList();
        if (!filled.isEmpty()) {
            planning.note(
                    "missing_columns",
                    listed(columns) + (columns.size() == 1 ? " is" : " are") + " missing from "
                            + ReadWarnings.describe(Lists.map(filled, InspectedFile::name))
                            + ", and so null there",
                    Map.of("columns", Lists.map(columns, names::get), "files", filled.size()));
        }
    }

    private String nameOf(Header header) {
        return files.getOrDefault(header, List.of()).get(0).name();
    }

    private String listed(Collection<String> columns) {
        return columns.stream().limit(MAX_NAMES).map(names::get).collect(joining("', '", "'", "'"))
                + (columns.size() > MAX_NAMES ? " and " + (columns.size() - MAX_NAMES) + " more" : "");
    }
}

package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names and templates of the result. A template's fields are {@link InsightsWriter}'s columns, then {@code peer_group}, then the
 * profile's columns that any template uses.
 *
 * @param templateColumns those columns of the profile
 * @param sentences for each question; null for one with no {@code say}
 */
record InsightWording(
        List<Column> templateColumns,
        List<String> questions,
        List<@Nullable SentenceTemplate> sentences,
        List<String> levels,
        List<SentenceTemplate> groups)
        implements Serializable {
    /** The fields that come before those of the profile. */
    static final List<String> OWN_FIELDS = List.of(
            "insight",
            "rank",
            "value",
            "peer_value",
            "gap",
            "difference",
            "peers",
            "level",
            "carried_over",
            "peer_group");

    private static final Set<String> TEXT_FIELDS = Set.of("insight", "level", "carried_over", "peer_group");

    static InsightWording bind(InsightsStep step, ProfileTable profiles, Diagnostics mistakes) {
        List<Column> templateColumns = new ArrayList<>();
        List<SentenceTemplate> groups = mistakes.attemptEach(
                step.peers(),
                level -> SentenceTemplate.parse(
                        level.say().orElse(level.name().with("peers")),
                        name -> ofProfile(name, profiles, templateColumns, List.of())));
        List<Optional<SentenceTemplate>> sentences = mistakes.requireEach(
                step.ask(),
                question -> question.say()
                        .map(say -> SentenceTemplate.parse(say, name -> {
                            String folded = Sql.fold(name.value());
                            return OWN_FIELDS.contains(folded)
                                    ? new SentenceTemplate.Field(
                                            OWN_FIELDS.indexOf(folded), !TEXT_FIELDS.contains(folded))
                                    : ofProfile(name, profiles, templateColumns, OWN_FIELDS);
                        })));
        return new InsightWording(
                templateColumns,
                Lists.map(step.ask(), question -> question.name().value()),
                Lists.map(sentences, sentence -> sentence.orElse(null)),
                Lists.map(step.peers(), level -> level.name().value()),
                groups);
    }

    private static SentenceTemplate.Field ofProfile(
            SourceText name, ProfileTable profiles, List<Column> templateColumns, List<String> others) {
        List<Column> columns = profiles.table().schema().columns();
        Column column = Column.find(columns, name.value())
                .or(() -> Optional.of(profiles.key().right())
                        .filter(key -> profiles.key().left().isNamed(name.value())))
                .orElseThrow(() -> name.mistake("unknown field {" + name + "}. "
                        + NameSuggestions.hint(name.value(), Lists.concat(others, Column.names(columns)))));
        if (!templateColumns.contains(column)) {
            templateColumns.add(column);
        }
        return new SentenceTemplate.Field(
                OWN_FIELDS.size() + templateColumns.indexOf(column),
                column.type().isNumber());
    }
}

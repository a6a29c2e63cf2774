package dev.millrace.internal.base.yaml;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.base.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that {@code ${name}} and {@code ${env:NAME}} stand for. Doubling the dollar sign gives a plain one. */
public final class PipelineParams {
    /** Leaves all text as it is. */
    public static final PipelineParams NONE = new PipelineParams(Map.of(), false);

    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]{0,255})}");

    private static final Map<String, String> CLOSERS = Map.of("'", "'", "\"", "\"", "--", "\n", "/*", "*/");

    private static final String ENVIRONMENT = "env:";

    /** Parameters that each use the one above twice would otherwise fill the memory. */
    private static final int MAX_CHARACTERS = 2_000_000;

    private final Map<String, String> values;
    private final boolean active;
    private final Set<String> used = new HashSet<>();
    private final Map<String, SourceText> declarations = new HashMap<>();
    private final Set<String> secret = new HashSet<>();
    private long inserted;

    private PipelineParams(Map<String, String> values, boolean active) {
        this.values = values;
        this.active = active;
    }

    /**
     * The parameters that a file declares, each of which may use those above it.
     *
     * @param inherited values that override those, and which the file need not know
     * @param set values that override both
     */
    public static PipelineParams of(
            Optional<YamlNode> declared, Map<String, String> inherited, Map<String, String> set) {
        PipelineParams params = new PipelineParams(new LinkedHashMap<>(inherited), true);
        params.values.putAll(set);
        params.used.addAll(inherited.keySet());
        params.used.removeAll(set.keySet());
        declared.ifPresent(node -> node.mistakes().check(() -> node.entries().forEach(params::declare)));
        return params;
    }

    private void declare(YamlNode.Entry entry) {
        String name = entry.key().value();
        used.add(name);
        if (!values.containsKey(name)) {
            entry.value().mistakes().check(() -> {
                declarations.put(name, entry.value().verbatim());
                values.put(name, inText(entry.value().verbatim()).value());
            });
        }
    }

    /** Fails if a value was set that the file neither declares nor uses. */
    public void checkAllUsed() {
        for (String name : values.keySet()) {
            if (!used.contains(name)) {
                throw MillraceException.mistake(
                        "--set " + name + ": the pipeline has no such parameter. " + NameSuggestions.hint(name, used));
            }
        }
    }

    /** Whether a parameter went into a login, directly or through others, or looks like a secret. */
    public boolean mayBeSecret(String name) {
        return secret.contains(name) || SecretMasker.looksSecret(name, values.getOrDefault(name, ""));
    }

    /** A message without the values of the parameters that may be secret. */
    public String withoutSecrets(String message) {
        List<String> secrets =
                Lists.map(Lists.filter(values.keySet(), this::mayBeSecret), name -> values.getOrDefault(name, ""));
        return SecretMasker.without(Lists.filter(secrets, SecretMasker::isLongEnough), message);
    }

    /** Notes that the parameters in some text must never be stored. */
    void markSecret(SourceText text) {
        Matcher reference = REFERENCE.matcher(text.value());
        while (active && reference.find()) {
            String name = reference.group(1);
            if (name != null && secret.add(name) && declarations.containsKey(name)) {
                markSecret(declarations.get(name));
            }
        }
    }

    SourceText inText(SourceText text) {
        return replace(text, false);
    }

    SourceText inSql(SourceText text) {
        return replace(text, true);
    }

    private SourceText replace(SourceText text, boolean isSql) {
        if (!active) {
            return text;
        }
        StringBuilder result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(text.value());
        String quote = "";
        int end = 0;
        while (reference.find()) {
            String before = text.value().substring(end, reference.start());
            quote = isSql ? closer(quote, before) : "";
            String value = reference.group(1) == null ? "${" : counted(valueOf(reference.group(1), text), text);
            result.append(before).append(isSql ? asSql(value, quote, result) : value);
            end = reference.end();
        }
        return text.with(result.append(text.value().substring(end)).toString());
    }

    private static String asSql(String value, String quote, CharSequence before) {
        if (!quote.isEmpty()) {
            // In a comment, a value could only do harm.
            return quote.equals("'") || quote.equals("\"") ? value.replace(quote, quote + quote) : "";
        }
        // Two minus signs in a row would start a comment.
        boolean followsMinus = !before.isEmpty() && before.charAt(before.length() - 1) == '-';
        return followsMinus && value.startsWith("-") ? " " + value : value;
    }

    private String counted(String value, SourceText text) {
        if (inserted > MAX_CHARACTERS) {
            throw new AlreadyReported();
        }
        inserted += value.length();
        if (inserted > MAX_CHARACTERS) {
            throw text.mistake("by here the parameters have put more than " + Words.count(MAX_CHARACTERS, "character")
                    + " into the pipeline. Shorten them, or move long lists into data files.");
        }
        return value;
    }

    private String valueOf(String name, SourceText text) {
        if (name.startsWith(ENVIRONMENT)) {
            String variable = name.substring(ENVIRONMENT.length());
            return Optional.ofNullable(System.getenv(variable))
                    .map(value -> SecretMasker.register(variable, value))
                    .orElseThrow(
                            () -> text.mistake("the environment variable '" + variable + "' is not set. Export it."));
        }
        String value = values.get(name);
        if (value != null) {
            used.add(name);
            return value;
        }
        if (used.contains(name)) {
            throw new AlreadyReported();
        }
        String remedy = values.isEmpty() ? "Declare it under 'params'." : NameSuggestions.hint(name, values.keySet());
        throw text.mistake("unknown parameter '" + name + "'. " + remedy
                + " For a dollar sign before braces, as in a sentence, write $${" + name + "}.");
    }

    /**
     * The delimiter that would close the quotation or comment that is open at the end of some SQL, or empty.
     * {@code atStart} is the same for its start.
     */
    private static String closer(String atStart, String sql) {
        String closer = atStart;
        for (int at = 0; at < sql.length(); ) {
            int here = at;
            String mark = (closer.isEmpty() ? CLOSERS.keySet().stream() : Stream.of(closer))
                    .filter(each -> sql.startsWith(each, here))
                    .findFirst()
                    .orElse("");
            if (!mark.isEmpty()) {
                closer = closer.isEmpty() ? CLOSERS.getOrDefault(mark, "") : "";
            }
            at += Math.max(1, mark.length());
        }
        return closer;
    }
}

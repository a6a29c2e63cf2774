package dev.millrace.internal.base.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the valid name that a wrong one most resembles. */
public final class NameSuggestions {
    private static final int MAX_LISTED = 16;

    private NameSuggestions() {}

    /** A sentence with the nearest of {@code names}, or with the choices if none is near. */
    public static String hint(String wrong, Collection<String> names) {
        List<String> byDistance = names.stream()
                .sorted(Comparator.comparingInt(name -> distance(wrong, name)))
                .toList();
        if (byDistance.isEmpty()) {
            return "There are none.";
        }
        String nearest = byDistance.get(0);
        if (distance(wrong, nearest) <= Math.max(2, wrong.length() / 2) || names.size() > MAX_LISTED) {
            return "Did you mean '" + nearest + "'?";
        }
        return "Choose from: " + String.join(", ", byDistance) + ".";
    }

    private static int distance(String one, String other) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}

package dev.millrace.insights;

import com.google.gson.Gson;
import dev.millrace.error.MillraceException;
import dev.millrace.files.ArrayReader;
import dev.millrace.files.ArrayWriter;
import dev.millrace.kernels.privacy.Population;
import dev.millrace.sql.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the ledger keeps of a release, as arrays: its {@link Header} in JSON, its subjects' {@link Identities}, and for each
 * question of the header in turn, each subject's value if that was in a published cell, and otherwise NaN.
 */
final class Release {
    /** Every version that has been released must stay readable. */
    static final int VERSION = 1;

    private static final Gson JSON = new Gson();

    /** @param levels the columns of each */
    record Header(int version, List<String> levels, List<Question> questions) implements Serializable {}

    /** A question is the same in two releases if either its name or its definition is. */
    record Question(String name, String definition) implements Serializable {
        boolean continues(Question earlier) {
            return name.equals(earlier.name) || definition.equals(earlier.definition);
        }
    }

    interface Comparison {
        /** Compares the question at this place among those that were asked for. */
        void with(int place, Population then, double[] released);
    }

    private Release() {}

    static void writeStart(ArrayWriter arrays, Header header, Identities subjects) throws IOException {
        arrays.text(JSON.toJson(header));
        subjects.write(arrays);
    }

    /** Hands over what a release had for some of today's questions, with its subjects in today's levels and numbers. */
    static void read(DataFile file, Header now, Identities today, List<Integer> questions, Comparison compare) {
        ArrayReader.read(file.path(), 0, arrays -> {
            Header then = JSON.fromJson(arrays.text(), Header.class);
            if (then.version() > VERSION) {
                throw MillraceException.failure(file.name()
                        + " was recorded by a later version of Millrace. Use that version, or a later one.");
            }
            Identities subjects = Identities.read(arrays, then.levels().size());
            List<long[]> groups = now.levels().stream()
                    .map(then.levels()::indexOf)
                    .map(level -> level < 0
                            ? new long[subjects.owners().length]
                            : subjects.groups().get(level))
                    .toList();
            Population population = new Identities(subjects.owners(), groups).numberedAfter(today);
            for (Question earlier : then.questions()) {
                int[] places = IntStream.range(0, questions.size())
                        .filter(place ->
                                now.questions().get(questions.get(place)).continues(earlier))
                        .toArray();
                if (places.length == 0) {
                    arrays.skip();
                } else {
                    double[] released = arrays.doubles();
                    IntStream.of(places).forEach(place -> compare.with(place, population, released));
                }
            }
            return then;
        });
    }
}

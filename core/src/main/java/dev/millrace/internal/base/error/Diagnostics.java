package dev.millrace.internal.base.error;

import dev.millrace.error.MillraceException;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Collects the mistakes in a pipeline, so that one run reports all that it can see. */
public final class Diagnostics {
    private static final SourceLocation NOWHERE = new SourceLocation("", 0, 0);

    private final List<MillraceException> found = new ArrayList<>();

    public void add(SourceLocation place, String message) {
        found.add(MillraceException.mistake(place, message));
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    /** The result of {@code work}, or nothing if it meets a mistake, which is then recorded. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (AlreadyReported recorded) {
            return Optional.empty();
        } catch (MillraceException fault) {
            found.add(fault);
            return Optional.empty();
        }
    }

    /** Runs a check, and records the mistake that it meets. */
    public void check(Runnable check) {
        attempt(() -> {
            check.run();
            return true;
        });
    }

    /** The results for those items that have no mistake. */
    public <T, R> List<R> attemptEach(Collection<T> items, Function<T, R> work) {
        List<R> results = new ArrayList<>();
        items.forEach(item -> attempt(() -> work.apply(item)).ifPresent(results::add));
        return List.copyOf(results);
    }

    /** The results for all items. If any has a mistake, the others are still tried before this gives up. */
    public <T, R> List<R> requireEach(Collection<T> items, Function<T, R> work) {
        List<R> results = attemptEach(items, work);
        if (results.size() < items.size()) {
            throw new AlreadyReported();
        }
        return results;
    }

    /** Throws all the mistakes as one, in the order of the file; if there are none, the first fault in the data. */
    public void throwIfAny() {
        List<String> messages = found.stream()
                .filter(fault -> fault.kind() == MillraceException.Kind.MISTAKE)
                .sorted(Comparator.comparing(fault -> fault.place().orElse(NOWHERE)))
                .map(MillraceException::getMessage)
                .distinct()
                .toList();
        if (!messages.isEmpty()) {
            throw MillraceException.mistake(String.join("\n", messages));
        }
        if (!found.isEmpty()) {
            throw found.get(0);
        }
    }
}

package dev.millrace.internal.exec;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Tasks that do not depend on each other, under the name by which the user sees them. */
public record Stage<R extends Serializable>(String name, List<Task<R>> tasks) {
    /** The indexes of the tasks in the order in which to start them, so that no long one is left for the end. */
    public List<Integer> heaviestFirst() {
        return IntStream.range(0, tasks.size())
                .boxed()
                .sorted(Comparator.comparingLong(index -> -tasks.get(index).weight()))
                .toList();
    }
}

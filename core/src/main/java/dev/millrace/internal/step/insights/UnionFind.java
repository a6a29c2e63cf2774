package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The numbers from 0, in sets that grow as pairs are linked. Each set is known by its first number. */
final class UnionFind {
    private final int[] parents;

    UnionFind(int size) {
        this.parents = IntStream.range(0, size).toArray();
    }

    void link(int one, int other) {
        int first = Math.min(first(one), first(other));
        parents[Math.max(first(one), first(other))] = first;
    }

    /** Adds the links that another instance found, given as its {@link #firsts}. */
    void link(List<Integer> firsts) {
        IntStream.range(0, firsts.size()).forEach(number -> link(number, firsts.get(number)));
    }

    int first(int number) {
        int root = number;
        while (parents[root] != root) {
            parents[root] = parents[parents[root]];
            root = parents[root];
        }
        return root;
    }

    /** The first number of the set that each number is in. */
    List<Integer> firsts() {
        return Lists.indexed(parents.length, this::first);
    }

    List<List<Integer>> sets() {
        return List.copyOf(IntStream.range(0, parents.length)
                .boxed()
                .collect(Collectors.groupingBy(this::first, TreeMap::new, Collectors.toList()))
                .values());
    }
}

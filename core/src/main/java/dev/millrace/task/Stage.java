package dev.millrace.task;

import java.io.Serializable;
import java.util.List;

/** Tasks that do not depend on each other, under the name by which the user sees them. */
public record Stage<R extends Serializable>(String name, List<Task<R>> tasks) {}

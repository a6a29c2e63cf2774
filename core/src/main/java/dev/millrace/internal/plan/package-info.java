/** The planner: tables as lists of lazy parts, and the stages that steps run to make them. */
@NullMarked
package dev.millrace.internal.plan;

import org.jspecify.annotations.NullMarked;

/** Collections that the JDK lacks. */
@NullMarked
package dev.millrace.internal.base.collect;

import org.jspecify.annotations.NullMarked;

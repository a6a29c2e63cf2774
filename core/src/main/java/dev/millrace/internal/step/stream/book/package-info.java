/** The step {@code order_book}, which is an ordinary stream on the public interfaces. */
@NullMarked
package dev.millrace.internal.step.stream.book;

import org.jspecify.annotations.NullMarked;

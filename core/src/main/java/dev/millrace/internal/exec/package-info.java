/** Tasks, the values that all work is made of, and the engines that run them. */
@NullMarked
package dev.millrace.internal.exec;

import org.jspecify.annotations.NullMarked;

/** Times Millrace beside its peers, as whole processes, and checks that their answers agree. */
@NullMarked
package dev.millrace.benchmarks;

import org.jspecify.annotations.NullMarked;

/**
 * Decides which peer totals may be published. {@link dev.millrace.kernels.privacy.DisclosureControl} states the guarantee, and is
 * the place to start reading.
 */
@NullMarked
package dev.millrace.kernels.privacy;

import org.jspecify.annotations.NullMarked;

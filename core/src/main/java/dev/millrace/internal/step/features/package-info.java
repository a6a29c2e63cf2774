/** Point-in-time features and labels: their definitions, and the steps that add them to rows. */
@NullMarked
package dev.millrace.internal.step.features;

import org.jspecify.annotations.NullMarked;

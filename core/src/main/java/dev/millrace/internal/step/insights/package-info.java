/** The step that compares each subject with its peers, and says so without disclosing any of them. */
@NullMarked
package dev.millrace.internal.step.insights;

import org.jspecify.annotations.NullMarked;

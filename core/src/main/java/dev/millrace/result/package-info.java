/** What the API returns: summaries of runs, plans, previews and audits. */
@NullMarked
package dev.millrace.result;

import org.jspecify.annotations.NullMarked;

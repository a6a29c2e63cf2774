package dev.millrace.result;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an audit found. Columns are in the order of the table.
 *
 * @param rows how many were compared; one counts once for each cut-off
 * @param vanished rows that exist only because of what came later; the values are counts of rows
 * @param appeared rows that are missing only because of it
 * @param leaks the columns that changed, by the names that they had where they were compared
 * @param selfLabelled the labels that change when their row's own events are taken away, which gives the example's {@code past}
 * @param exempt labels, and the columns computed from them
 * @param unchecked the columns that did not change, but for which that proves too little, each with the reason
 * @param uncheckedRows the reason, if the same goes for which rows exist
 */
public record AuditFindings(
        List<Instant> cutOffs,
        long rows,
        Optional<AuditDifference> vanished,
        Optional<AuditDifference> appeared,
        Map<String, AuditDifference> leaks,
        Map<String, AuditDifference> selfLabelled,
        List<String> sound,
        List<String> exempt,
        Map<String, String> unchecked,
        Optional<String> uncheckedRows) {
    public boolean hasLeak() {
        return !leaks.isEmpty() || !selfLabelled.isEmpty() || vanished.isPresent() || appeared.isPresent();
    }

    public boolean passed() {
        return rows > 0 && !hasLeak();
    }
}

package io.qwp.flink.source.enumerator;

import io.qwp.flink.source.split.QwpSplit;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/**
 * Whether splits have been planned, and which of them no reader has yet.
 *
 * @param awaited the ids of the history splits that the tail must adopt before it is assigned
 */
@Internal
public record EnumeratorState(boolean planned, List<QwpSplit> unassigned, Set<String> awaited) {
  public static final EnumeratorState INITIAL = new EnumeratorState(false, List.of(), Set.of());
}

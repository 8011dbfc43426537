package io.qwp.flink.source.enumerator;

import io.qwp.flink.source.split.QwpSplit;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/**
 * The enumerator's checkpointed state: whether the splits have been planned, and which are still
 * unassigned.
 *
 * @param awaited the ids of the history splits that must be finished before the tail is assigned
 */
@Internal
public record EnumeratorState(boolean planned, List<QwpSplit> unassigned, Set<String> awaited) {
  public static final EnumeratorState INITIAL = new EnumeratorState(false, List.of(), Set.of());
}

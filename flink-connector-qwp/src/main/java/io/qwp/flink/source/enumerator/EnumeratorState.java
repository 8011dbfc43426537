package io.qwp.flink.source.enumerator;

import io.qwp.flink.source.split.QwpSplit;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Whether splits have been planned, and which of them no reader has yet. */
@Internal
public record EnumeratorState(boolean planned, List<QwpSplit> unassigned) {
  public static final EnumeratorState INITIAL = new EnumeratorState(false, List.of());
}

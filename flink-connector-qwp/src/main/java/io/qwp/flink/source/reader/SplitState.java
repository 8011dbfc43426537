package io.qwp.flink.source.reader;

import io.qwp.flink.source.split.QwpSplit;

/** What is left of a split after the rows that have been emitted. The task thread owns it. */
final class SplitState {
  QwpSplit split;
  long watermark = Long.MIN_VALUE;

  SplitState(QwpSplit split) {
    this.split = split;
  }
}

package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.WriteListener;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Decides whether a value may be changed, and counts the changes in rows that are kept. */
final class Losses {
  /** A value that its column can only hold approximately. */
  static final class LossyValue extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    final LossyKind kind;

    private LossyValue(LossyKind kind, String reason) {
      super(reason);
      this.kind = kind;
    }
  }

  private final Set<LossyKind> allowed = EnumSet.noneOf(LossyKind.class);
  private final WriteListener listener;
  private final Map<LossyKind, Integer> inOpenRow = new EnumMap<>(LossyKind.class);

  Losses(Set<LossyKind> allowed, WriteListener listener) {
    this.allowed.addAll(allowed);
    this.listener = listener;
  }

  /** Throws a {@link LossyValue} unless the kind is allowed. */
  void lose(LossyKind kind, String reason) {
    if (!allowed.contains(kind)) {
      throw new LossyValue(kind, reason);
    }
    inOpenRow.merge(kind, 1, Integer::sum);
  }

  void keepRow() {
    if (!inOpenRow.isEmpty()) {
      inOpenRow.forEach(listener::onLossyValues);
      inOpenRow.clear();
    }
  }

  void cancelRow() {
    inOpenRow.clear();
  }
}

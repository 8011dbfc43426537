package io.qwp.client.table.write.internal.encode;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.write.LossyKind;
import org.jspecify.annotations.Nullable;

/**
 * Explains why the row being written is bad. It has no stack trace, which would be costly in a
 * stream with many bad rows.
 */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable LossyKind lossyKind;

  Refusal(String reason) {
    this(reason, null);
  }

  private Refusal(String reason, @Nullable LossyKind lossyKind) {
    super(reason, null, false, false);
    this.lossyKind = lossyKind;
  }

  static Refusal of(Column column, Object value, IllegalArgumentException cause) {
    LossyKind kind = cause instanceof Losses.LossyValue lossy ? lossy.kind : null;
    return new Refusal(
        "column '%s' (%s) cannot hold %.200s: %.400s%s"
            .formatted(
                column.name(),
                column.type(),
                value,
                cause.getMessage(),
                kind == null ? "" : " (lossy kind '" + kind + "')"),
        kind);
  }

  /** The kind of lossy value that would let the row through if it were allowed. */
  @Nullable LossyKind lossyKind() {
    return lossyKind;
  }
}

package io.qwp.flink.sink.internal;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Decides which changes of a changelog become rows.
 *
 * <p>Flink often sends an update as a retraction followed by the new row, and other keys' changes
 * may come between the two. So each retraction is held back, and is dropped if its key's next
 * change replaces it. If no replacement has come by the next checkpoint or a timeout, the
 * retraction is a delete.
 */
@Internal
public final class ChangeFilter<T> {
  private static final String NO_DELETES =
      "QuestDB cannot delete rows. Set 'sink.deletes' to 'tombstone' to mark them or to 'ignore' to keep them, or 'sink.changelog-mode' to 'history' to append every change.";

  private static final String NO_KEY =
      "Updates need a primary key, to find the row to replace. Declare PRIMARY KEY (...) NOT ENFORCED, or call setPrimaryKey.";

  private static final int MAX_HELD = 10_000;

  /** If this is too short, the only cost is a tombstone that the next row replaces. */
  private static final Duration WAIT_TO_WRITE = Duration.ofSeconds(1);

  /** Longer, because a job whose replacement row is merely slow must not fail. */
  private static final Duration WAIT_TO_FAIL = Duration.ofMinutes(1);

  /** A held retraction, with its history timestamp and the timer round in which it arrived. */
  private record Held<T>(T change, long micros, long round) {}

  private final Consumer<T> out;
  private final boolean failsOnDeletes;
  private final boolean ignoresDeletes;
  private final boolean hasKey;
  private final ChangeSerializer.@Nullable Changes<T> history;
  private final Function<T, ByteBuffer> keys;
  private final ProcessingTimeService timers;
  private final Supplier<TypeSerializer<T>> copiers;
  private final Map<ByteBuffer, Held<T>> held = new LinkedHashMap<>();
  private @Nullable TypeSerializer<T> copier;
  private boolean timerSet;
  private long round;

  ChangeFilter(SinkSettings<T> settings, WriterInitContext context, Consumer<T> out) {
    this(settings, context.getProcessingTimeService(), () -> UncopiedInput.copier(context), out);
  }

  ChangeFilter(
      SinkSettings<T> settings,
      ProcessingTimeService timers,
      Supplier<TypeSerializer<T>> copiers,
      Consumer<T> out) {
    this.out = out;
    this.timers = timers;
    this.copiers = copiers;
    history = settings.spec().serializer() instanceof ChangeSerializer.Changes<T> s ? s : null;
    failsOnDeletes = settings.failsOnDeletes();
    ignoresDeletes = settings.ignoresDeletes();
    hasKey = !settings.spec().shape().identityFields().isEmpty();
    keys = settings.spec().newKeyReader();
  }

  /**
   * The changes that the sink asks the planner for.
   *
   * @throws IllegalArgumentException if it cannot store those that the query makes
   */
  public static ChangelogMode changelogMode(
      SinkSettings<?> settings, boolean hasKey, ChangelogMode requested) {
    ChangelogMode.Builder mode = ChangelogMode.newBuilder().addContainedKind(RowKind.INSERT);
    if (requested.contains(RowKind.DELETE)) {
      if (settings.failsOnDeletes()) {
        throw new IllegalArgumentException("the query deletes rows. " + NO_DELETES);
      }
      mode.addContainedKind(RowKind.DELETE);
    }
    if (requested.contains(RowKind.UPDATE_AFTER)) {
      if (!hasKey) {
        throw new IllegalArgumentException("the query updates rows. " + NO_KEY);
      }
      mode.addContainedKind(RowKind.UPDATE_AFTER);
    }
    // An update from a database may change the key, and only its retraction names the old one.
    if (requested.contains(RowKind.DELETE)
        && requested.contains(RowKind.UPDATE_BEFORE)
        && !settings.ignoresDeletes()) {
      mode.addContainedKind(RowKind.UPDATE_BEFORE);
    }
    return mode.build();
  }

  static RowKind kindOf(@Nullable Object element) {
    if (element instanceof RowData row) {
      return row.getRowKind();
    }
    return element instanceof Row row ? row.getKind() : RowKind.INSERT;
  }

  static boolean removes(RowKind kind) {
    return kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE;
  }

  void write(T element, SinkWriter.Context record) {
    RowKind kind = kindOf(element);
    long micros = history == null ? 0 : Objects.requireNonNull(record.timestamp());
    if (removes(kind)) {
      retract(element, kind, micros);
      return;
    }
    if (kind == RowKind.UPDATE_AFTER && !hasKey) {
      throw new IllegalStateException("The sink got an update. " + NO_KEY);
    }
    Held<T> retraction = held.isEmpty() ? null : held.remove(keys.apply(element));
    if (retraction != null && history != null && kind == RowKind.INSERT) {
      // The key changed: this is a new row, so the retraction was a delete.
      delete(retraction);
    }
    emit(element, micros);
  }

  /**
   * Treats every held retraction as a delete. Called before a checkpoint, which must include them.
   */
  void settle() {
    settleBefore(Long.MAX_VALUE);
  }

  /** Forgets the held retractions, so that a timer that fires late writes nothing. */
  void close() {
    held.clear();
  }

  private void retract(T element, RowKind kind, long micros) {
    if (ignoresDeletes) {
      return;
    }
    if (!hasKey) {
      throw new IllegalStateException(
          "The sink got a change (%s) that updates or deletes a row. %s"
              .formatted(kind.shortString(), NO_KEY));
    }
    ByteBuffer key = keys.apply(element);
    held.remove(key);
    if (kind == RowKind.DELETE && history != null) {
      // A history keeps a delete even if the key comes back at once.
      emit(element, micros);
      return;
    }
    if (copier == null) {
      copier = copiers.get();
    }
    held.put(key, new Held<>(copier.copy(element), micros, round));
    if (held.size() > MAX_HELD) {
      delete(held.remove(held.keySet().iterator().next()));
    }
    setTimer();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void setTimer() {
    if (timerSet || held.isEmpty()) {
      return;
    }
    timerSet = true;

    timers.registerTimer(
        timers.getCurrentProcessingTime()
            + (failsOnDeletes ? WAIT_TO_FAIL : WAIT_TO_WRITE).toMillis(),
        time -> {
          // Retractions of the round that just ended may be recent, so they wait one more round.
          settleBefore(round++);
          timerSet = false;
          setTimer();
        });
  }

  private void settleBefore(long endRound) {
    for (Iterator<Held<T>> oldest = held.values().iterator(); oldest.hasNext(); ) {
      Held<T> retraction = oldest.next();
      if (retraction.round() >= endRound) {
        return;
      }
      oldest.remove();
      delete(retraction);
    }
  }

  private void delete(@Nullable Held<T> retraction) {
    Held<T> last = Objects.requireNonNull(retraction);
    if (failsOnDeletes) {
      throw new IllegalStateException(
          "The sink got a change (%s) that removes a row, as after a HAVING or another filter on an updating result, or when a key changes. %s"
              .formatted(kindOf(last.change()).shortString(), NO_DELETES));
    }
    emit(last.change(), last.micros());
  }

  private void emit(T change, long micros) {
    if (history != null) {
      history.setTime(micros);
    }
    out.accept(change);
  }
}

package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.error.QwpException;
import io.qwp.client.sender.internal.FrameSender;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Makes frames that are each committed at once, and that extend the sender's symbol dictionary. */
public final class SenderFramer implements Framer {
  private static final int RESET_STEP_BYTES = 4 << 20;

  /** Leaves room for the symbols that one more batch can bring. */
  private static final int NEARLY_FULL = SymbolList.MAX_SIZE * 3 / 4;

  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  private final WriteSpec<?> spec;
  private final FrameSender sender;
  private final SymbolInterner symbols = new SymbolInterner();
  private int sentSymbols;
  private long resetAtBytes = RESET_STEP_BYTES;

  public SenderFramer(WriteSpec<?> spec, FrameSender sender) {
    this.spec = spec;
    this.sender = sender;
    symbols.catchUpWith(sender.symbols());
    sentSymbols = symbols.size();
  }

  @Override
  public SymbolInterner symbols() {
    return symbols;
  }

  @Override
  public FrameEncoder encoder() {
    return sender.encoder();
  }

  @Override
  public int maxFrameBytes() {
    return sender.maxFrameBytes();
  }

  @Override
  public int unsentSymbolBytes() {
    return symbols.bytesFrom(sentSymbols);
  }

  @Override
  public void cut(List<TableBuffer> tables, int maxFrameBytes, Consumer<Frame> frames) {
    FrameCutter cutter = new FrameCutter(encoder());
    if (encoder().deltaSymbols()) {
      cutter.cut(tables, sentSymbols, maxFrameBytes, false, frames);
    } else {
      tables.forEach(table -> cutter.cutRows(table, maxFrameBytes, frames));
    }
    sentSymbols = symbols.size();
  }

  /**
   * Resetting the dictionary needs every frame acknowledged. During an outage it is postponed while
   * the dictionary has room.
   */
  @Override
  public void endTransaction() {
    boolean mustReset = symbols.size() > NEARLY_FULL;
    if (!mustReset && symbols.bytesFrom(0) < resetAtBytes) {
      return;
    }
    if (!encoder().deltaSymbols()
        || sender.resetSymbols(mustReset ? spec.commitTimeout() : SHORT_WAIT)) {
      symbols.clear();
      sentSymbols = 0;
      resetAtBytes = RESET_STEP_BYTES;
    } else if (mustReset) {
      throw new QwpException(
          "The journal's symbol dictionary is full, and the server has not acknowledged its rows within %d ms (%s). They stay in the journal."
              .formatted(spec.commitTimeout().toMillis(), spec.nameOf(Setting.COMMIT_TIMEOUT)));
    } else {
      resetAtBytes = (long) symbols.bytesFrom(0) + RESET_STEP_BYTES;
    }
  }
}

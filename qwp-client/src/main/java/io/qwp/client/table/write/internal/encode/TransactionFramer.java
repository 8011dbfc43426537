package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.config.Keys;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.Targets;
import java.util.List;
import java.util.function.Consumer;

/**
 * Makes deferred frames for a log. The first frame of each transaction defines its symbols from id
 * 0, so each transaction can be replayed by itself.
 */
final class TransactionFramer implements Framer {
  /**
   * A dictionary up to this size is reused by the next transaction, which can then reuse the
   * connection too.
   */
  private static final int MAX_CARRIED_SYMBOL_BYTES = 64 << 10;

  private final SymbolInterner symbols = new SymbolInterner();
  private final FrameEncoder encoder;
  private final Targets targets;
  private int sentSymbols;

  TransactionFramer(WriteSpec<?> spec, Targets targets) {
    this.targets = targets;
    encoder = new FrameEncoder(true, spec.connection().get(Keys.GORILLA));
  }

  @Override
  public SymbolInterner symbols() {
    return symbols;
  }

  @Override
  public FrameEncoder encoder() {
    return encoder;
  }

  @Override
  public int maxFrameBytes() {
    return targets.maxFrameBytes();
  }

  @Override
  public int unsentSymbolBytes() {
    return symbols.bytesFrom(sentSymbols);
  }

  @Override
  public void cut(List<TableBuffer> tables, int maxFrameBytes, Consumer<Frame> frames) {
    new FrameCutter(encoder).cut(tables, sentSymbols, maxFrameBytes, true, frames);
    sentSymbols = symbols.size();
  }

  @Override
  public void endTransaction() {
    sentSymbols = 0;
    if (symbols.bytesFrom(0) > MAX_CARRIED_SYMBOL_BYTES) {
      symbols.clear();
    }
  }
}

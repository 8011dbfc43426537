package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Cuts a {@link RowEncoder}'s staged rows into frames, and keeps the dictionary that they use. */
public interface Framer {
  SymbolInterner symbols();

  FrameEncoder encoder();

  int maxFrameBytes();

  /** The bytes of the symbols that no frame has defined yet. */
  int unsentSymbolBytes();

  /** Each frame is valid only during the call that receives it. */
  void cut(List<TableBuffer> tables, int maxFrameBytes, Consumer<Frame> frames);

  /** No row is staged, so the dictionary may start afresh. */
  void endTransaction();
}

package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Splits a {@link RowEncoder}'s staged rows into frames, and owns their symbol dictionary. */
public interface Framer {
  SymbolInterner symbols();

  FrameEncoder encoder();

  int maxFrameBytes();

  /** The bytes of the symbols that no frame has defined yet. */
  int unsentSymbolBytes();

  /** Each frame is valid only during the call that receives it. */
  void cut(List<TableBuffer> tables, int maxFrameBytes, Consumer<Frame> frames);

  /** Called when no row is staged, which is when the dictionary may be reset. */
  void endTransaction();
}

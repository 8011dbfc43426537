package io.qwp.client.table.write.internal;

import io.qwp.client.codec.Frame;
import io.qwp.client.table.write.WriteSpec;

/** For UDP, where nothing can be asked: each table is taken to be as a writer would create it. */
public final class AssumedTargets implements Targets {
  @Override
  public Target resolve(WriteSpec<?> rows, String table) {
    return new TableResolver(rows).assume(table);
  }

  /** The sender cuts the datagrams. */
  @Override
  public int maxFrameBytes() {
    return Frame.MAX_BYTES;
  }

  @Override
  public void close() {}
}

package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.WriteSpec;

/** What a {@link RowEncoder} must know of where its rows go. */
public interface Targets extends AutoCloseable {

  Target resolve(WriteSpec<?> rows, String table);

  int maxFrameBytes();

  @Override
  void close();
}

package io.qwp.server.ingress;

import io.questdb.cairo.CairoConfiguration;
import io.questdb.cairo.CairoException;
import io.questdb.cairo.CommitMode;
import io.questdb.cairo.vm.MemoryCARWImpl;
import io.questdb.cairo.vm.MemoryPMARImpl;
import io.questdb.std.FilesFacade;
import io.questdb.std.MemoryTag;

/** Appends runs of finished values to column files, and lends the memory to finish them in. */
final class BulkWriter implements AutoCloseable {
  /** From here on a system call is cheaper than the page faults of the file's mapping. */
  private static final int MIN_WRITE_BYTES = 4 * 1024;

  private final MemoryCARWImpl scratch =
      new MemoryCARWImpl(MIN_WRITE_BYTES, Integer.MAX_VALUE, MemoryTag.NATIVE_DEFAULT);
  private final FilesFacade files;

  /** A syncing engine syncs only the pages that it has mapped. */
  private final boolean mustMap;

  BulkWriter(CairoConfiguration configuration) {
    files = configuration.getFilesFacade();
    mustMap = configuration.getCommitMode() != CommitMode.NOSYNC;
  }

  /** Returns memory that is valid until the next call. */
  long scratch(long bytes) {
    return scratch.appendAddressFor(0, bytes);
  }

  void append(MemoryPMARImpl column, long address, long bytes) {
    if (mustMap || bytes < MIN_WRITE_BYTES) {
      column.putBlockOfBytes(address, bytes);
      return;
    }
    long offset = column.getAppendOffset();
    if (files.write(column.getFd(), address, bytes, offset) != bytes) {
      throw CairoException.critical(files.errno()).put("cannot append to a WAL column");
    }
    column.jumpTo(offset + bytes);
  }

  @Override
  public void close() {
    scratch.close();
  }
}

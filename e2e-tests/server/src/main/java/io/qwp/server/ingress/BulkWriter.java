package io.qwp.server.ingress;

import io.questdb.cairo.CairoConfiguration;
import io.questdb.cairo.CairoException;
import io.questdb.cairo.ColumnTypeDriver;
import io.questdb.cairo.CommitMode;
import io.questdb.cairo.vm.MemoryCARWImpl;
import io.questdb.cairo.vm.MemoryPMARImpl;
import io.questdb.std.FilesFacade;
import io.questdb.std.MemoryTag;

/**
 * Appends runs of encoded values to column files, and provides scratch memory to encode them in.
 */
final class BulkWriter implements AutoCloseable {
  /**
   * From this size on, a write system call is cheaper than the page faults of writing through the
   * file's mapping.
   */
  private static final int MIN_WRITE_BYTES = 4 * 1024;

  private static final int STAGING_PAGE_BYTES = 64 * 1024;

  /** Values that vary in size are encoded here, as the two files of a column hold them. */
  final MemoryCARWImpl stagedAux = newMemory();

  final MemoryCARWImpl stagedData = newMemory();

  private final MemoryCARWImpl scratch = newMemory();
  private final FilesFacade files;

  /**
   * When the engine syncs commits, it syncs only mapped pages, so all writes must go through the
   * mapping.
   */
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

  void startStaging() {
    stagedAux.jumpTo(0);
    stagedData.jumpTo(0);
  }

  /** The engine pads an array to whole words, so moving it changes only its offset. */
  void appendStaged(ColumnTypeDriver driver, int count, MemoryPMARImpl aux, MemoryPMARImpl data) {
    long auxBytes = stagedAux.getAppendOffset();
    long entries = scratch(auxBytes);
    driver.shiftCopyAuxVector(
        -data.getAppendOffset(), stagedAux.getAddress(), 0, count - 1, entries, auxBytes);
    append(aux, entries, auxBytes);
    append(data, stagedData.getAddress(), stagedData.getAppendOffset());
  }

  private static MemoryCARWImpl newMemory() {
    return new MemoryCARWImpl(STAGING_PAGE_BYTES, Integer.MAX_VALUE, MemoryTag.NATIVE_DEFAULT);
  }

  @Override
  public void close() {
    stagedAux.close();
    stagedData.close();
    scratch.close();
  }
}

package io.qwp.server.ingress;

import io.questdb.cairo.vm.MemoryPMARImpl;
import io.questdb.cairo.wal.WalWriter;
import io.questdb.std.LongList;
import io.questdb.std.ObjList;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Gives access to the private fields of {@link WalWriter} that are needed to append whole columns.
 * QuestDB 10 has methods for that, but 9.3.4 only appends rows. All code that depends on the
 * engine's exact version is here.
 */
final class WalAccess {
  private static final VarHandle COLUMNS = field("columns", ObjList.class);
  private static final VarHandle NULL_SETTERS = field("nullSetters", ObjList.class);
  private static final VarHandle LAST_ROW_WRITTEN = field("rowValueIsNotNull", LongList.class);
  private static final VarHandle SEGMENT_ROWS = field("segmentRowCount", long.class);
  private static final VarHandle MIN_TIMESTAMP = field("txnMinTimestamp", long.class);
  private static final VarHandle MAX_TIMESTAMP = field("txnMaxTimestamp", long.class);
  private static final VarHandle OUT_OF_ORDER = field("txnOutOfOrder", boolean.class);
  private static final VarHandle LAST_SEQ_TXN =
      field(WalWriter.class.getSuperclass(), "lastSeqTxn", long.class);

  private WalAccess() {}

  static MemoryPMARImpl data(WalWriter writer, int column) {
    return (MemoryPMARImpl) ((ObjList<?>) COLUMNS.get(writer)).getQuick(2 * column);
  }

  /** Returns the index file of a column whose values vary in size. */
  static MemoryPMARImpl aux(WalWriter writer, int column) {
    return (MemoryPMARImpl) ((ObjList<?>) COLUMNS.get(writer)).getQuick(2 * column + 1);
  }

  static Runnable nullAppender(WalWriter writer, int column) {
    return (Runnable) ((ObjList<?>) NULL_SETTERS.get(writer)).getQuick(column);
  }

  /** Lets the row API write a column again although no row has ended. */
  static void forgetRowValue(WalWriter writer, int column) {
    ((LongList) LAST_ROW_WRITTEN.get(writer)).setQuick(column, -1);
  }

  static long segmentRows(WalWriter writer) {
    return (long) SEGMENT_ROWS.get(writer);
  }

  static long lastSeqTxn(WalWriter writer) {
    return (long) LAST_SEQ_TXN.get(writer);
  }

  /** Adds rows, whose every column has been appended, to the open transaction. */
  static void endRows(WalWriter writer, int rows, long min, long max, boolean ascending) {
    long maxSoFar = (long) MAX_TIMESTAMP.get(writer);
    if (!ascending || min < maxSoFar) {
      OUT_OF_ORDER.set(writer, true);
    }
    MAX_TIMESTAMP.set(writer, Math.max(max, maxSoFar));
    MIN_TIMESTAMP.set(writer, Math.min(min, (long) MIN_TIMESTAMP.get(writer)));
    SEGMENT_ROWS.set(writer, segmentRows(writer) + rows);
  }

  private static VarHandle field(String name, Class<?> type) {
    return field(WalWriter.class, name, type);
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this server needs QuestDB 9.3.4 on the class path", e);
    }
  }
}

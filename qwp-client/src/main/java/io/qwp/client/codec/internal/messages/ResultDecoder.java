package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.MessageHeader;
import io.qwp.client.internal.bytes.Scratch;
import io.qwp.client.internal.columns.ColumnNames;
import io.qwp.client.internal.columns.DictionaryDelta;
import io.qwp.client.types.QwpType;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the messages that a query connection receives after SERVER_INFO, on one thread. It must
 * see every message in order, including unwanted batches, because they add to the symbol
 * dictionary. It verifies each result's request id, batch order and total row count. After a {@link
 * ProtocolException}, the connection must be closed.
 */
public final class ResultDecoder {
  /** The most rows that the protocol allows in a batch. */
  public static final int MAX_ROWS = 1 << 20;

  private static final int MAX_COLUMNS = 1 << 16;
  private static final int MAX_CELLS = 32 << 20;
  private static final int SPARE_SCRATCHES = 8;

  private static final int RESULT_BATCH = 0x11;
  private static final int RESULT_END = 0x12;
  private static final int QUERY_ERROR = 0x13;
  private static final int EXEC_DONE = 0x16;
  private static final int CACHE_RESET = 0x17;
  private static final int RESET_DICTIONARY = 0x01;

  private static final Set<QwpType> GORILLA_TYPES =
      EnumSet.of(QwpType.TIMESTAMP, QwpType.TIMESTAMP_NANOS, QwpType.DATE);

  private final int maxBatchRows;
  private final Queue<Scratch> spareScratches = new ArrayBlockingQueue<>(SPARE_SCRATCHES);
  private SymbolDictionary dictionary = new SymbolDictionary();

  private long requestId;
  private @Nullable Schema schema;
  private long batchCount;
  private long rowCount;

  public ResultDecoder(int maxBatchRows) {
    this.maxBatchRows = Math.min(maxBatchRows, MAX_ROWS);
  }

  /** Prepares for the answer to a request. */
  public void expect(long requestId) {
    this.requestId = requestId;
    schema = null;
    batchCount = 0;
    rowCount = 0;
  }

  /**
   * Decodes the message in the first {@code length} bytes of {@code array}.
   *
   * @param recycle runs once the array is no longer needed; for a batch, that is at its release
   */
  public ServerMessage decode(byte[] array, int length, Runnable recycle) {
    ByteReader in = new ByteReader(array, 0, length);
    MessageHeader header = MessageHeader.read(in);
    int kind = in.readU8();
    if (kind == RESULT_BATCH) {
      return new ServerMessage.Rows(batch(header, in, length, recycle));
    }
    ServerMessage message =
        switch (kind) {
          case RESULT_END -> resultEnd(in);
          case EXEC_DONE -> execDone(in);
          case QUERY_ERROR -> queryError(in);
          case CACHE_RESET -> cacheReset(in);
          default ->
              throw new ProtocolException("unexpected message kind 0x" + Integer.toHexString(kind));
        };
    recycle.run();
    return message;
  }

  private ResultBatch batch(MessageHeader header, ByteReader in, int wireSize, Runnable recycle) {
    check("the request id", requestId, in.readLong());
    check("the batch number", batchCount, in.readVarint());
    check("a batch's table count", 1, header.tableCount());
    Scratch spare = spareScratches.poll();
    Scratch scratch = spare != null ? spare : new Scratch();
    ByteReader body = header.has(MessageHeader.ZSTD) ? ZstdBody.decompress(in, scratch) : in;

    boolean hasDelta = header.has(MessageHeader.DELTA_SYMBOLS);
    if (hasDelta) {
      DictionaryDelta delta = DictionaryDelta.read(body);
      check("the first id of a dictionary delta", dictionary.size(), delta.start());
      dictionary.apply(delta);
    }
    body.skip(body.readVarint()); // The table name, which is empty.
    int rows = body.readCount("a batch's row count (max_batch_rows)", maxBatchRows);
    if (schema == null) {
      schema = new Schema(ResultColumn.readAll(body, MAX_COLUMNS));
    }
    long cells = (long) rows * schema.columns().size();
    if (cells > MAX_CELLS) {
      throw new ProtocolException(
          "a batch has %d cells, but can have at most %d; lower max_batch_rows"
              .formatted(cells, MAX_CELLS));
    }
    Set<QwpType> encodedTypes = header.has(MessageHeader.GORILLA) ? GORILLA_TYPES : Set.of();
    ColumnView[] views =
        new ColumnDecoder(body, scratch, encodedTypes, hasDelta ? dictionary : null)
            .decode(schema.columns(), rows);
    body.requireEnd();
    batchCount++;
    rowCount += rows;
    return new ResultBatch(
        schema.columns(), schema.names(), views, rows, wireSize, recycler(scratch, recycle));
  }

  private Runnable recycler(Scratch scratch, Runnable recycleMessage) {
    Queue<Scratch> spares = spareScratches;
    return () -> {
      scratch.reset();
      spares.offer(scratch);
      recycleMessage.run();
    };
  }

  private ServerMessage resultEnd(ByteReader in) {
    check("the request id", requestId, in.readLong());
    check("the last batch number", Math.max(batchCount - 1, 0), in.readVarint());
    check("the result's row count", rowCount, in.readVarint());
    return new ServerMessage.ResultEnd(rowCount);
  }

  private ServerMessage execDone(ByteReader in) {
    check("the request id", requestId, in.readLong());
    check("the number of batches before EXEC_DONE", 0, batchCount);
    return new ServerMessage.ExecDone(in.readU8(), in.readVarint());
  }

  private ServerMessage queryError(ByteReader in) {
    long id = in.readLong();
    // A server that could not decode the request replies with the request id 0 or -1.
    if (id != 0 && id != -1) {
      check("the request id", requestId, id);
    }
    return new ServerMessage.QueryError(in.readU8(), in.readString16());
  }

  private ServerMessage cacheReset(ByteReader in) {
    if ((in.readU8() & RESET_DICTIONARY) != 0) {
      dictionary = new SymbolDictionary();
    }
    return new ServerMessage.CacheReset();
  }

  private static void check(String what, long expected, long actual) {
    if (actual != expected) {
      throw new ProtocolException(
          "expected %s to be %d, but got %d".formatted(what, expected, actual));
    }
  }

  /** The columns that all batches of a result share. */
  private record Schema(List<ResultColumn> columns, ColumnNames names) {
    Schema(List<ResultColumn> columns) {
      this(columns, new ColumnNames(columns.stream().map(ResultColumn::name).toList()));
    }
  }
}

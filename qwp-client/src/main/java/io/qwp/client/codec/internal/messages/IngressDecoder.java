package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.MessageHeader;
import io.qwp.client.internal.bytes.Scratch;
import io.qwp.client.internal.columns.DictionaryDelta;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Decodes the ingress messages of one connection or log, in order, on one thread. A malformed
 * message throws {@link io.qwp.client.error.ProtocolException}.
 */
public final class IngressDecoder {
  private static final int MAX_COLUMNS = 2048;
  private static final Set<QwpType> GORILLA_TYPES =
      EnumSet.of(QwpType.TIMESTAMP, QwpType.TIMESTAMP_NANOS);

  private final SymbolDictionary dictionary = new SymbolDictionary();

  /**
   * The symbols defined so far. To start decoding in the middle of a connection, add the earlier
   * symbols to it first.
   */
  public SymbolDictionary dictionary() {
    return dictionary;
  }

  /** Decodes a whole message. Its views are valid for as long as {@code array} is unchanged. */
  public IngressMessage decode(byte[] array, int offset, int length) {
    ByteReader in = new ByteReader(array, offset, length);
    MessageHeader header = MessageHeader.read(in);
    DictionaryDelta delta =
        header.has(MessageHeader.DELTA_SYMBOLS)
            ? DictionaryDelta.read(in)
            : new DictionaryDelta(0, List.of());
    dictionary.apply(delta);
    ColumnDecoder decoder =
        new ColumnDecoder(
            in,
            new Scratch(),
            header.has(MessageHeader.GORILLA) ? GORILLA_TYPES : Set.of(),
            header.has(MessageHeader.DELTA_SYMBOLS) ? dictionary : null);
    List<TableBlock> tables = new ArrayList<>();
    for (int i = 0; i < header.tableCount(); i++) {
      String name = in.readString();
      int rowCount = in.readCount("the row count", ResultDecoder.MAX_ROWS);
      List<ResultColumn> columns = ResultColumn.readAll(in, MAX_COLUMNS);
      tables.add(new TableBlock(name, rowCount, List.of(decoder.decode(columns, rowCount))));
    }
    in.requireEnd();
    return new IngressMessage(header.flags(), delta.start(), delta.entries().size(), tables);
  }
}

package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.write.internal.ledger.Origin;
import io.qwp.client.table.write.internal.ledger.WriterId;
import io.qwp.client.table.write.internal.tables.LoggedTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The stored form of a {@link LogManifest}. Its version also covers the log's frame records. */
public final class LogManifestCodec {
  public static final int VERSION = 2;

  private static final int IN_A_FILE = -1;

  private interface Reader<E> {
    E read() throws IOException;
  }

  private interface Writer<E> {
    void write(E element) throws IOException;
  }

  private LogManifestCodec() {}

  public static byte[] encode(LogManifest log) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeUTF(log.writer().name());
    out.writeUTF(log.database());
    out.writeLong(log.origin().serverStartedMicros());
    out.writeLong(log.sequence());
    out.writeLong(log.rowsBefore());
    out.writeLong(log.createdMicros());
    out.writeUTF(log.directory() == null ? "" : log.directory());
    writeList(out, log.tables(), table -> writeTable(out, table));
    writeList(
        out,
        log.transactions(),
        transaction -> {
          out.writeLong(transaction.offset());
          out.writeInt(transaction.frames());
          out.writeLong(transaction.rows());
        });
    out.writeLong(log.bytes());
    ByteBuffer inline = log.inline();
    out.writeInt(inline == null ? IN_A_FILE : inline.limit());
    if (inline != null) {
      out.write(inline.array(), inline.arrayOffset(), inline.limit());
    }
    return bytes.toByteArray();
  }

  public static LogManifest decode(int version, byte[] bytes) throws IOException {
    if (version < 1 || version > VERSION) {
      throw new IOException(
          "A transaction log has version %d, but this release reads only versions 1 to %d."
              .formatted(version, VERSION));
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    WriterId writer = WriterId.parse(in.readUTF());
    Origin origin = version == 1 ? Origin.UNKNOWN : new Origin(in.readUTF(), in.readLong());
    long sequence = in.readLong();
    long rowsBefore = version == 1 ? 0 : in.readLong();
    long createdMicros = in.readLong();
    String directory = in.readUTF();
    List<LoggedTable> tables = readList(in, () -> readTable(in, version));
    List<LogManifest.Transaction> transactions =
        readList(in, () -> new LogManifest.Transaction(in.readLong(), in.readInt(), in.readLong()));
    long size = in.readLong();
    int inlineBytes = in.readInt();
    if (inlineBytes != IN_A_FILE && inlineBytes != in.available()) {
      throw new EOFException("An inline transaction log is cut short.");
    }
    return new LogManifest(
        writer,
        origin,
        sequence,
        rowsBefore,
        createdMicros,
        directory.isEmpty() ? null : directory,
        tables,
        transactions,
        size,
        inlineBytes == IN_A_FILE ? null : ByteBuffer.wrap(in.readAllBytes()));
  }

  private static void writeTable(DataOutputStream out, LoggedTable table) throws IOException {
    TableDefinition definition = table.definition();
    out.writeInt(table.id());
    out.writeUTF(definition.name());
    writeList(
        out,
        definition.columns(),
        column -> {
          out.writeUTF(column.name());
          out.writeUTF(column.type().toString());
        });
    out.writeUTF(definition.timestampColumn());
    writeList(out, definition.dedupKeys(), out::writeUTF);
    TableLayout layout = definition.layout();
    out.writeUTF(layout.partitionBy().name());
    out.writeUTF(layout.ttl() == null ? "" : layout.ttl().toString());
    out.writeInt(layout.symbolCapacity());
    writeList(out, layout.indexedColumns(), out::writeUTF);
    writeList(out, table.writtenColumns(), out::writeUTF);
  }

  private static LoggedTable readTable(DataInputStream in, int version) throws IOException {
    int id = in.readInt();
    String name = in.readUTF();
    List<Column> columns =
        readList(in, () -> new Column(in.readUTF(), ColumnType.parse(in.readUTF())));
    String timestamp = in.readUTF();
    List<String> keys = readList(in, in::readUTF);
    PartitionBy partitionBy = PartitionBy.parse(in.readUTF());
    String ttl = in.readUTF();
    TableLayout layout =
        new TableLayout(
            partitionBy,
            ttl.isEmpty() ? null : Ttl.parse(ttl),
            in.readInt(),
            readList(in, in::readUTF));
    List<String> written =
        version == 1
            ? columns.stream()
                .map(Column::name)
                .filter(c -> !Sql.sameName(c, TableSchema.ROW_ID))
                .toList()
            : readList(in, in::readUTF);
    return new LoggedTable(
        id, new TableDefinition(name, columns, timestamp, keys, layout), written);
  }

  private static <E> void writeList(DataOutputStream out, List<E> list, Writer<E> writer)
      throws IOException {
    out.writeInt(list.size());
    for (E element : list) {
      writer.write(element);
    }
  }

  private static <E> List<E> readList(DataInputStream in, Reader<E> reader) throws IOException {
    List<E> list = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      list.add(reader.read());
    }
    return List.copyOf(list);
  }
}

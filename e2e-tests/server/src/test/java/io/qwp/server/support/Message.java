package io.qwp.server.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.server.wire.WireType;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Builds an ingress message. */
public final class Message {
  public static final byte[] COMMIT = Bytes.hex("51575031 01 00 0000 00000000");
  public static final byte[] ROLLBACK = Bytes.hex("51575031 01 21 0000 00000000");
  public static final byte[] POLL = Bytes.hex("51575031 01 02 0000 00000000");

  /** A column and its data, which starts with the null flag. */
  public record Column(String name, int type, byte[] data) {
    public static Column of(String name, WireType type, Bytes values) {
      return new Column(name, type.code(), new Bytes().u8(0).raw(values.toArray()).toArray());
    }

    public static Column fixed(String name, WireType type, long... values) {
      return of(name, type, new Bytes().fixed(type.width(), values));
    }

    public static Column longs(String name, long... values) {
      return fixed(name, WireType.LONG, values);
    }

    public static Column timestamps(long... micros) {
      return fixed("", WireType.TIMESTAMP, micros);
    }

    public static Column symbols(String name, int... ids) {
      Bytes data = new Bytes();
      Arrays.stream(ids).forEach(data::varint);
      return of(name, WireType.SYMBOL, data);
    }

    public static Column text(String name, WireType type, String value) {
      byte[] utf8 = value.getBytes(UTF_8);
      return of(name, type, new Bytes().fixed(4, 0, utf8.length).raw(utf8));
    }
  }

  private final Bytes payload = new Bytes();
  private int flags;
  private int tables;

  /** Starts a message with rows whose column {@code v} and timestamp count up. */
  public static Message rows(String table, int first, int count) {
    return new Message().andRows(table, first, count);
  }

  /** Starts a message with a dictionary delta. */
  public static Message delta(int start, String... symbols) {
    Message message = new Message().flags(0x08);
    message.payload.varint(start).varint(symbols.length);
    Arrays.stream(symbols).forEach(message.payload::string);
    return message;
  }

  public Message andRows(String table, int first, int count) {
    long[] values = LongStream.range(first, first + count).toArray();
    return block(table, count, Column.longs("v", values), Column.timestamps(values));
  }

  public Message block(String table, int rows, Column... columns) {
    tables++;
    payload.string(table).varint(rows).varint(columns.length);
    Arrays.stream(columns).forEach(column -> payload.string(column.name()).u8(column.type()));
    Arrays.stream(columns).forEach(column -> payload.raw(column.data()));
    return this;
  }

  public Message flags(int more) {
    flags |= more;
    return this;
  }

  public byte[] deferred() {
    return flags(0x01).committing();
  }

  public byte[] committing() {
    byte[] body = payload.toArray();
    Bytes message = new Bytes().raw("QWP1".getBytes(UTF_8)).u8(1, flags);
    return message.fixed(2, tables).fixed(4, body.length).raw(body).toArray();
  }
}

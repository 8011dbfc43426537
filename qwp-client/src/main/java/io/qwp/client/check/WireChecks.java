package io.qwp.client.check;

import static io.qwp.client.check.Check.detail;
import static io.qwp.client.check.Check.guarantee;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.check.Check.Finding;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.Row;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.codec.internal.frames.BlockRows;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.config.Compression;
import io.qwp.client.config.DurableAck;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.Query;
import io.qwp.client.egress.QueryException;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.ConnectionClosedException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import io.qwp.client.transport.Message;
import io.qwp.client.transport.WebSocket;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Checks how the server rejects frames, and the cases that the protocol's specification leaves
 * open.
 */
final class WireChecks {
  private static final long BEYOND_INT = 1L << 40;

  static final List<Check> ALL =
      List.of(
          guarantee(
              "A rejection names its frame and comes before the next pong", WireChecks::rejection),
          guarantee("A commit behind a rejected frame stores nothing", WireChecks::commitBehind),
          guarantee("Text that does not parse is rejected", WireChecks::unparsable),
          detail("A column of the wrong type is rejected even if NULL", WireChecks::nullColumn),
          detail("Frames may carry their own symbols (delta_symbols=off)", WireChecks::ownSymbols),
          detail("An empty BINARY stays empty", WireChecks::emptyBinary),
          detail("A geohash of all ones is not NULL", WireChecks::allOnes),
          detail(
              "The header-free handshake gives the frame size and true grants",
              WireChecks::headerFree),
          detail("A descending scan comes in order", WireChecks::descending),
          detail(
              "Small DECIMAL, INTERVAL and NULL results can be read after a cast",
              WireChecks::casts),
          detail("An INSERT reports its rows, and DDL none", WireChecks::rowsAffected),
          detail("A query's own timeout is reported as one", WireChecks::timeout),
          detail("Results can be compressed", WireChecks::compression));

  private WireChecks() {}

  private static Finding rejection(Scratch scratch) {
    String table = scratch.table("v INT");
    try (IngressConnection connection = scratch.connect()) {
      for (long value : new long[] {1, BEYOND_INT}) {
        Scratch.hold(connection, Scratch.rows(table, 1, value));
      }
      connection.roundTrip(Scratch.PATIENCE);
      return Finding.broken("the pong came with no rejection of a value out of range");
    } catch (FrameRejectedException e) {
      return e.wireSequence() == 1
          ? Finding.holds("a value out of range is " + e.status())
          : Finding.broken(
              "frame 1 was bad, and frame " + e.wireSequence() + " got: " + e.getMessage());
    }
  }

  private static Finding commitBehind(Scratch scratch) {
    String table = scratch.table("v INT");
    // Use a raw WebSocket, because IngressConnection sends nothing more after a rejection.
    try (WebSocket socket = Connector.forIngress(scratch.config(), ConnectHooks.none()).connect()) {
      for (long value : new long[] {1, BEYOND_INT, 2}) {
        Frame frame = new FrameEncoder().encode(Scratch.rows(table, 1, value), 0, value != 2);
        socket.send(frame.array(), frame.offset(), frame.length());
      }
      socket.ping(1);
      for (Message reply; (reply = socket.receive(Scratch.PATIENCE.toMillis())) != null; ) {
        if (reply.isPong()) {
          return Finding.expecting(0L, scratch.count(table));
        }
      }
      return Finding.broken("no pong came");
    } catch (ConnectionClosedException closedOnRejection) {
      return Finding.expecting(0L, scratch.count(table));
    }
  }

  private static Finding unparsable(Scratch scratch) {
    String table = scratch.table("v INT");
    return rejected(
        () -> scratch.write(Scratch.rows(table, 1, QwpType.VARCHAR, v -> v.appendText("oops"))));
  }

  private static Finding nullColumn(Scratch scratch) {
    String table = scratch.table("v UUID");
    Frame sample = new FrameEncoder().encode(Scratch.rows(table, 1, 1), 0, true);
    SymbolList none = new SymbolList();
    ColumnView column = new IngressFrameReader(none).tables(sample).get(0).columns().get(0);
    try (IngressConnection connection = scratch.connect()) {
      connection.send(BlockRows.nullRow(table, column), none);
      return rejected(() -> connection.roundTrip(Scratch.PATIENCE));
    }
  }

  /** A rejection for a missing permission does not show whether the value would be accepted. */
  private static Finding rejected(Runnable write) {
    try {
      write.run();
      return Finding.broken("the server took it");
    } catch (FrameRejectedException e) {
      if (e.status() == ServerStatus.SECURITY_ERROR) {
        throw e;
      }
      return Finding.holds("as " + e.status());
    }
  }

  private static Finding ownSymbols(Scratch scratch) {
    String table = scratch.table("v SYMBOL");
    TableBuffer rows = Scratch.rows(table, 1, QwpType.SYMBOL, v -> v.appendText("a"));
    try (IngressConnection connection = scratch.connect()) {
      Frame frame = new FrameEncoder(/* deltaSymbols= */ false, true).encode(rows, 0, true);
      connection.send(frame, new SymbolList());
      Scratch.commit(connection);
    }
    return Finding.expecting("a", scratch.applied(table, "SELECT v FROM %s"));
  }

  private static Finding emptyBinary(Scratch scratch) {
    String table = scratch.table("v BINARY");
    scratch.write(Scratch.rows(table, 1, QwpType.BINARY, v -> v.appendBytes(new byte[0], 0, 0)));
    return scratch.applied(table, "SELECT v FROM %s") instanceof byte[] bytes
        ? Finding.expecting(0, bytes.length)
        : Finding.broken("it reads back as NULL");
  }

  private static Finding allOnes(Scratch scratch) {
    GeoHash ones = new GeoHash(0xFF, Byte.SIZE);
    String table = scratch.table("v GEOHASH(8b)");
    scratch.write(
        Scratch.rows(
            table,
            1,
            QwpType.GEOHASH,
            v -> {
              v.setParameter(ones.precisionBits());
              v.appendLong(ones.bits());
            }));
    return Finding.expecting(ones, scratch.applied(table, "SELECT v FROM %s"));
  }

  private static Finding headerFree(Scratch scratch) {
    return Finding.expecting(terms(scratch, false), terms(scratch, true));
  }

  private static String terms(Scratch scratch, boolean headerFree) {
    QwpConfig config = scratch.config().with(Keys.HEADER_FREE_HANDSHAKE, headerFree);
    try (IngressConnection connection = scratch.connect(config)) {
      String size = "frames of " + connection.maxFrameBytes() + " bytes";
      try {
        scratch.connect(config.with(Keys.DURABLE_ACK, DurableAck.REPLICATED)).close();
        return size + " with replicated acknowledgements";
      } catch (ConnectFailedException notGranted) {
        return size;
      }
    }
  }

  private static Finding descending(Scratch scratch) {
    String table = scratch.table("v LONG");
    scratch.execute(
        "INSERT INTO %s SELECT x, cast(x * 10000000 AS TIMESTAMP) FROM long_sequence(40000)"
            .formatted(table));
    long expected = (Long) Objects.requireNonNull(scratch.count(table));
    for (Row row : scratch.select("SELECT v, ts FROM " + table + " ORDER BY ts DESC")) {
      if (row.getLong(0) != expected--) {
        return Finding.broken("it does not; the Flink and Beam sources scan in ascending order");
      }
    }
    return Finding.expecting(0L, expected);
  }

  private static Finding casts(Scratch scratch) {
    Map<String, String> values =
        new TreeMap<>(
            Map.of(
                "DECIMAL(4,2)", "cast('1.5' AS DECIMAL(4,2))",
                "INTERVAL", "interval('2026-01-01', '2026-01-02')",
                "NULL", "NULL"));
    List<String> needCast = new ArrayList<>();
    values.forEach(
        (type, value) -> {
          try {
            scratch.value("SELECT " + value);
          } catch (QueryException refused) {
            String wider = type.startsWith("DECIMAL") ? "DECIMAL(18,2)" : "STRING";
            scratch.value("SELECT cast(%s AS %s)".formatted(value, wider));
            needCast.add(type);
          }
        });
    return Finding.holds(needCast.isEmpty() ? "and without one" : "needed for " + needCast);
  }

  private static Finding rowsAffected(Scratch scratch) {
    String table = scratch.table("v LONG");
    long inserted =
        scratch.execute("INSERT INTO " + table + " VALUES (1, 0), (2, 0)").rowsAffected();
    long altered = scratch.execute("ALTER TABLE " + table + " ADD COLUMN w LONG").rowsAffected();
    return Finding.expecting("2 and 0", inserted + " and " + Math.max(0, altered));
  }

  private static Finding timeout(Scratch scratch) {
    if (!scratch.queries().serverInfo().supportsQueryTimeout()) {
      return Finding.skipped("not offered; the client cancels the query itself");
    }
    Query slow =
        Query.of("SELECT count() FROM long_sequence(2000000000) WHERE x % 7 = 8")
            .withTimeout(Duration.ofMillis(50));
    try (QwpQueryClient own = QwpQueryClient.fromConfig(scratch.config())) {
      own.query(slow).completion();
      return Finding.skipped("the query was too quick");
    } catch (QueryException e) {
      return Finding.expecting(QueryException.Reason.TIMEOUT, e.reason());
    }
  }

  private static Finding compression(Scratch scratch) {
    try (QwpQueryClient own =
        QwpQueryClient.fromConfig(scratch.config().with(Keys.COMPRESSION, Compression.ZSTD))) {
      return own.serverInfo().compresses()
          ? Finding.expecting(
              10_000, own.query("SELECT x FROM long_sequence(10000)").toList().size())
          : Finding.skipped("not offered");
    }
  }
}

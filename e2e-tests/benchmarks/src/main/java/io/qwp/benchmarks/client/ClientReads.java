package io.qwp.benchmarks.client;

import static java.util.Objects.requireNonNull;

import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Kind;
import io.qwp.benchmarks.Checksum;
import io.qwp.benchmarks.Contender;
import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.codec.Row;
import io.qwp.client.egress.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;

/** One thread reads every field of a table, row by row, with each symbol as a String. */
public final class ClientReads {
  public static final BenchCase CASE =
      new BenchCase(
          "client-read",
          Kind.READ,
          Shape.READABLE,
          10_000_000,
          2_500_000,
          Contender.ours(trial -> qwp(trial, "")),
          List.of(
              new Contender("pgjdbc", ClientReads::jdbc),
              new Contender("/exp CSV", CsvExport::read).onlyFor(CsvExport.SHAPES)));

  public static final List<BenchCase> VARIANTS =
      List.of(
          CASE.variant("zstd", trial -> qwp(trial, "compression=zstd;")),
          CASE.overTls(),
          BenchCase.ofTrades(
              "client-read-tiny",
              Kind.READ,
              10_000,
              ClientReads::qwpRowByRow,
              new Contender("pgjdbc", ClientReads::jdbcRowByRow)));

  private ClientReads() {}

  static String query(Trial trial) {
    return "SELECT * FROM " + trial.table();
  }

  /** Adds every field of a row to the checksum. */
  public static Consumer<Row> summing(Shape shape, Checksum checksum) {
    int symbols = shape.symbolColumns().size();
    int timestamp = symbols + shape.numberColumns().size();
    return row -> {
      for (int column = 0; column < symbols; column++) {
        checksum.addSymbol(row.getString(column));
      }
      for (int column = symbols; column < timestamp; column++) {
        if (shape == Shape.NULLS && row.isNull(column)) {
          continue;
        }
        switch (shape.numbers()) {
          case DOUBLE -> checksum.add(row.getDouble(column));
          case LONG -> checksum.add(row.getLong(column));
          case DECIMAL -> checksum.add(requireNonNull(row.getDecimal(column)));
          case ARRAY -> checksum.add(requireNonNull(row.getDoubleArray(column)).values());
        }
      }
      checksum.add(row.getLong(timestamp));
    };
  }

  private static void qwp(Trial trial, String settings) {
    Checksum checksum = new Checksum();
    try (QwpQueryClient client = QwpQueryClient.fromConfig(trial.server().qwp() + settings)) {
      trial.start();
      try (QueryResult result = client.query(query(trial))) {
        result.forEachRow(summing(trial.shape(), checksum));
      }
      trial.finishRead(checksum);
    }
  }

  private static void qwpRowByRow(Trial trial) {
    Checksum checksum = new Checksum();
    Consumer<Row> sum = summing(trial.shape(), checksum);
    String sql = query(trial) + " WHERE ts = $1";
    try (QwpQueryClient client = QwpQueryClient.fromConfig(trial.server().qwp())) {
      trial.start();
      for (long row = 0; row < trial.rows(); row++) {
        try (QueryResult result = client.query(sql, timeOf(trial, row))) {
          result.forEachRow(sum);
        }
      }
      trial.finishRead(checksum);
    }
  }

  private static void jdbc(Trial trial) throws SQLException {
    Checksum checksum = new Checksum();
    try (Connection connection = DriverManager.getConnection(trial.server().jdbc());
        PreparedStatement statement = connection.prepareStatement(query(trial))) {
      connection.setAutoCommit(false);
      statement.setFetchSize(50_000);
      trial.start();
      sum(statement, trial.shape(), checksum);
      trial.finishRead(checksum);
    }
  }

  private static void jdbcRowByRow(Trial trial) throws SQLException {
    Checksum checksum = new Checksum();
    try (Connection connection = DriverManager.getConnection(trial.server().jdbc());
        PreparedStatement statement = connection.prepareStatement(query(trial) + " WHERE ts = ?")) {
      trial.start();
      for (long row = 0; row < trial.rows(); row++) {
        statement.setTimestamp(1, Timestamp.from(timeOf(trial, row)));
        sum(statement, trial.shape(), checksum);
      }
      trial.finishRead(checksum);
    }
  }

  private static Instant timeOf(Trial trial, long row) {
    return Instant.EPOCH.plus(trial.shape().micros(row), ChronoUnit.MICROS);
  }

  private static void sum(PreparedStatement query, Shape shape, Checksum checksum)
      throws SQLException {
    int symbols = shape.symbolColumns().size();
    int timestamp = symbols + shape.numberColumns().size() + 1;
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        for (int column = 1; column <= symbols; column++) {
          checksum.addSymbol(rows.getString(column));
        }
        for (int column = symbols + 1; column < timestamp; column++) {
          switch (shape.numbers()) {
            // NULL reads as 0, which adds nothing.
            case DOUBLE -> checksum.add(rows.getDouble(column));
            case LONG -> checksum.add(rows.getLong(column));
            case DECIMAL -> checksum.add(rows.getBigDecimal(column));
            case ARRAY -> {
              for (Double element : (Double[]) rows.getArray(column).getArray()) {
                checksum.add(element);
              }
            }
          }
        }
        OffsetDateTime time = rows.getObject(timestamp, OffsetDateTime.class);
        checksum.add(time.toEpochSecond() * 1_000_000 + time.getNano() / 1000);
      }
    }
  }
}

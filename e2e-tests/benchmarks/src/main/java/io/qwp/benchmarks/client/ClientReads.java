package io.qwp.benchmarks.client;

import io.qwp.benchmarks.BenchCase;
import io.qwp.benchmarks.BenchCase.Direction;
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
import java.time.OffsetDateTime;
import java.util.List;

/** One thread reads every field of a table, row by row, with each symbol as a String. */
public final class ClientReads {
  public static final BenchCase CASE =
      new BenchCase(
          "client-read",
          Direction.READ,
          10_000_000,
          2_500_000,
          new Contender("qwp", ClientReads::qwp),
          List.of(
              new Contender("pgjdbc", ClientReads::jdbc),
              new Contender("/exp CSV", CsvExport::read)));

  private ClientReads() {}

  static String query(Trial trial) {
    return "SELECT * FROM " + trial.table();
  }

  private static void qwp(Trial trial) {
    Shape shape = trial.shape();
    int symbols = shape.symbolColumns().size();
    int timestamp = symbols + shape.numberColumns().size();
    Checksum checksum = new Checksum();
    try (QwpQueryClient client = QwpQueryClient.fromConfig(trial.server().qwp())) {
      trial.start();
      try (QueryResult result = client.query(query(trial))) {
        result.forEachRow(row -> add(row, symbols, timestamp, shape.hasDoubles(), checksum));
      }
      trial.finishRead(checksum);
    }
  }

  private static void add(Row row, int symbols, int timestamp, boolean doubles, Checksum checksum) {
    for (int column = 0; column < symbols; column++) {
      checksum.addSymbol(row.getString(column));
    }
    for (int column = symbols; column < timestamp; column++) {
      if (doubles) {
        checksum.add(row.getDouble(column));
      } else {
        checksum.add(row.getLong(column));
      }
    }
    checksum.add(row.getLong(timestamp));
  }

  private static void jdbc(Trial trial) throws SQLException {
    Shape shape = trial.shape();
    int symbols = shape.symbolColumns().size();
    int timestamp = symbols + shape.numberColumns().size() + 1;
    Checksum checksum = new Checksum();
    try (Connection connection = DriverManager.getConnection(trial.server().jdbc());
        PreparedStatement statement = connection.prepareStatement(query(trial))) {
      connection.setAutoCommit(false);
      statement.setFetchSize(50_000);
      trial.start();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          for (int column = 1; column <= symbols; column++) {
            checksum.addSymbol(rows.getString(column));
          }
          for (int column = symbols + 1; column < timestamp; column++) {
            if (shape.hasDoubles()) {
              checksum.add(rows.getDouble(column));
            } else {
              checksum.add(rows.getLong(column));
            }
          }
          OffsetDateTime time = rows.getObject(timestamp, OffsetDateTime.class);
          checksum.add(time.toEpochSecond() * 1_000_000 + time.getNano() / 1000);
        }
      }
      trial.finishRead(checksum);
    }
  }
}

package app;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.QwpSender;
import java.time.Instant;

public final class Main {
  record Trade(String sym, long size, Instant time) {}

  public static void main(String[] args) {
    String url = args[0];
    String table = args[1];
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      sender.writer(table, Trade.class).write(new Trade("ETH-USD", 3, Instant.EPOCH));
    }
    try (QwpQueryClient client = QwpQueryClient.fromConfig(url)) {
      client.query("SELECT wait_wal_table('" + table + "')").toList();
      System.out.println(client.query(table).toList(Trade.class));
      int rows = client.query("SELECT x FROM long_sequence(10000)").toList().size();
      System.out.println(rows + " rows, compressed: " + client.serverInfo().compresses());
    }
  }
}

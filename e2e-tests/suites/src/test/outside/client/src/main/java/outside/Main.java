package outside;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.QwpSender;
import io.qwp.client.codec.Row;
import java.time.Instant;

public final class Main {
  public static void main(String[] args) {
    String url = args[0];
    String table = args[1];
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      sender.table(table).symbol("sym", "ETH-USD").longColumn("size", 3).at(Instant.now());
      sender.flush();
    }
    try (QwpQueryClient client = QwpQueryClient.fromConfig(url)) {
      client.query("SELECT wait_wal_table('" + table + "')").toList();
      for (Row row : client.query("SELECT sym, size FROM " + table).toList()) {
        System.out.println("read " + row.getString("sym") + " " + row.getLong("size"));
      }
    }
  }
}
